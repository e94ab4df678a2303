import json

import pytest

from buzz.adapters.stores.search_index.layout import PREFIX
from buzz.local.emulator.stack import LocalStack
from buzz.local.rounds import settle
from buzz.models.times import DAY
from buzz.stages.forget.erasure import forget
from buzz.stages.forget.request import Request
from tests.faults.forgetting import SimulatedStack, run_forget
from tests.faults.injection import CrashAt, NoFaults, RandomFaults
from tests.support.forgetting import AUTHOR, FILES, holds, past
from tests.support.pipeline import NOW


@pytest.fixture(scope="module")
def clean():
    return run_forget(NoFaults())


def test_a_clean_run_ends_as_one_that_never_had_the_items(clean):
    assert clean.unexpected == []
    assert clean.stored == run_forget(NoFaults(), hers=False).stored


@pytest.mark.parametrize("share", [5, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 12) if n != 5)])
def test_killed_after_a_write_it_is_named_and_then_finished(clean, share):
    writes = sorted(clean.writes)
    outcome = run_forget(CrashAt(writes[len(writes) * share // 12], "after"))
    assert len(outcome.logged) == 1
    assert (outcome.unexpected, outcome.stored) == ([], clean.stored)


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 8))])
def test_random_faults_and_running_functions_change_nothing(clean, seed):
    outcome = run_forget(RandomFaults(seed))
    assert outcome.injected
    assert (outcome.unexpected, outcome.stored) == ([], clean.stored)


def test_segments_that_an_index_run_writes_too_late_are_gone_the_next_day():
    with LocalStack(FILES, start=NOW) as stack:
        bucket = stack.services.bucket
        stack.send(map(json.dumps, past()))
        settle(stack)
        late = {key: bucket.get(key) for key in bucket.keys(PREFIX)}
        assert all(map(holds, late.values()))
        forget(stack.services, Request(author=AUTHOR), SimulatedStack(stack))
        for key, body in late.items():
            bucket.put(key, body)
        stack.move_clock(NOW + DAY)
        stack.run("index")
        assert [key for key in bucket.keys(PREFIX) if holds(bucket.get(key))] == []

import pytest

from buzz.adapters.aws.bucket import S3Bucket
from buzz.ledger.hour import HourChange
from buzz.stages import detect
from tests.faults.harness import CHANGING_SHARDS, faults_of, run
from tests.faults.injection import Crash, CrashAt, NoFaults, RandomFaults


@pytest.fixture(scope="module")
def clean():
    return run(NoFaults())


def test_the_clean_run_takes_every_path(clean):
    assert list(faults_of(clean, clean)) == []
    assert clean.committed
    assert clean.stored["set aside"] == {b"not json"}
    assert clean.stored["events"] == [["storm"]]
    assert clean.stored["backlog"] == [0, 0]
    assert [(period, found[1]) for period, _, found in clean.stored["search index"]] == [
        ("2025-12", 0),
        ("2026-03-0", 0),
        ("2026-03-10", 8),
    ]
    archived = [row["source"] for name, rows in clean.stored.items() if name.startswith("archive/") for row in rows]
    assert archived.count("polled") == 3


@pytest.mark.parametrize("seed", [*range(3), *(pytest.param(n, marks=pytest.mark.slow) for n in range(3, 20))])
def test_random_faults_change_nothing(clean, seed):
    outcome = run(RandomFaults(seed))
    assert outcome.injected
    assert list(faults_of(outcome, clean)) == []


@pytest.mark.slow
@pytest.mark.parametrize("when", ["before", "after"])
@pytest.mark.parametrize("share", range(1, 12))
def test_a_crash_at_a_call_changes_nothing(clean, share, when):
    outcome = run(CrashAt(clean.calls * share // 12, when))
    assert outcome.injected == {"crash": 1}
    assert list(faults_of(outcome, clean)) == []


@pytest.fixture(scope="module")
def sharded():
    return run(NoFaults(), shards=CHANGING_SHARDS)


def test_slots_and_a_changing_number_of_shards_change_nothing(clean, sharded):
    assert sharded.invoked["shard"] > 20
    assert not clean.invoked["shard"]
    assert sharded.stored["reposts"] == {"copy0", "copy1"}
    assert list(faults_of(sharded, clean)) == []
    assert sharded.stories == clean.stories


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 8))])
def test_random_faults_change_nothing_on_several_shards(clean, seed):
    outcome = run(RandomFaults(seed), shards=CHANGING_SHARDS)
    assert outcome.injected
    assert list(faults_of(outcome, clean)) == []


@pytest.mark.slow
@pytest.mark.parametrize("share", range(1, 12))
def test_a_crash_after_a_write_changes_nothing_on_several_shards(clean, sharded, share):
    writes = sorted(sharded.writes)
    outcome = run(CrashAt(writes[len(writes) * share // 12], "after"), shards=CHANGING_SHARDS)
    assert outcome.injected == {"crash": 1}
    assert list(faults_of(outcome, clean)) == []


def append_without_looking(monkeypatch):
    def add_items(self, arrivals, generation):
        self.working_set.entries += [arrival.entry for arrival in arrivals]
        self.items += arrivals
        return []

    monkeypatch.setattr(HourChange, "add_items", add_items)


def delete_the_inbox_on_reading(monkeypatch):
    get = S3Bucket.get

    def take(self, key):
        body = get(self, key)
        self.delete([key] if key.startswith("inbox/") else [])
        return body

    monkeypatch.setattr(S3Bucket, "get", take)


@pytest.mark.parametrize(
    "remove_guard",
    [
        append_without_looking,
        pytest.param(delete_the_inbox_on_reading, marks=pytest.mark.slow),
    ],
)
def test_the_harness_notices_a_missing_guard(clean, monkeypatch, remove_guard):
    remove_guard(monkeypatch)
    assert any(list(faults_of(run(RandomFaults(seed)), clean)) for seed in range(40))


@pytest.mark.slow
def test_the_harness_notices_alerts_that_are_cleared_before_they_are_told(clean, monkeypatch):
    """The gap is two calls wide, which random faults seldom hit, so the crash is placed there."""
    tell, crashes = detect._tell, [Crash("injected")]

    def clear_first(services, row):
        cleared = services.state.replace("detector", detect.structs.replace(row.value, pending=[]), row)
        if row.value.pending and crashes:
            raise crashes.pop()
        tell(services, type(row)(row.value, cleared.version))

    monkeypatch.setattr(detect, "_tell", clear_first)
    assert any(fault.startswith("committed") for fault in faults_of(run(NoFaults()), clean))

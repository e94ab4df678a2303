import json

import pytest
from msgspec import structs

from buzz.adapters.stores.hour_files import PREFIX as WORKING_SETS
from buzz.adapters.stores.search_index import layout
from buzz.adapters.stores.search_index.layout import period_of, stored_segments
from buzz.adapters.stores.stored_history import FOLD_KEY, FoldRow
from buzz.local.emulator.stack import LocalStack
from buzz.models.times import DAY, HOUR, TICK
from buzz.queries.search.items import item_page
from buzz.queries.search.request import SearchRequest
from buzz.queries.stored_data import StoredData
from buzz.stages.index import index
from tests.support.archives import START, item


@pytest.fixture
def stack():
    with LocalStack({}, start=START + 3 * HOUR, functions=["process", "detect"]) as stack:
        add(stack, item(1, "Terrible awful harbour bridge collapse"), item(2, "Harbour festival opens", START + HOUR))
        yield stack


def add(stack, *items):
    stack.send(map(json.dumps, items))
    stack.advance(stack.now + TICK)


def periods_at(stack, now):
    stack.move_clock(now)
    stack.invoke("index")
    return list(map(period_of, stored_segments(stack.services.bucket)))


def found(stack, query="harbour", **filters):
    data = StoredData.of(stack.services)
    return item_page(data, SearchRequest.read(data, query, **filters), 10).items


def test_days_are_merged_into_their_month_and_outlive_the_working_sets(stack):
    before = found(stack)
    assert [one.tone for one in before] == ["neu", "neg"] and all(one.story for one in before)
    assert periods_at(stack, START + 4 * HOUR) == []
    assert periods_at(stack, START + DAY) == ["2025-03-30"]
    stack.services.bucket.delete(list(stack.services.bucket.keys(WORKING_SETS)))
    assert periods_at(stack, START + 2 * DAY) == ["2025-03"]
    assert found(stack) == before and found(stack, tones=["neg"]) == before[1:]
    assert "idle_until" in stack.invoke("index")


def test_a_day_that_is_indexed_in_the_middle_of_a_fold_gets_its_analyses_later(stack):
    bucket, state, before = stack.services.bucket, stack.services.state, found(stack)
    working_sets, row = {key: bucket.get(key) for key in bucket.keys(WORKING_SETS)}, state.get(FOLD_KEY, FoldRow).value
    bucket.delete(list(working_sets))  # as when only the archive has been written
    state.put(FOLD_KEY, structs.replace(row, lease_until=1))
    periods_at(stack, START + DAY)
    for key, body in working_sets.items():
        bucket.put(key, body)
    state.put(FOLD_KEY, row)
    assert periods_at(stack, START + DAY + HOUR) == ["2025-03-30"]
    bucket.delete(list(working_sets))
    assert found(stack) == before


def test_any_of_an_items_categories_finds_it_and_its_story(stack):
    add(stack, item(3, "Football league sponsor reports quarterly earnings as coach signs striker"))
    (whole,) = found(stack, "sponsor")
    assert whole.category == "sports" and whole.story
    assert found(stack, "sponsor", categories=["business"]) == [whole]
    periods_at(stack, START + 2 * DAY)
    stack.services.bucket.delete(list(stack.services.bucket.keys(WORKING_SETS)))
    assert found(stack, "sponsor", categories=["business"]) == [whole]
    assert found(stack, "sponsor", categories=["health"]) == []


def test_each_kind_of_call_is_within_the_role(stack):
    """The local stack fails an invocation that oversteps its role."""
    calls = set()
    stack.session.events.register("before-parameter-build", lambda model, **_: calls.add(model.name))
    stack.cold_start()
    for day in (1, 2):
        periods_at(stack, START + day * DAY)
    assert calls == {"GetItem", "PutItem", "ListObjectsV2", "GetObject", "PutObject", "DeleteObjects"}


def test_a_late_item_is_found_at_once_and_indexed_by_the_next_day(stack):
    periods_at(stack, START + 2 * DAY)
    old = stored_segments(stack.services.bucket)
    add(stack, item(0, "A late word on the harbour", START + 1))
    assert len(found(stack)) == 3
    assert periods_at(stack, START + 3 * DAY) == ["2025-03"] and stored_segments(stack.services.bucket) != old
    assert len(found(stack)) == 3


@pytest.mark.parametrize(
    "damage", [lambda bucket, key: bucket.put(key, b"x"), lambda bucket, key: bucket.delete([key])]
)
def test_a_damaged_or_missing_segment_hides_nothing_and_comes_back(stack, damage):
    periods_at(stack, START + 2 * DAY)
    bucket = stack.services.bucket
    (key,) = stored_segments(bucket)
    body = bucket.get(key)
    damage(bucket, key)
    assert len(found(stack)) == 2
    periods_at(stack, START + 3 * DAY)
    assert bucket.get(key) == body


def test_a_busy_stream_is_indexed_by_the_hour_over_as_many_runs_as_it_takes(stack, monkeypatch):
    monkeypatch.setattr(layout, "MAX_SEGMENT_BYTES", 10)
    monkeypatch.setattr(layout, "BUSY_DAY_BYTES", 10)
    assert index(stack.services, lambda: False) == {"segments": 1, "more": True}
    assert len(found(stack)) == 2
    assert periods_at(stack, START + 2 * DAY) == ["2025-03-30T00", "2025-03-30T01"]

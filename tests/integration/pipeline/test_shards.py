"""Busy hours on the local stack. They are made busy by a low setting, and sampled by a low limit."""

import json
import random

import pytest

from buzz.adapters.stores import archive, hour_files, inbox, slot_files
from buzz.adapters.stores.stored_history import FOLD_KEY, counts_key
from buzz.ledger.busy import sampling
from buzz.models.errors import BuzzError
from buzz.models.times import DAY, HOUR, MINUTE, TICK, hour_of, iso, slot_of
from buzz.queries.mention_scan import WordScan
from buzz.queries.periods import TimeSpan
from buzz.queries.stored_data import StoredData
from buzz.stages.rebuild import archived_keys, send_again
from tests.support.pipeline import NOW, archived, count_of, fold, folding_stack, history_of, item

BUSY = {"buzz.yaml": "storage: {busy_hour_items: 40}"}
WORDS = [first + second for first in ("bal", "cor", "dun", "fen", "gol", "mir") for second in ("ka", "lo", "mu", "po")]
HOUR_NOW = hour_of(NOW)


def posts(name, count, start=HOUR_NOW, span=25 * MINUTE, **more):
    rng = random.Random(name)
    titles = (" ".join(["harbour", *rng.sample(WORDS, 5)]) for _ in range(count))
    return [
        item(f"{name}-{n}", title, start + n * span // count, f"wire{n % 7}", **more) for n, title in enumerate(titles)
    ]


def copy_of(record, at):
    return item(f"copy-of-{record['message_id']}-{at}", record["title"], at, "mirror")


def batches():
    """An hour that turns busy, copies on either side of their originals, repeats, a new date and a late busy hour."""
    first, second, late = posts("a", 12), posts("b", 60), posts("late", 50, HOUR_NOW - 5 * HOUR)
    return [
        [*first, copy_of(late[3], NOW - 90), copy_of(late[4], NOW - 3 * HOUR)],
        [*second, *first[:4], copy_of(first[0], NOW - 30), {**first[5], "produced_at": iso(NOW - 2 * HOUR)}],
        [*late, *second[:9], item("quiet", "Glacier museum opens its doors", NOW - 7 * HOUR)],
        [item("again", "Glacier museum opens its doors", NOW), {**second[1], "title": second[0]["title"]}],
    ]


def left_behind(stack):
    bucket, history = stack.services.bucket, history_of(stack)
    assert not [*bucket.keys(inbox.PREFIX), *bucket.keys("work/shards/")]
    entries = [entry for hour in history.touched for entry in hour_files.entries_of(bucket, hour)]
    return {
        "archive": {key: bucket.get(key) for key in bucket.keys(archive.ITEMS)},
        "counts": {hour: history.counts(hour) for hour in history.touched},
        "reposts": {entry.id: entry.repost_of for entry in entries if entry.repost_of},
    }


def run(numbers, files=BUSY):
    with folding_stack(files) as stack:
        for number, batch in zip(numbers, batches(), strict=True):
            stack.set_shards(number)
            fold(stack, *batch)
        return left_behind(stack)


@pytest.fixture(scope="module")
def whole():
    return run([1, 1, 1, 1], {})


@pytest.fixture
def small_samples(monkeypatch):
    monkeypatch.setattr(sampling, "_FOR_SOURCES", 7)


@pytest.mark.parametrize("numbers", [(1, 1, 1, 1), (2, 2, 2, 2), (1, 7, 3, 1)])
def test_any_number_of_shards_gives_what_whole_hours_do(whole, numbers):
    assert len(whole["reposts"]) == 4
    assert run(numbers) == whole


def test_a_sample_changes_no_count(whole, small_samples):
    assert run((3, 3, 3, 3)) == whole


def test_readers_see_every_item_of_a_sampled_hour(small_samples):
    with folding_stack(BUSY, functions=["process", "detect", "report", "index"]) as stack:
        fold(stack, *posts("a", 200), copy_of(posts("a", 200)[0], NOW))
        assert len(history_of(stack).entries(HOUR_NOW)) < 100
        for _ in ("from the slots", "from the index"):
            scan = WordScan(StoredData.of(stack.services), ["harbour"], TimeSpan(HOUR_NOW, NOW + HOUR))
            standings = [mention.standing for mention in scan.mentions()]
            assert (len(standings), standings.count("copy")) == (201, 1)
            stack.move_clock(stack.now + DAY)
            stack.run("index")
        stack.move_clock(NOW + TICK)
        assert stack.run("report", {"force": True})["report"]["items"] == 201


def test_a_new_rank_in_a_busy_hour_is_a_sighting():
    with folding_stack(BUSY) as stack:
        stack.set_shards(2)
        fold(stack, *(ranked := posts("a", 60, rank=5)))
        fold(stack, {**ranked[0], "rank": 1})
        assert [seen["rank"] for seen in archived(stack.services.bucket, archive.SIGHTINGS)] == [1]
        assert [seen.rank for seen in history_of(stack).sightings(HOUR_NOW)] == [1]
        assert count_of(stack, "harbour") == 60


def test_a_rebuild_keeps_the_counts_and_the_angles(small_samples):
    with folding_stack(BUSY) as stack:
        stack.set_shards(2)
        fold(stack, *posts("a", 80))
        before = left_behind(stack), history_of(stack).entries(HOUR_NOW)
        send_again(stack.services, archived_keys(stack.services))
        assert fold(stack)["new"] == 0
        assert (left_behind(stack), history_of(stack).entries(HOUR_NOW)) == before


FIRST_SLOT = slot_of(HOUR_NOW)


@pytest.mark.parametrize(
    "key", [hour_files.slot_key(FIRST_SLOT), slot_files.summary_key(FIRST_SLOT), hour_files.hour_key(HOUR_NOW)]
)
def test_a_damaged_part_is_made_again(key):
    with folding_stack(BUSY) as stack:
        fold(stack, *posts("a", 60))
        stack.services.bucket.put(key, b"damaged")
        stack.set_shards(2)
        fold(stack, *posts("b", 3, NOW))
        fold(stack)
        assert count_of(stack, "harbour") == len(history_of(stack).entries(HOUR_NOW)) == 63


def test_lost_rows_are_worked_out_from_the_slots(small_samples):
    with folding_stack(BUSY) as stack:
        fold(stack, *posts("a", 80))
        stack.services.state.delete(counts_key(HOUR_NOW))
        assert count_of(stack, "harbour") == 80
        stack.services.state.delete(FOLD_KEY)
        fold(stack, *posts("b", 3, NOW))
        assert count_of(stack, "harbour") == 83


def test_slots_expire_with_their_hour():
    with folding_stack(BUSY) as stack:
        fold(stack, *posts("a", 60))
        for _ in range(50):
            stack.move_clock(stack.now + DAY - TICK)
            fold(stack)
        assert not list(stack.services.bucket.keys(hour_files.SLOTS))
        assert len(archived(stack.services.bucket)) == 60


@pytest.mark.parametrize(("seconds", "reason"), [(119, "too little of the tick"), (200, "another invocation")])
def test_a_shard_that_comes_late_or_twice_does_nothing(seconds, reason):
    with folding_stack() as stack, pytest.raises(BuzzError, match=reason):
        stack.invoke("shard", {"key": "work/shards/gone", "lease_until": NOW + seconds})


def test_late_items_in_many_large_hours_wait_behind_new_ones(monkeypatch):
    hours = [HOUR_NOW - age * HOUR for age in range(3, 11)]
    with folding_stack(BUSY) as stack:
        fold(stack, *(post for hour in hours for post in posts(str(hour), 30, hour)))
        # As on Lambda after one pass.
        monkeypatch.setattr("buzz.local.emulator.runtime.Invocation.get_remaining_time_in_millis", lambda _: 200_000)
        late = [post for hour in hours for post in posts(f"late{hour}", 1, hour)]
        stack.send(map(json.dumps, late))
        replies = [fold(stack, *posts(f"new{n}", 5, NOW, MINUTE)) for n in range(8)]
        assert [(reply["new"], reply["inbox_left"]) for reply in replies] == [(6, left) for left in range(7, -1, -1)]
        assert [count_of(stack, "harbour", hour) for hour in hours] == [31] * 8

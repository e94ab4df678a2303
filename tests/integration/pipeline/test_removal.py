"""Taking items out of the ledger leaves what a fold that never had them leaves."""

import itertools
from contextlib import contextmanager, suppress

import pytest

from buzz.adapters.stores import archive, hour_files
from buzz.adapters.stores.stored_history import FOLD_KEY, FoldRow
from buzz.adapters.stores.stored_ledger import StoredLedger
from buzz.ledger.fold import Fold
from buzz.models.times import DAY, HOUR, from_iso, iso
from tests.integration.pipeline.test_shards import BUSY, HOUR_NOW, copy_of, posts
from tests.support.pipeline import NOW, archived, fold, folding_stack, history_of, item

EARLY, NOW_POSTS = posts("early", 30, HOUR_NOW - 5 * HOUR), posts("now", 50)
LONE, OLD = item("lone", "Glacier museum opens", NOW - 9 * HOUR, rank=3), item("old", at=NOW - 90 * DAY)
COPIES = [copy_of(EARLY[0], NOW - 3 * HOUR), copy_of(EARLY[0], NOW - 600), copy_of(NOW_POSTS[1], NOW - 30)]
SIGHTING = {**LONE, "rank": 1, "seen_at": iso(NOW - HOUR)}
ALL = [*EARLY, *NOW_POSTS, LONE, OLD, *COPIES, SIGHTING]
GONE = {one["message_id"]: from_iso(one["produced_at"]) for one in (*EARLY[:25], NOW_POSTS[1], LONE, OLD)}


class Died(Exception):
    pass


@contextmanager
def dying_after(allowed, *emitters):
    writes = itertools.count()

    def die(model, **_):
        if model.name.startswith(("Put", "Delete", "BatchWrite")) and next(writes) >= allowed:
            raise Died("planted")

    for events in emitters:
        events.register("before-call", die)
    try:
        yield
    finally:
        for events in emitters:
            events.unregister("before-call", die)


def remove(stack):
    services, ledger = stack.services, StoredLedger(stack.services)
    ledger.take_lease(services.state.get(FOLD_KEY, FoldRow))
    Fold(ledger, lambda entries, now: None, 99, stack.now, services.config()).remove(GONE)
    ledger.release()


def left_behind(stack):
    bucket, history = stack.services.bucket, history_of(stack)
    return {
        "archive": {key: bucket.get(key) for key in (*bucket.keys(archive.ITEMS), *bucket.keys(archive.SIGHTINGS))},
        "counts": {hour: counts for hour in history.touched if (counts := history.counts(hour))},
        "entries": {one.id: one.repost_of for hour in history.touched for one in hour_files.entries_of(bucket, hour)},
        "sightings": [one.id for hour in history.touched for one in history.sightings(hour)],
        "slots": list(bucket.keys(hour_files.SLOTS)),
        "fingerprints": StoredLedger(stack.services).times_of(one["message_id"] for one in ALL),
    }


@pytest.mark.parametrize("files", [{}, BUSY], ids=["whole", "busy"])
@pytest.mark.parametrize("dying", [False, True])
def test_removed_items_leave_no_trace_even_if_each_try_dies(files, dying):
    with folding_stack(files) as stack:
        fold(stack, *(one for one in ALL if one["message_id"] not in GONE))
        expected = left_behind(stack)
    assert expected["entries"][COPIES[0]["message_id"]] is None
    assert expected["entries"][COPIES[1]["message_id"]] == COPIES[0]["message_id"]
    with folding_stack(files) as stack:
        fold(stack, *ALL)
        assert archived(stack.services.bucket, archive.SIGHTINGS)
        for allowed in itertools.count(1) if dying else [10**6]:
            s3, dynamodb = (stack.services.client(name).meta.events for name in ("s3", "dynamodb"))
            with suppress(Died), dying_after(allowed, s3, dynamodb):
                remove(stack)
                break
        assert left_behind(stack) == expected
        remove(stack)
        assert left_behind(stack) == expected

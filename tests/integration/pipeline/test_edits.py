"""One id with several versions, or with several owners."""

import itertools
import json

import pytest

from buzz.adapters.stores import hour_files
from buzz.config.config import Config
from buzz.models.errors import BuzzError
from buzz.models.times import DAY, HOUR, TICK, hour_of, iso
from buzz.sources.records.items import read_item
from buzz.sources.records.messages import envelopes
from buzz.stages.backtest import Backtest
from buzz.stages.rebuild import archived_keys, send_again
from tests.integration.pipeline.test_removal import Died, dying_after
from tests.integration.pipeline.test_shards import BUSY, posts
from tests.support.pipeline import NOW, archived, count_of, fold, folding_stack, history_of, item


def review(text, at, name="r1", source="app", **more):
    return item(name, text, at, source, **{"channel": "own", "author": "otter", **more})


def upload(record, sent_at):
    return next(envelopes("items", "ingest", [record], sent_at))


def counted(stack):
    hours = sorted(history_of(stack).touched)
    return [one for hour in hours for one in hour_files.entries_of(stack.services.bucket, hour) if one.channel == "own"]


def own_texts(stack):
    return [row["title"] for row in archived(stack.services.bucket) if row["channel"] == "own"]


@pytest.mark.parametrize("before", [0, 60, 5 * HOUR, 90 * DAY])
@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_the_later_version_wins_in_any_order_and_under_redelivery(before, order):
    bodies = [
        upload(review("Teapot is lovely", NOW - 90 - before, rating=5), NOW - 20),
        upload(review("Teapot wiped my notes", NOW - 90, rating=1), NOW - 10),
    ]
    with folding_stack() as stack:
        for number in (*order, 1, 0):
            fold(stack, bodies[number])
        send_again(stack.services, archived_keys(stack.services))
        fold(stack)
        assert own_texts(stack) == ["Teapot wiped my notes"]
        assert len(list(stack.services.bucket.keys("archive/"))) == 1
        assert [entry.rating for entry in counted(stack)] == [1]
        assert (count_of(stack, "teapot"), count_of(stack, "teapot", NOW - 5 * HOUR)) == (1, 0)


def test_a_rebuild_that_is_on_its_way_does_not_undo_an_edit():
    old = review("Teapot is lovely", NOW - 90, rating=5)
    with folding_stack() as stack:
        fold(stack, old)
        fold(stack, review("Teapot wiped my notes", NOW - 90, rating=1))
        fold(stack, *envelopes("items", "rebuild", [old], stack.now, {"seed": True, "again": True}))
        assert [entry.rating for entry in counted(stack)] == [1]


@pytest.mark.parametrize(("files", "shards"), [({}, 1), (BUSY, 1), (BUSY, 3)])
def test_an_edit_is_finished_however_often_the_fold_dies(files, shards):
    with folding_stack(files) as stack:
        stack.set_shards(shards)
        fold(stack, *posts("a", 50), review("Teapot is lovely", NOW - 600), review("Toaster hums", NOW - 500, "r2"))
        stack.send(map(json.dumps, [review("Teapot leaks", NOW - 60), review("Toaster burns", NOW - 500, "r2")]))
        stack.drain()
        for allowed in itertools.count(1):
            stack.move_clock(stack.now + TICK)
            with dying_after(allowed, stack.session.events):
                stack.cold_start()
                try:
                    stack.run("detect")
                    break
                except (Died, BuzzError) as error:
                    assert "planted" in str(error)
        assert allowed > 5
        assert sorted(own_texts(stack)) == sorted(entry.headline for entry in counted(stack))
        assert sorted(own_texts(stack)) == ["Teapot leaks", "Toaster burns"]
        assert history_of(stack).counts(hour_of(NOW)).items == 52


def test_an_edited_item_leaves_the_angle_that_it_began_in_a_backtest_too():
    records = [review("Teapot lid keeps rattling", NOW - 900 + n, f"r{n}", author=f"u{n}") for n in range(3)]
    records.append(review("Refund never arrived", NOW - 60, "r0", author="u0"))
    with folding_stack() as stack:
        fold(stack, *records[:3])
        fold(stack, records[3])
        on_stack = [(entry.id, entry.headline, entry.angle) for entry in counted(stack)]
    backtest = Backtest(config := Config({}))
    list(backtest.run([read_item(record, config, NOW) for record in records]))
    assert [(entry.id, entry.headline, entry.angle) for entry in backtest.ledger.entries(hour_of(NOW))] == on_stack
    assert [name for name, _, _ in on_stack] == ["r1", "r2", "r0"]
    assert on_stack[0][2] == on_stack[1][2] != on_stack[2][2]


@pytest.mark.parametrize("channel", ["own", "community"])
@pytest.mark.parametrize("age", [HOUR, 90 * DAY])
def test_two_producers_that_number_their_items_alike_lose_none(channel, age):
    def sent(source):
        return [review(f"Question {n} by {source}", NOW - age, str(n), source, channel=channel) for n in (1, 2)]

    with folding_stack() as stack:
        for source in ("chat", "sms", "sms", "chat"):
            fold(stack, *sent(source))
        assert [row["message_id"] for row in archived(stack.services.bucket)] == ["1", "2", "sms-1", "sms-2"]


def test_another_author_under_a_known_id_is_another_item():
    with folding_stack() as stack:
        for _ in range(2):
            fold(stack, review("Teapot is lovely", NOW - HOUR), review("Parcel is late", NOW - 60, author="heron"))
        assert own_texts(stack) == ["Teapot is lovely", "Parcel is late"]


def test_a_producer_cannot_make_a_configured_source_public():
    with folding_stack({"sources.yaml": "- {name: tickets}\n- {name: forum, channel: community}"}) as stack:
        stated = {"tickets": "community", "forum": "own", "elsewhere": "media"}
        fold(stack, *(item(source, source=source, channel=channel) for source, channel in stated.items()))
        rows = {row["source"]: (row["channel"], row.get("labels")) for row in archived(stack.services.bucket)}
    assert rows == {"tickets": ("own", {"channel": "community"}), "forum": ("own", None), "elsewhere": ("media", None)}


def test_a_polled_item_that_is_listed_again_unchanged_keeps_its_time():
    with folding_stack() as stack:
        for at in (NOW - 3 * HOUR, NOW):
            fold(stack, review("Teapot is lovely", at, "app-1", first_seen=iso(at)))
        assert [entry.at for entry in counted(stack)] == [NOW - 3 * HOUR]

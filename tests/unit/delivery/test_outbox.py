import hashlib

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from buzz.config.config import Config
from buzz.delivery.channel_queue import Coverage
from buzz.delivery.city_news import city_changes
from buzz.delivery.outbox import Outbox
from buzz.delivery.readers import readers
from buzz.models.times import DAY, HOUR, MINUTE
from buzz.stories.book import KnownStory, StoryBook
from tests.support.delivery import MONDAY, files, typed_alert


def outbox_of(**wishes):
    (reader,) = readers(Config(files({"name": "owner", **wishes})))
    outbox = Outbox()
    outbox.follow(reader)
    return outbox, reader


def take(outbox, reader, number, now, **fields):
    payload = hashlib.sha256(str(number).encode()).hexdigest()[:24]
    outbox.take_alert(typed_alert(number, now, **fields), payload, reader, now)


def test_a_row_stays_small_and_counts_every_alert_while_all_channels_are_down():
    outbox, reader = outbox_of(channels=[{"kind": "slack", "secret": f"chat-{n}"} for n in range(8)])
    for number in range(1500):
        take(outbox, reader, number, MONDAY + number * MINUTE)
        if number % 300 == 0:
            outbox.take_digest(f"digest-{number}", outbox.delivered, Coverage(1), number + 1, MONDAY)
    assert len(msgspec.msgpack.encode(outbox)) < 150_000
    for queue in outbox.queues.values():
        pending = sum(len(one.held) + one.unlisted if one.is_digest else 1 for one in queue.pending)
        assert pending + len(queue.held) + queue.unlisted == 1500


def test_an_alert_is_known_for_as_long_as_the_queue_can_repeat_it():
    outbox, reader = outbox_of()
    take(outbox, reader, 1, MONDAY)
    take(outbox, reader, 2, MONDAY + 14 * DAY)
    assert outbox.has_taken(typed_alert(1, MONDAY))
    take(outbox, reader, 3, MONDAY + 16 * DAY)
    assert len(outbox.taken) == 2


def test_the_budget_holds_in_any_24_hours():
    outbox, reader = outbox_of(alerts_per_day=2)
    for hour in (0, 23, 23.5, 24, 25, 47):
        take(outbox, reader, hour, MONDAY + round(hour * HOUR), priority="high")
    assert [(one.queued - MONDAY) / HOUR for one in outbox.queues["email"].pending] == [0, 23, 24, 47]


def offer(outbox, reader, hour, score, **fields):
    """Why it was held, or `sent`."""
    now, queue = MONDAY + round(hour * HOUR), outbox.queues["email"]
    queue.held, queue.pending = [], []
    outbox.take_alert(typed_alert(len(outbox.taken), now, score=score, **fields), "payload", reader, now)
    return queue.held[0].reason if queue.held else "sent"


def test_middling_alerts_leave_room_for_an_outstanding_one():
    outbox, reader = outbox_of(alerts_per_day=5)
    for hour in range(0, 72, 2):
        offer(outbox, reader, hour, 10 + hour * 7 % 11)
    busy_morning = [offer(outbox, reader, 72 + n / 4, 15 + n / 10) for n in range(12)]
    assert "room" in busy_morning and "budget" not in busy_morning
    assert offer(outbox, reader, 76, 30, priority="high") == "sent"


def test_on_a_first_day_the_last_place_does_not_go_to_the_best_of_the_weak():
    outbox, reader = outbox_of(alerts_per_day=1)
    fates = [offer(outbox, reader, hour, score) for hour, score in enumerate((10.1, 10.5, 11, 11.5, 25, 40))]
    assert fates == ["room", "room", "room", "room", "sent", "budget"]


def test_a_budget_that_is_seldom_reached_holds_nothing_back():
    outbox, reader = outbox_of(alerts_per_day=10)
    assert {offer(outbox, reader, hour, 30 - hour / 10) for hour in range(0, 200, 6)} == {"sent"}


def test_what_a_reader_asked_more_of_wins_a_place_that_its_score_alone_would_not():
    outbox, reader = outbox_of(alerts_per_day=2, more="science")
    for hour in range(0, 48, 2):
        offer(outbox, reader, hour, 20 - hour / 10)
    assert [offer(outbox, reader, 48, 12, category=name) for name in ("sports", "science")] == ["room", "sent"]


def test_a_watch_group_is_not_measured_against_the_scores_of_stories():
    outbox, reader = outbox_of(alerts_per_day=3)
    for hour in range(0, 48, 2):
        offer(outbox, reader, hour, 80 - hour)
    assert offer(outbox, reader, 48, 7, subject="watch", watch=["Rivals"]) == "sent"


@settings(max_examples=30)
@given(st.integers(0, 6), st.lists(st.tuples(st.integers(0, 9), st.integers(1, 50)), max_size=40))
def test_no_24_hours_hold_more_than_the_budget(places, arrivals):
    outbox, reader = outbox_of(alerts_per_day=places)
    hour, sent = 0, []
    for wait, score in arrivals:
        hour += wait
        sent += [hour] if offer(outbox, reader, hour, score) == "sent" else []
        assert sum(hour - at < 24 for at in sent) <= places


def test_mutes_follow_a_story_that_merged():
    book = StoryBook({"story-2": KnownStory(("story-1", "story-2", "story-3"), MONDAY, MONDAY)})
    muting = outbox_of(mute="story-1")[1]
    assert [muting.wants(typed_alert(n, MONDAY), book) for n in (1, 2, 3, 4)] == [False, False, False, True]


def test_the_outbox_leaves_repeats_to_the_policy():
    outbox, reader = outbox_of()
    assert [offer(outbox, reader, hour, 50, story="one") for hour in (0, 1)] == ["sent", "sent"]


@pytest.mark.parametrize(("places", "ordinary"), [(2, 1), (3, 2), (5, 4), (10, 8)])
def test_places_are_kept_for_high_priority(places, ordinary):
    outbox, reader = outbox_of(alerts_per_day=places)
    fates = [offer(outbox, reader, n / 4, 40 + n) for n in range(12)]
    assert fates == ["sent"] * ordinary + ["room"] * (12 - ordinary)
    fates = [offer(outbox, reader, 4, 35, priority="high", kind="update") for _ in range(places - ordinary + 1)]
    assert fates == ["sent"] * (places - ordinary) + ["budget"]


def test_a_single_place_is_kept_once_high_priority_has_come():
    outbox, reader = outbox_of(alerts_per_day=1)
    offers = [(0, "normal"), (25, "high"), (50, "normal"), (51, "high")]
    assert [offer(outbox, reader, hour, 60, priority=one) for hour, one in offers] == ["sent", "sent", "room", "sent"]


def test_an_older_row_opens_and_its_scores_are_not_compared():
    queue = {"held": [["payload", "told"]], "pending": [{"payload": "next", "queued": MONDAY}]}
    row = {"lanes": {"email": queue}, "told": {"story-1": [MONDAY, ""]}, "offers": [[MONDAY, 9.0, "story", False]]}
    outbox = msgspec.convert(row | {"spent": [MONDAY]}, Outbox)
    assert (outbox.offers, outbox.spent, outbox.queues["email"].held[0].reason) == ([], [MONDAY], "told")


def test_a_retry_does_not_go_out_in_quiet_hours_or_after_its_time():
    outbox, reader = outbox_of()
    queue = outbox.queues["email"]
    take(outbox, reader, 1, MONDAY)
    take(outbox, reader, 2, MONDAY + HOUR)
    queue.withdraw_stale(MONDAY + 1, lambda priority: True)
    assert (queue.pending, [held.reason for held in queue.held]) == ([], ["failed", "quiet"])


def test_each_event_is_told_once_as_it_stands_now():
    def change(event, kind, **more):
        return {"event_id": event, "change": kind, "city": "上海", "major": True, "impact": 70, **more}

    changes = [
        change("moved", "new"),
        change("moved", "changed", start="2026-06-01"),
        change("double", "new"),
        change("double", "merged"),
        change("off", "changed"),
        change("off", "cancelled"),
        change("small", "new", major=False),
        change("elsewhere", "new", city="北京"),
        change("holiday", "new", city=None),
    ]
    (listed,) = city_changes(changes, outbox_of(cities="上海市")[1]).values()
    assert [(one["event_id"], one["change"], one.get("start")) for one in listed] == [
        ("off", "cancelled", None),
        ("moved", "new", "2026-06-01"),
    ]

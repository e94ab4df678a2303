"""What each subscriber's digest holds, and when it comes."""

import json

import pytest

from buzz.adapters.stores.outbox_rows import read_outboxes
from buzz.adapters.stores.story_book import write_book
from buzz.local.emulator.runtime import Invocation
from buzz.models.times import DAY, HOUR, MINUTE
from buzz.stories.book import KnownStory, StoryBook
from tests.support.chat_server import channel_entry
from tests.support.delivery import MONDAY, WHOLE, DeliveryStack, alert, files

BRIDGE = "Harbour bridge closes after crack is found"
CHIPS = "Acme unveils quantum chip factory"
FINAL = "Rovers win cup final on penalties"


def at(stack, hours):
    """Skip the schedules up to that hour, and run its own."""
    stack.drain()
    stack.move_clock(MONDAY + round(hours * HOUR))
    for function in ("detect", "report", "notify"):
        stack.run(function)


def told(text):
    return [story for story in (BRIDGE, CHIPS, FINAL) if story in text]


def test_the_owner_gets_one_morning_digest_on_time():
    with DeliveryStack({"buzz.yaml": "timezone: Europe/Berlin"}, start=MONDAY + 6 * HOUR, functions=WHOLE) as stack:
        stack.publish(BRIDGE)
        stack.advance(MONDAY + 7 * HOUR)
        stack.run("report")
        stack.advance(MONDAY + 8 * HOUR)
    (digest,) = stack.emails
    assert (digest.time, digest.attributes) == (MONDAY + 7 * HOUR, {"subscriber": "owner"})
    assert digest.subject.startswith("[buzz] ") and "Harbour bridge" in digest.subject


def test_digests_that_do_not_fit_one_invocation_come_with_the_next_ticks(monkeypatch):
    monkeypatch.setattr(Invocation, "get_remaining_time_in_millis", lambda _: 140_000)
    config = files(*({"name": name, "email": f"{name}@example.com"} for name in "abc"))
    with DeliveryStack(config, start=MONDAY + 7 * HOUR, functions=WHOLE) as stack:
        stack.publish(BRIDGE)
        stack.advance(MONDAY + 9 * HOUR)
    assert [email.time - MONDAY - 8 * HOUR for email in stack.emails] == [0, 5 * MINUTE, 10 * MINUTE]


def test_each_subscriber_has_their_own_scope_language_and_time():
    config = files(
        {
            "name": "tech",
            "email": "a@example.com",
            "tags": "tech",
            "timezone": "Asia/Shanghai",
            "digest_times": "16:00",
        },
        {"name": "rival", "email": "b@example.com", "watch": "Rivals", "language": "zh"},
        {"name": "now", "email": "c@example.com", "digest": "current"},
        {"name": "later", "email": "d@example.com", "digest_times": "09:00"},
        words="[Rivals]\nAcme",
    )
    with DeliveryStack(config, start=MONDAY + 7 * HOUR, functions=WHOLE) as stack:
        stack.publish(BRIDGE, at=MONDAY)
        stack.publish(CHIPS, at=MONDAY)
        stack.publish(FINAL, tag="sport")
        at(stack, 8)
    bodies = {email.attributes["subscriber"]: email.body for email in stack.emails}
    assert {name: told(body) for name, body in bodies.items()} == {
        "tech": [BRIDGE, CHIPS],
        "rival": [CHIPS],
        "now": [FINAL],
    }
    assert "条" in bodies["rival"] and "条" not in bodies["tech"]


def test_an_incremental_digest_has_each_story_once_even_one_that_came_late():
    config = files({"name": "owner", "digest": "incremental", "digest_times": "8:00, 10:00, 12:00"})
    with DeliveryStack(config, start=MONDAY + 7 * HOUR, functions=WHOLE) as stack:
        stack.publish(BRIDGE)
        at(stack, 8)
        stack.publish(CHIPS, at=MONDAY + 7 * HOUR)
        stack.publish(BRIDGE, outlets=4)
        at(stack, 10)
        at(stack, 12)
    assert [told(email.body) for email in stack.emails] == [[BRIDGE], [CHIPS]]


def test_missed_schedules_are_made_up_by_one_digest_that_covers_them():
    with DeliveryStack(files(), start=MONDAY + 7 * HOUR, functions=WHOLE) as stack:
        stack.publish(BRIDGE)
        at(stack, 8)
        stack.move_clock(MONDAY + 9 * HOUR)
        stack.publish(CHIPS)
        at(stack, 3 * 24 + 11)
        at(stack, 3 * 24 + 12)
    assert [told(email.body) for email in stack.emails] == [[BRIDGE], [CHIPS]]


@pytest.mark.slow
def test_a_digest_that_never_arrived_is_covered_by_the_next(chats):
    desk = {"name": "desk", "channels": channel_entry("feishu"), "digest": "incremental", "digest_times": "8:00, 9:00"}
    chats.failing = {"feishu": "busy"}
    with DeliveryStack(
        files(desk | {"alerts_per_day": 0}), start=MONDAY + 7 * HOUR, functions=WHOLE, **chats.secrets
    ) as stack:
        stack.publish(BRIDGE)
        stack.tell(alert(1, stack.now))
        at(stack, 8)
        stack.publish(CHIPS)
        at(stack, 9)
        chats.failing = {}
        at(stack, 10)
    (text,) = chats.texts["feishu"]
    assert told(text) == [BRIDGE, CHIPS]
    assert text.count("take 1.") == 1


def test_a_digest_that_an_earlier_release_queued_as_text_is_still_sent():
    blocks = ["Top story: “Bridge”", "1. 1. FC Köln win\n   https://example.com/a_b\n   buzz story 1"]
    payload = {"format": 1, "subject": "Mar 2", "blocks": blocks, "failures": ["DELIVERY PROBLEMS\n• x"], "record": {}}
    with DeliveryStack(files()) as stack:
        stack.services.bucket.put("work/outbox/old.json", json.dumps(payload).encode())
        (box,) = read_outboxes(stack.services)
        box.update(lambda outbox: outbox.queues["email"].add_digest("old", stack.now))
        stack.run("notify")
    assert [email.body for email in stack.emails] == ["\n\n".join([*blocks, *payload["failures"]])]


def test_a_mute_holds_after_its_story_merged_into_another():
    with DeliveryStack(files({"name": "owner", "mute": "story-old"})) as stack:
        write_book(stack.services.bucket, StoryBook({"story-1": KnownStory(("story-1", "story-old"), MONDAY, MONDAY)}))
        stack.tell(alert(1, MONDAY), alert(2, MONDAY))
    assert [email.subject.split()[-1] for email in stack.emails] == ["2."]


def test_what_was_held_back_is_in_the_next_digest_and_only_there():
    config = files({"name": "owner", "quiet_hours": "22:00-06:00", "alerts_per_day": 2, "mute": "story-muted"})
    with DeliveryStack(config, functions=WHOLE) as stack:
        stack.publish(CHIPS)
        stack.tell(alert("night", MONDAY), alert("muted", MONDAY))
        at(stack, 6)
        stack.tell(alert("stale", MONDAY), alert("first", stack.now))
        stack.tell(alert("more", stack.now, subject="watch", watch=["Bridges"]))
        stack.tell(alert("second", stack.now, priority="high"), alert("third", stack.now))
        at(stack, 8)
        at(stack, 32)
        stack.tell(alert("tomorrow", stack.now))
    first, second, digest, next_digest, tomorrow = stack.emails
    assert [email.subject.split()[-1] for email in (first, second, tomorrow)] == ["first.", "second.", "tomorrow."]
    assert [line.partition("take ")[2] for line in digest.body.splitlines() if "take " in line] == [
        "night. (quiet hours)",
        "stale. (too old to send alone)",
        "more. (to keep room for bigger news)",
        "third. (over your alert budget)",
    ]
    assert "https://news.example.com/night" in digest.body
    assert "take " not in next_digest.body


@pytest.mark.slow
def test_a_dead_channel_is_named_in_the_email_digest_and_catches_up_once_mended(chats):
    config = files({"name": "owner"}, {"name": "desk", "channels": channel_entry("wecom")})
    chats.failing = {"wecom": "gone"}
    with DeliveryStack(config, start=MONDAY + 7 * HOUR, functions=WHOLE, **chats.secrets) as stack:
        stack.publish(CHIPS)
        stack.tell(alert(1, stack.now))
        at(stack, 8)
        chats.failing = {}
        at(stack, 32)
    assert "desk, wecom:wecom, since 03-02 07:00: error 93000" in stack.emails[1].body
    text = "\n".join(chats.texts["wecom"])
    assert told(text) == [CHIPS]
    assert "take 1. (could not be delivered)" in text
    assert "93000" not in text


def test_a_long_digest_is_split_and_goes_on_from_the_part_that_failed(chats):
    def fail_the_second(kind):
        chats.failing = {"wecom": "busy"} if len(chats.requests["wecom"]) == 1 else {}

    chats.on_request = fail_the_second
    config = files({"name": "desk", "channels": channel_entry("wecom"), "alerts_per_day": 0})
    with DeliveryStack(config, start=MONDAY + 7 * HOUR, functions=WHOLE, **chats.secrets) as stack:
        stack.publish(CHIPS)
        for number in range(12):
            stack.handle(alert(number, stack.now, headline=f"第{number}号" + "台风" * 60))
        at(stack, 8)
        stack.advance(stack.now + 5 * MINUTE)
    parts = chats.texts["wecom"]
    assert len(parts) > 2 and not chats.broken_rules
    assert [part.splitlines()[0].split()[-1] for part in parts] == [
        f"({n + 1}/{len(parts)})" for n in range(len(parts))
    ]
    assert all(sum(f"第{number}号" in part for part in parts) == 1 for number in range(12))


@pytest.mark.slow
def test_a_new_stack_sends_its_first_digest_once_it_has_news():
    with DeliveryStack(files(), start=MONDAY + 15 * HOUR, functions=WHOLE) as stack:
        stack.advance(stack.now + 10 * MINUTE)
        assert stack.emails == []
        stack.publish(BRIDGE, at=stack.now - DAY // 2)
        stack.advance(stack.now + 10 * MINUTE)
    assert [told(email.body) for email in stack.emails] == [[BRIDGE]]

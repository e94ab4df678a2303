"""The writer in the local stack, against a mock model."""

import json

import pytest

from buzz.models.times import DAY, HOUR, TICK, iso
from tests.support.briefing import check_report
from tests.support.delivery import MONDAY, WHOLE, Death, DeliveryStack, Interruption, alert, die, files
from tests.support.model_server import TOKENS, plausible
from tests.support.writer import DIGEST_TIME, STORY, WriterStack

CHINESE = {"name": "li", "email": "li@example.com", "language": "zh"}


def test_each_reader_gets_marked_and_linked_text_in_their_language(model):
    with WriterStack(model.origin, {"name": "owner"}, CHINESE) as stack:
        stack.take_in()
        english, chinese = stack.digest(), stack.digest("li")
        assert "Something happened. [1]\n   [1] tech-" in english.body
        assert "Machine-written, Mar 2 07:5" in english.body
        assert "译后的标题" in chinese.subject
        assert f"1. 译后的标题\n   机器翻译，原文：{STORY}" in chinese.body
        assert "事情发生了。 [1]" in chinese.body
        lines = stack.written
        assert {(line["language"], line["role"]) for line in lines} == {
            ("en", "summary"),
            ("zh", "summary"),
            ("zh", "translation"),
        }
        assert all(line["urls"][0].startswith("https://tech-") for line in lines)
        check_report(json.loads(stack.services.bucket.get("reports/latest.json")))


def test_a_story_is_written_again_only_when_it_has_changed(model):
    with WriterStack(model.origin) as stack:
        stack.take_in()
        for _ in range(2):
            stack.invoke("write", {"eager": True})
        assert (len(model.requests), stack.use.tokens) == (1, TOKENS)
        stack.take_in(outlets=4)
        stack.invoke("write", {"eager": True})
        assert len(model.requests) == 2


@pytest.mark.parametrize("fault", ["timeout", "429", "not JSON", "invented", "cut"])
def test_a_bad_model_leaves_the_digest_as_it_would_have_been(model, fault):
    replies = {
        "timeout": lambda *_: model.released.wait() and "",
        "429": lambda *_: (429, "", {"retry-after": 3000}),
        "not JSON": lambda *_: (200, "<html>", {}),
        "invented": lambda *_: "SUMMARY: 12 died. [1]",
        "cut": lambda *_: "SUMMARY: It closed. [1] Or",
    }
    model.reply, model.finish = replies[fault], "length" if fault == "cut" else "stop"
    with WriterStack(model.origin, timeout_seconds=1) as stack:
        stack.take_in()
        body = stack.digest().body
        assert STORY in body
        assert "Machine" not in body
        assert stack.use.problems
        if fault in ("429", "invented", "cut"):
            assert (len(model.requests), stack.use.tokens) == (1, 0 if fault == "429" else TOKENS)


@pytest.mark.parametrize(
    ("reply", "fix"),
    [((400, "Model Not Exist", {}), "check writer.model"), ("<think>Well,", "raise writer.reply_tokens")],
)
def test_a_wrong_setting_pauses_the_writer_keeps_nothing_and_names_the_fix(model, reply, fix):
    model.reply, model.finish = lambda *_: reply, "length"
    with WriterStack(model.origin) as stack:
        stack.take_in()
        stack.take_in("Volcano erupts near the northern fishing villages")
        stack.invoke("write")
        stack.invoke("write")
        assert len(model.requests) == 1 and f"Fix: {fix}" in stack.use.problems[0]
        model.reply, model.finish = plausible, "stop"
        assert stack.invoke("write", {"eager": True})["written"] == 2


def test_a_content_filter_costs_only_its_story(model):
    model.reply = lambda rules, items: (400, "Content Exists Risk", {}) if STORY in items else plausible(rules, items)
    with WriterStack(model.origin) as stack:
        stack.take_in()
        stack.take_in("Volcano erupts near the northern fishing villages")
        reply = stack.invoke("write")
        assert (reply["calls"], reply["written"]) == (2, 1)


def test_the_budget_holds_and_begins_again_the_next_day(model):
    model.reply = lambda *_: (500, "", {})  # so that each call is booked in full
    with WriterStack(model.origin, daily_tokens=4000) as stack:
        stack.take_in()
        for _ in range(4):
            stack.invoke("write", {"eager": True})
        assert len(model.requests) == 2
        assert 3000 < stack.use.tokens <= 4000
        assert "writer.daily_tokens" in stack.use.problems[-1]
        stack.move_clock(MONDAY + DAY)
        assert stack.use.tokens == 0


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["death", "doubled"])
def test_no_call_goes_unbooked_whichever_write_is_interrupted(model, fault):
    def run(step):
        with WriterStack(model.origin) as stack:
            model.requests.clear()
            stack.take_in()
            interruption = Interruption(stack, "write")
            interruption.arm(step, die if fault == "death" else lambda: stack.invoke("write"))
            try:
                stack.invoke("write")
            except Death:
                stack.move_clock(stack.now + TICK)
                stack.invoke("write")
            assert stack.use.tokens >= len(model.requests) * TOKENS
            assert len(model.requests) in ((1, 2) if fault == "death" else (1,))
            assert stack.written
            return interruption.steps

    before_writes = [step for step, name in enumerate(run(None)) if name.startswith("before") and ".Put" in name]
    assert len(before_writes) == 5  # the lease, the booking, the text, the count, the release
    for step in before_writes:
        assert len(run(step)) == step + 1


@pytest.mark.parametrize("own", [False, True])
def test_own_items_are_sent_only_if_the_user_says_so(model, own):
    reviews = ["Login fails on every launch", "Cannot login since the update", "Payment page hangs forever"]
    why = {"source": "app", "count": 3, "items": 3, "usual": 0.1, "window_minutes": 60}
    with WriterStack(model.origin, own=own) as stack:
        shared = {"source": "app", "channel": "own", "rating": 1, "produced_at": iso(stack.now)}
        stack.send(json.dumps(shared | {"title": text}) for text in (*reviews, f"{STORY}, a customer writes"))
        stack.take_in()
        spike = alert(1, stack.now, subject="complaints", why=why | {"words": [], "word_counts": [], "labels": []})
        stack.services.bucket.put("alerts/2026-03-02.jsonl", json.dumps(spike).encode())
        assert ("What users are saying" in stack.digest().body) == own
        assert [text in model.sent for text in (*reviews, "a customer writes", STORY)] == [own] * 4 + [True]


def test_a_story_outside_the_latest_report_is_written_for_the_digest_that_shows_it(model):
    with WriterStack(model.origin, {"name": "fan", "email": "a@example.com", "tags": ["sport"]}, stories=1) as stack:
        stack.publish("Rovers sack their manager following derby defeat", tag="sport", at=stack.now - HOUR, outlets=2)
        stack.take_in(outlets=4)
        assert "Something happened." in stack.digest("fan").body


def test_without_the_setting_the_function_never_runs():
    with DeliveryStack(files(), start=DIGEST_TIME - TICK, functions=(*WHOLE, "write")) as stack:
        interruption = Interruption(stack, "write")
        stack.publish(STORY)
        stack.advance(DIGEST_TIME)
        assert stack.emails
        assert interruption.steps == []

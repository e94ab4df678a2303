import json
import random
from collections import Counter

import msgspec
import pytest

from buzz.briefing import period_reader
from buzz.briefing.scope import Scope
from buzz.local.emulator.stack import LocalStack
from buzz.models.times import DAY, HOUR, TICK, iso
from buzz.queries.reporter import warm_reporters
from buzz.stages.report.publishing import report
from tests.support.briefing import NOW, Stream, check_report

FILES = {"buzz.yaml": "timezone: Asia/Kolkata"}  # its days start in the middle of an hour
FOLDING = ["process", "detect"]


class Crash(BaseException):
    pass


@pytest.fixture(scope="module")
def bodies():
    stream = Stream()
    for day in (2, 1, 0):
        stream.chatter(hours=4, per_hour=2, end=NOW - day * DAY, text="market")
    stream.story("old", "harbour dredging", [4, 4], end=NOW - 2 * DAY)
    return stream.story("bridge", "harbour bridge collapse", [3, 6]).bodies()


def fold(stack, bodies):
    stack.send(bodies)
    stack.advance(stack.now + TICK)


def stored(stack, prefix):
    return {key: stack.services.bucket.get(key) for key in stack.services.bucket.keys(prefix)}


def latest(stack):
    return check_report(json.loads(stack.services.bucket.get("reports/latest.json")))


@pytest.fixture(scope="module")
def clean(bodies):
    with LocalStack(FILES, start=NOW, functions=FOLDING) as stack:
        fold(stack, bodies)
        stack.invoke("report")
        return stored(stack, "aggregates/"), stored(stack, "reports/"), stack.services.bucket.get("dashboard.html")


def test_it_writes_the_reports_the_aggregates_and_the_dashboard(clean):
    aggregates, reports, page = clean
    days = ["2026-03-03", "2026-03-04", "2026-03-05"]
    assert list(aggregates) == [f"aggregates/{day}.jsonl" for day in days]
    assert list(reports) == [*(f"reports/daily/{day}.json" for day in days), "reports/latest.json"]
    first, _, today, newest = (check_report(json.loads(body)) for body in reports.values())
    assert sum(story["items"] for story in first["stories"] if "dredging" in story["headline"]) >= 7
    assert "bridge" in today["stories"][0]["headline"] and "bridge" in newest["stories"][0]["headline"]
    assert newest["stories"][0]["headline"].encode() in page


def test_a_word_s_day(clean):
    words = {line["word"]: line for line in map(json.loads, clean[0]["aggregates/2026-03-05.jsonl"].splitlines())}
    bridge = words["bridge"]
    assert (bridge["date"], bridge["total_count"], bridge["peak_score"]) == ("2026-03-05", 9, 9)
    assert (bridge["peak_hour"], len(bridge["sources"]), bridge["hourly"][-2:]) == (iso(NOW - HOUR), 8, [3, 6])
    assert words["harbour"]["total_count"] == 9 and words["harbour"]["peak_score"] < 5  # it has a past


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (1, 2, 3))])
def test_aggregates_do_not_depend_on_the_order_of_arrival(bodies, clean, seed):
    # Newest first, the late items change the baseline of days that they are not in.
    late = random.Random(seed).sample(bodies, len(bodies)) if seed else bodies[::-1]
    with LocalStack(FILES, start=NOW, functions=FOLDING) as stack:
        for start in range(0, len(late), 17):
            fold(stack, late[start : start + 17] + late[:2])
            stack.advance(stack.now + HOUR)
            report(stack.services)
        assert stored(stack, "aggregates/") == clean[0]
        assert json.loads(stack.services.bucket.get("reports/daily/2026-03-03.json"))["summary"]["items"] == 16


def test_a_crash_at_any_write_loses_nothing(bodies, clean):
    with LocalStack(FILES, start=NOW, functions=FOLDING) as stack:
        fold(stack, bodies[20:])
        report(stack.services)
        fold(stack, bodies[:20])
        left = Counter()

        def crash(model, **_):
            if model.name.startswith("Put"):
                left["writes"] -= 1
                if left["writes"] == 0:
                    raise Crash

        for service in ("s3", "dynamodb"):
            stack.services.client(service).meta.events.register("before-parameter-build", crash)
        crashes = 0
        while True:
            stack.move_clock(stack.now + TICK)
            left["writes"] = crashes + 1
            try:
                report(stack.services)
                break
            except Crash:
                crashes += 1
        assert crashes >= 7
        assert stored(stack, "aggregates/") == clean[0]


@pytest.mark.slow
@pytest.mark.parametrize("busy_hour", [5, period_reader.BUSY_HOUR])
def test_a_warm_container_writes_what_a_cold_one_would(bodies, monkeypatch, busy_hour):
    monkeypatch.setattr(period_reader, "BUSY_HOUR", busy_hour)
    with LocalStack(FILES, start=NOW, functions=FOLDING) as stack:
        for some in (bodies[::2], bodies[1::2]):
            fold(stack, some)
            stack.invoke("report", {"force": True})
        warm = stored(stack, "reports/")
        assert bool(stored(stack, "work/report/hour")) == (busy_hour == 5)
        assert latest(stack)["stories"][0]["items"] == 9
        stack.cold_start()
        stack.services.state.delete("report")
        stack.invoke("report", {"force": True})
        assert stored(stack, "reports/") == warm


def scoped_report(services, start, end, scope):
    reporters = warm_reporters(services)
    reporters.refresh(services.now())
    return msgspec.to_builtins(reporters.news.scoped(start, end, scope, []))


def test_a_scope_finds_the_same_in_hours_that_are_only_skimmed(bodies, monkeypatch):
    with LocalStack(FILES, start=NOW, functions=FOLDING) as stack:
        fold(stack, bodies[-20:])
        last = json.loads(bodies[-1])
        scopes = [Scope(tags=(last["source"],)), Scope(words=("it",), mentioning=frozenset([last["message_id"]]))]
        read = [scoped_report(stack.services, NOW - DAY, NOW + 1, scope) for scope in scopes]
        monkeypatch.setattr(period_reader, "BUSY_HOUR", 1)
        assert [scoped_report(stack.services, NOW - DAY, NOW + 1, scope) for scope in scopes] == read
        assert all(0 < one["summary"]["items"] < 20 for one in read)


def test_it_rebuilds_for_the_first_polls_then_hourly_and_after_a_push(bodies):
    with LocalStack(FILES, start=NOW, functions=FOLDING) as stack:
        report(stack.services)
        assert latest(stack)["summary"]["items"] == 0
        for some, items in ((bodies[-4:], 4), (bodies[-8:-4], 8)):
            fold(stack, some)
            report(stack.services)
            assert latest(stack)["summary"]["items"] == items

        stack.advance(NOW + 2 * HOUR)
        assert "days" in report(stack.services)
        fold(stack, bodies[-10:-8])
        calls = []
        for service in ("s3", "dynamodb"):
            events = stack.services.client(service).meta.events
            events.register("before-parameter-build", lambda model, **_: calls.append(model.name))
        assert report(stack.services) == {"idle_until": NOW + 3 * HOUR}
        assert len(calls) <= 2

        stack.push({"buzz.yaml": "language: zh"})
        report(stack.services)
        assert latest(stack)["summary"]["conclusion"].startswith("头条")


def test_a_day_s_report_is_closed_when_the_day_ends(bodies):
    with LocalStack({}, start=NOW, functions=FOLDING) as stack:
        fold(stack, bodies[-8:])
        report(stack.services)
        stack.move_clock(NOW + DAY)
        assert report(stack.services)["days"] == ["2026-03-05"]
        window = json.loads(stack.services.bucket.get("reports/daily/2026-03-05.json"))["window"]
        assert (window["start"], window["end"]) == ("2026-03-05T00:00:00Z", "2026-03-06T00:00:00Z")
        stack.move_clock(NOW + DAY + HOUR)
        assert report(stack.services)["days"] == []


@pytest.mark.slow
def test_days_that_do_not_fit_one_invocation_are_written_by_the_next(bodies, clean):
    with LocalStack(FILES, start=NOW, functions=FOLDING) as stack:
        fold(stack, bodies)
        for _ in range(3):
            assert len(report(stack.services, in_time=lambda: False)["days"]) == 1
            stack.move_clock(stack.now + TICK)
        assert stored(stack, "aggregates/") == clean[0]


def test_a_doubled_schedule_leaves_the_work_to_the_first(bodies):
    with LocalStack(FILES, start=NOW, functions=FOLDING) as stack:
        fold(stack, bodies[-8:])
        replies = []
        events = stack.services.client("s3").meta.events
        events.register("after-call.s3.PutObject", lambda **_: replies.append(report(stack.services)))
        report(stack.services)
        assert replies and all("idle_until" in reply for reply in replies)

"""Reviews on a stack: the weekly summary, the pages and the API, and who may see them."""

import json

import pytest

from buzz.api.calls import SiteCall
from buzz.api.site import answer
from buzz.config.problems import ConfigError
from buzz.models.times import DAY, HOUR, TICK, iso
from buzz.queries import reviews
from buzz.queries.stored_data import StoredData
from buzz.stages.config_checks import checked_config
from buzz.stages.report import weekly_reviews
from tests.support.delivery import MONDAY, DeliveryStack

DUE = MONDAY + 8 * HOUR
ASKING = "review_summary: monday, news: false"
FILES = {
    "sources.yaml": "[{name: app, channel: own}, {name: shop, channel: own}]",
    "subscribers.yaml": f"- {{name: owner, {ASKING}}}\n"
    f"- {{name: li, email: li@example.com, language: zh, own: shop, {ASKING}}}",
}


def review(source, text, at, rating, version="1.0"):
    fields = {"content": text, "produced_at": iso(at), "rating": rating, "labels": {"version": version}}
    return json.dumps({"source": source, **fields})


def filled(stack):
    calm = [
        review(source, f"Too many ads, {n}", MONDAY - days * DAY + n, 3)
        for source in ("app", "shop")
        for days in (2, 9, 16, 23)
        for n in range(10)
    ]
    text = "It crashes <b onclick=x &lt;script&gt; {}, mail wren@example.com"
    stack.send([*calm, *(review("app", text.format(n), MONDAY - DAY + n, 1, "2.0") for n in range(12))])
    stack.advance(stack.now + TICK)
    return stack


def stack_at(start):
    return DeliveryStack(FILES, start=start, functions=["process", "detect", "notify"])


def get(stack, path, **query):
    call = SiteCall(StoredData.of(stack.services), "http://127.0.0.1/")
    return answer(call, {"rawPath": path, "queryStringParameters": query})


def test_each_subscriber_gets_the_summary_of_their_sources_once():
    with stack_at(DUE - HOUR) as stack:
        filled(stack).run("report")
        assert not stack.mail_to("owner")
        stack.advance(DUE)
        for _ in range(2):
            stack.run("report")
            stack.advance(stack.now + TICK)
        (english,), (chinese,) = map(stack.mail_to, ("owner", "li"))
        assert english.subject == "[buzz] Reviews, 2026-02-23 to 2026-03-01"
        assert "New themes" in english.body and "crashes: 12 reviews · ★1.0 (before, 0 a week)" in english.body
        assert "mail •••" in english.body and "A calm week" in english.body
        assert "本周平稳" in chinese.body and "广告 10" in chinese.body and "crash" not in chinese.body


def test_an_archive_too_large_for_the_function_is_said_to_be(monkeypatch):
    monkeypatch.setattr(weekly_reviews, "IN_REPORT_FUNCTION", reviews.Budget(hours=2, size=10**6, reviews=1000))
    with stack_at(DUE) as stack:
        weekly_reviews.send_due_review_summaries(filled(stack).services)
        stack.drain()
        assert "buzz reviews --week --until 2026-03-01" in stack.mail_to("owner")[0].body


def test_a_summary_needs_a_source_that_the_subscriber_may_read():
    with pytest.raises(ConfigError, match="sam may read no reviews"):
        checked_config({"subscribers.yaml": "[{name: sam, email: sam@example.com, review_summary: friday}]"})


def test_the_pages_and_the_api():
    with stack_at(DUE) as stack:
        stack.run("report")
        assert 'href="/reviews"' not in get(stack, "/search")["body"]
        assert "No reviews match" in get(stack, "/reviews")["body"]
        filled(stack).run("report")
        assert 'href="/reviews"' in get(stack, "/search")["body"]

        report = json.loads(get(stack, "/api/reviews", source="app")["body"])
        assert [(theme["theme"], theme["items"]) for theme in report["themes"]] == [("ads", 40), ("crashes", 12)]
        assert len(json.loads(get(stack, "/api/reviews/items", label="version=2.0,3.0")["body"])["items"]) == 12
        assert len(json.loads(get(stack, "/api/search", label="Version=2.0")["body"])["items"]) == 12
        assert "12 matches" in get(stack, "/search", label="version=2.0")["body"]
        assert "/reviews/items?theme=crashes" in get(stack, "/reviews")["body"]
        page = get(stack, "/reviews/items", theme="crashes")["body"]
        assert page.count("<mark>It crashes &lt;b") == 12 and "wren@" not in page
        for name in ("themes", "weeks", "versions", "days", "reviews"):
            assert get(stack, "/reviews", list=name, format="csv")["statusCode"] == 200
        for query in ({}, {"theme": "none"}, {"theme": "battery"}):
            assert get(stack, "/reviews/items", **query)["statusCode"] == 200
        assert get(stack, "/reviews/items", theme="colours")["statusCode"] == 404
        assert get(stack, "/reviews", label="2.0")["statusCode"] == 400

"""The dashboard's pages as the web function gives them, read without a browser."""

import json
from urllib.parse import parse_qsl, urlsplit

import pytest
from selectolax.lexbor import LexborHTMLParser

from buzz.queries import stored_data
from buzz.render.dashboard.charts import steady_colours
from buzz.render.dashboard.page import dashboard_page
from buzz.render.report_json import read_report
from tests.support.briefing import HOSTILE
from tests.support.dashboard import BRIDGE, FAIR, SILENT_HOURS, TOKEN, dashboard_stack

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("dashboard pages")]


class Page:
    def __init__(self, body):
        self.tree = LexborHTMLParser(body)

    def texts(self, selector):
        return [" ".join(node.text().split()) for node in self.tree.css(selector)]

    def values(self, selector, name="href"):
        return [node.attributes[name] for node in self.tree.css(selector)]


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with dashboard_stack(tmp_path_factory.mktemp("data")) as stack:
        yield stack


@pytest.fixture
def report(stack):
    return json.loads(stack.services.bucket.get("reports/latest.json"))


@pytest.fixture
def get(stack):
    def fetch(address, status=200):
        parts = urlsplit(address)
        event = {
            "rawPath": parts.path,
            "queryStringParameters": dict(parse_qsl(parts.query)),
            "requestContext": {"http": {"method": "GET"}},
            "headers": {"authorization": f"Bearer {TOKEN}"},
        }
        reply = stack.invoke("web", event)
        assert (reply["statusCode"], reply["headers"]["Content-Type"]) == (status, "text/html; charset=utf-8")
        page = Page(reply["body"])
        assert page.texts("img, b, [onclick], [onerror], [onmouseover], i:not(:empty)") == []
        assert len(page.texts("script")) == 1
        assert all(link.startswith(("https://", "/", "#")) for link in page.values("a"))
        return page

    return fetch


def test_the_front_page_shows_the_report_or_a_day_of_it(get, report):
    page = get("/?utm_source=mail")
    assert page.texts("#stories h3") == [story["headline"] for story in report["stories"]]
    assert any("<img src=x" in text for text in page.texts("#stories h3"))
    assert len(page.texts("#keywords .name")) == len(report["keywords"])
    before = get(page.values("[rel=prev]")[0])
    assert before.texts("h1") == ["Wed, Mar 4, 2026"] and "harbour" not in before.texts("main")[0]


@pytest.mark.parametrize("most", [stored_data.MAX_RANKED_IN_FUNCTION, 0], ids=["ranked anew", "sifted"])
def test_filters_narrow_the_stories(get, monkeypatch, most):
    monkeypatch.setattr(stored_data, "MAX_RANKED_IN_FUNCTION", most)
    for query, word in (("category=体育", "football"), ("watch=bridges", "harbour")):
        page = get(f"/?{query}")
        assert [word in text for text in page.texts("#stories h3")] == [True]
        assert len(page.texts(".chips [aria-current]")) == 1 and bool(page.texts(".notice")) == (not most)


def test_silent_hours_are_gaps_and_not_zeros(get):
    for address in ("/", "/dashboard.html"):
        values = json.loads(get(address).values("#keywords .line", "data-values")[0])
        assert values[-22 - SILENT_HOURS : -20] == [0, *[None] * SILENT_HOURS, 0]


def test_a_word_keeps_its_colour_and_the_first_eight_differ():
    assert steady_colours(["rain", "vote"])["vote"] == steady_colours(["vote"])["vote"]
    assert sorted(steady_colours("abcdefgh").values()) == list(range(8))


def test_a_story_has_every_item_across_its_pages(get, report):
    first = get(f"/story/{report['stories'][0]['story']}")
    second = get(first.values("[rel=next]")[0])
    assert len({*first.values("#items .outside"), *second.values("#items .outside")}) == sum(BRIDGE)
    assert json.loads(first.values(".bars", "data-values")[0]) == [0, 0, 0, *BRIDGE, None]
    assert len(first.texts(".way li")) == 8 and first.texts(".timeline li")
    assert set(get(first.values(".way a")[0]).texts("#items .facts span:first-child")) == {first.texts(".way a")[0]}


def test_search_pages_through_items_and_gathers_stories(get):
    page, seen = get("/search?q=harbour+bridge&lang=zh"), set()
    assert page.values("html", "lang") == ["zh-Hans"]
    while seen.update(page.values(".results .outside")) or page.values("[rel=next]"):
        page = get(page.values("[rel=next]")[0])
    assert len(seen) == sum(BRIDGE) and page.values("html", "lang") == ["zh-Hans"]
    assert get("/search?q=Harbour&view=stories").texts(".results mark") == ["harbour"]
    assert get("/search?q=onerror").texts(".results mark")
    assert get(f"/search?q={HOSTILE[:40]}").values("[name=q]", "value") == [HOSTILE[:40]]


def test_a_brand_s_figure_opens_to_as_many_items(get):
    page = get("/brands")
    assert page.texts("#figures [scope=row]") == ["Bridges", "<i>Rivals"]
    counts = "#figures td:first-of-type a"
    assert page.texts(counts) == [str(sum(BRIDGE)), "2"]
    assert len(get(page.values(counts)[1]).texts(".results li")) == 2


def test_the_heat_map_skips_empty_months_and_opens_to_events(get):
    page = get("/events")
    assert page.texts(".heat [scope=row]")[0] == "上海" and len(page.texts(".heat [scope=col]")) < 15
    ranked = list(map(int, page.texts("#busiest .score")))
    assert ranked == sorted(ranked, reverse=True) and ranked[0] >= max(map(int, page.texts(".heat td a")))
    assert page.texts("#busiest .snippet").count(FAIR) == 1
    day = get(page.values(".heat td a")[0])
    assert day.texts(".event h3") == [FAIR] and len(day.texts(".figures [scope=row]")) == 1
    assert all(get(link).texts(".event") for link in page.values("#places .chips a"))
    assert len(get("/events?view=table").texts(".data [scope=row]")) == len(page.texts(".heat td a"))
    assert get(page.values("[rel=next]")[0]).texts(".month") == ["Oct 2026"]


def test_a_source_in_trouble_links_to_its_error_and_a_replay_has_none_waiting(report):
    idle = {**report["sources"][0], "name": "never polled", "items": 0, "state": "waiting"}
    report["sources"].append(idle)
    assert "never polled" not in dashboard_page(read_report(report), "en")
    report["sources"].append({**idle, "name": "a b", "state": "failing", "last_error": "HTTP 500"})
    report["summary"]["sick_sources"] = ["a b"]
    page = Page(dashboard_page(read_report(report), "en"))
    assert "HTTP 500" in page.texts(f"[id='{page.values('#trouble a')[0][1:]}']")[0]
    assert "never polled" in page.texts("#sources th")


def test_machine_written_text_is_marked_and_cites_its_items(report):
    story = report["stories"][0]
    line = {"language": "zh", "message_ids": ["a"], "sources": ["herald"], "urls": ["https://herald.example/a"]}
    line |= {"model": "any", "at": report["window"]["end"]}
    report["written"] = [
        {**line, "about": "story", "key": story["story"], "role": "summary", "text": "<b>大桥</b>垮塌。"},
        {**line, "about": "headline", "key": story["message_id"], "role": "translation", "text": "港口大桥垮塌"},
    ]
    page = Page(dashboard_page(read_report(report), "zh"))
    assert page.texts(".story h3")[0] == page.texts(".lede h1")[0] == "港口大桥垮塌"
    assert story["headline"] in page.texts(".story .facts")[0]
    assert page.texts(".lede .written")[0].endswith("<b>大桥</b>垮塌。 [herald]")
    assert page.values(".story .written a") == ["https://herald.example/a"]


@pytest.mark.parametrize(
    ("address", "status", "cause"),
    [
        ("/?day=2020-01-01", 404, "no report for 2020-01-01"),
        ("/?day=soon", 400, "soon"),
        ("/?category=<b>", 400, "there is no category"),
        ("/?watch=<b>", 400, "no watch group <b>"),
        ("/story/%3Cb%3E", 400, "no story id"),
        ("/story/0123456789ab", 404, "no story"),
        ("/search?q=bridge&since=soon", 400, "soon"),
        (f"/search?q={'x' * 3000}", 400, "2000 characters"),
        ("/brands/items?page=0", 400, "page"),
        ("/brands/items?tone=sad", 400, "tone"),
        ("/events?since=soon", 400, "a date"),
        ("/events/place?city=Atlantis", 404, "city"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_wrong_address_gets_a_page_that_says_why(get, address, status, cause):
    assert cause in get(address, status).texts(".notice")[0]

"""Every door gives the same report for a request, and the same account of each of its stories."""

import json
import shutil
from base64 import b64decode
from urllib.parse import parse_qsl, urlencode, urlsplit

import feedparser
import pytest
from selectolax.lexbor import LexborHTMLParser

from buzz.adapters.stores.baseline_copies import read_baseline
from buzz.adapters.stores.hour_files import stored_hours
from buzz.api.assistant.server import mcp_server
from buzz.api.assistant.tools import Tools
from buzz.api.calls import SiteCall
from buzz.api.site import answer
from buzz.cli.target import Target
from buzz.config.config import Config
from buzz.ledger.baseline import baseline_span
from buzz.local.emulator.stack import LocalStack
from buzz.local.rounds import settle
from buzz.models.audience import PUBLIC
from buzz.models.errors import WrongCall
from buzz.models.times import DAY, HOUR
from tests.integration.search.test_mcp import talk
from tests.support.briefing import MEDIA, NOW, Stream
from tests.support.cli import run_buzz

YESTERDAY = "2026-03-04"
ACCOUNT = "headline message_id url began origin_known stage outlook advice verdict categories"
SCOPES = [
    {},
    {"day": YESTERDAY},
    {"category": "体育"},
    {"exclude_category": "sports", "day": YESTERDAY},
    {"tag": "herald"},
    {"word": "bridge"},
    {"watch": "bridges"},
]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """The bridge's story runs for two days, on other sources and under other headlines on each."""
    folder, stream = tmp_path_factory.mktemp("doors"), Stream().chatter(hours=50, per_hour=1)
    stream.story("first", "Harbour bridge collapse traps drivers", [3, 9], MEDIA, end=NOW - DAY - HOUR)
    stream.story("second", "Harbour bridge collapse traps drivers overnight", [2, 6])
    stream.story("final", "football league final coach goal", [2, 4])
    stream.story("secret", "refund kettle leaks", [3], ["tickets"], channel="own")
    with LocalStack({"frequency_words.txt": "[Bridges]\nbridge"}, start=NOW, data=folder) as stack:
        stack.save_each_call = False
        stack.send(stream.bodies())
        settle(stack)
    return folder


@pytest.fixture(scope="module")
def get(data):
    target = Target(data, None, None)

    def fetch(address, status=200, **query):
        parts = urlsplit(address)
        event = {"rawPath": parts.path, "queryStringParameters": dict(parse_qsl(parts.query)) | query}
        reply = answer(SiteCall(target.stored(), "http://localhost/"), event)
        assert reply["statusCode"] == status, reply["body"]
        kind = reply["headers"]["Content-Type"]
        read = json.loads if "json" in kind else LexborHTMLParser if "html" in kind else feedparser.parse
        return read(reply["body"])

    return fetch


@pytest.fixture(scope="module")
def tool(data):
    server = mcp_server(Tools(Target(data, None, None).stored))
    return lambda name, **asked: talk(server, lambda client: client.call_tool(name, asked)).structured_content


def printed(data, *args, **scope):
    options = [f"--{'date' if name == 'day' else name.replace('_', '-')}={value}" for name, value in scope.items()]
    return json.loads(run_buzz(*args, *options, "--json", "--data", data).stdout.splitlines()[0])


@pytest.mark.parametrize(
    ("query", "count"), [("bridges?", 20), ("harbour OR football", 26), ("over-night", 8), ('"bridges"', 0)]
)
def test_the_doors_count_a_query_alike(data, get, tool, query, count):
    found, topic = tool("search", query=query, since="3d"), tool("topic", query=query, since="3d")
    counts = [
        len(run_buzz("search", query, "--json", "--data", data).stdout.splitlines()),
        printed(data, "history", query, since="3d")["items"],
        printed(data, "topic", query, since="3d")["summary"]["items"],
        *(get(path, q=query, limit="1")["total"]["items"] for path in ("/api/search", "/api/search/stories")),
        get("/api/trend", word=query, days="3")["items"],
        found["total"]["items"],
        sum(filter(None, found["total"]["curve"].values())),
        topic["items"] + topic["spam"],
    ]
    assert counts == [count] * len(counts)
    assert f"{count} matches" in get("/search", q=query).text() or not count


def test_search_filters_are_the_same_at_every_door(data, get, tool):
    for filters, count in [({"watch": "bridges"}, 20), ({"channel": "own"}, 3), ({"category": "sports"}, 6)]:
        assert get("/api/search", **filters)["total"]["items"] == count
        assert tool("search", query="", **filters)["total"]["items"] == count
        assert get("/search", **filters).css_first(".found strong").text() == f"{count} matches"


def test_search_keeps_own_data_from_a_reader_of_the_news(data):
    tools = Tools(lambda: Target(data, None, None).stored().seen_by(PUBLIC))
    assert tools.search("kettle").total.items == tools.search("", channel="own").total.items == 0
    assert tools.topic("kettle")["items"] == 0
    for name in ("tickets", "tick"):
        with pytest.raises(WrongCall, match=r"there is no source \w+; there are (?!.*tickets)"):
            tools.search("kettle", source=name)


def test_a_search_follows_a_corrected_category(data, tmp_path):
    folder = shutil.copytree(data, tmp_path / "data")
    run_buzz("correct", printed(folder, "search", "football")["story"], "--category", "health", "--data", folder)
    assert printed(folder, "search", "football", category="health")["category"] == "health"
    assert not run_buzz("search", "football", "--category", "sports", "--json", "--data", folder).stdout


def test_search_results_download_whole(data):
    query = {"q": "harbour OR football", "format": "csv"}
    site = SiteCall(Target(data, None, None).stored(), "http://localhost/")
    body = b64decode(answer(site, {"rawPath": "/search", "queryStringParameters": query})["body"])
    assert len(body.splitlines()) == 1 + 26


def account(story):
    return {name: story[name] for name in ACCOUNT.split()} | {"first": story["sources"][0]}


@pytest.mark.parametrize("scope", SCOPES, ids=urlencode)
def test_the_doors_agree(data, get, tool, scope):
    report = printed(data, "report", **scope)
    report.pop("own", None)
    filters = {name: value for name, value in scope.items() if name != "day"}
    assert get(f"/api/reports/{scope['day']}" if "day" in scope else "/api/report", **filters) == report
    assert get("/api/words", **scope)["keywords"] == report["keywords"]
    stories = report["stories"]
    assert list(map(account, tool("briefing", limit=50, **scope)["stories"])) == list(map(account, stories))
    links = get("/", **scope).css(".story h3 a")
    assert stories and [link.text() for link in links] == [story["headline"] for story in stories]

    for story, link in zip(stories[:2], links, strict=False):
        told = printed(data, "story", story["story"], **scope)
        others = get(f"/api/stories/{story['story']}", **scope), tool("story", id=story["story"], **scope)
        assert [account(one) for one in (told, *others)] == [account(story)] * 3
        assert told["sources"][: len(story["sources"])] == story["sources"]
        listed = [one for one in report["angles"] if one["story"] == story["story"]]
        start, end = report["window"]["start"], report["window"]["end"]
        assert [one for one in told["turns"] if start <= one["at"] < end or one in listed] == listed
        page = get(link.attributes["href"])
        assert page.css_first("h1").text() == story["headline"]
        assert page.css_first(".way a").text() == story["sources"][0]


def test_search_and_brands_tell_a_story_as_its_page_does(data, get, tool):
    found = get("/api/search/stories", q="bridge")["stories"]
    assert printed(data, "search", "bridge", "--stories") == found[0]
    assert tool("search", query="bridge", stories=True)["stories"] == found
    for story in found:
        assert account(story) == account(get(f"/api/stories/{story['story']}"))
    headlines = {story["story"]: story["headline"] for story in found}
    assert {one["story"]: one["headline"] for one in get("/api/brands")["brands"][0]["stories"]} == headlines
    assert [link.text() for link in get("/search?q=bridge&view=stories").css(".results li > a")] == [
        *headlines.values()
    ]


def test_a_filter_narrows_the_report_and_the_feeds(get):
    assert ["football" in story["headline"] for story in get("/api/report", category="sports")["stories"]] == [True]
    assert "bridge" in get("/feeds/briefing.xml", watch="bridges").entries[0].title
    assert not any("bridge" in entry.title for entry in get("/feeds/briefing.xml", category="sports").entries)
    alerts = [entry.title for entry in get("/feeds/alerts.xml").entries]
    assert [entry.title for entry in get("/feeds/alerts.xml", word="bridge").entries] == [
        title for title in alerts if "bridge" in title
    ]
    assert "parameter" in get("/api/report", 400, categroy="sports")["error"]


def test_a_briefing_links_to_the_page_of_its_day_and_scope(get):
    entry = get("/feeds/briefing.xml", watch="bridges").entries[0]
    assert entry.link == f"http://localhost/?day={YESTERDAY}&watch=bridges"
    assert get(entry.link).css_first("article h3").text() in entry.title


def test_no_filter_opens_own_data_to_a_feed(get):
    assert get("/api/report", tag="tickets", own="true")["summary"]["items"] == 3
    assert "no source has" in get("/feeds/briefing.xml", 400, tag="tickets")["error"]
    assert "kettle" not in str(get("/feeds/briefing.xml", word="refund").entries)


def test_a_report_is_the_same_from_the_copy_of_the_baseline_as_from_a_recount(data, tmp_path):
    read, report = Target(data, None, None).stored(), printed(data, "report", tag="herald")
    span = baseline_span(read.now, min(stored_hours(read.bucket)), read.config)
    assert read_baseline(read.bucket, *span, read.config).sources.keys() >= set(MEDIA)
    assert read_baseline(read.bucket, *span, Config({"frequency_words.txt": "[Cups]\nfinal"})) is None
    without = shutil.copytree(data, tmp_path / "copy", ignore=shutil.ignore_patterns("baseline-*"))
    assert printed(without, "report", tag="herald") == report


def test_a_day_past_the_retention_is_sifted_from_its_stored_report(data, tmp_path):
    copy = shutil.copytree(data, tmp_path / "copy", ignore=shutil.ignore_patterns("hours"))
    report = printed(copy, "report", day=YESTERDAY, word="bridge")
    assert report["window"]["sifted"] and {"bridge" in story["headline"] for story in report["stories"]} == {True}

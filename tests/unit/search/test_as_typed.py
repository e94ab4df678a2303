"""Queries, sources and dates as people type them."""

import json

import pytest

from buzz.config.config import Config
from buzz.models.errors import WrongCall
from buzz.models.times import DAY, HOUR, iso
from buzz.queries.search import totals
from buzz.queries.search.items import item_page
from buzz.queries.search.request import SearchRequest
from buzz.render.dashboard.search import marked
from buzz.text.search import SearchQuery, searched_text
from tests.support.archives import START, add_to_archive, data_in, item
from tests.support.cli import run_buzz

NOW = START + 4 * DAY  # Thursday, 2025-04-03
ITEMS = [
    item(0, "Volcanoes of Iceland", NOW - 3 * HOUR, "bbc.co.uk", channel="media"),
    item(1, "A volcano erupts", NOW - 3 * HOUR + 1, "sports-desk", channel="media"),
    item(2, "Two volcanoes near Tesla", NOW - HOUR, "weibo", channel="community"),
    item(3, "Volcano ash", NOW - HOUR + 1, "B站热搜", channel="community"),
]


def matches(query, text):
    return SearchQuery(query, Config({})).matches(searched_text([text]))


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("Tesla OR Binance", "Binance pays"),
        ("tesla or binance", "Binance pays"),
        ("(Tesla|Binance) pays", "Tesla pays"),
        ("小米 或 华为", "華為發佈"),
        ("小米或华为", "华为发布"),
        ("volcanoes", "a volcano"),
        ("city", "two cities"),
        ("women", "a woman"),
        ("GPT4", "GPT-4"),
        ("ceasefires", "a cease-fire"),
        ("cease fire", "a ceasefire"),
        ("McDonalds", "McDonald’s"),
        ("McDonald’s", "McDonalds"),
        ("Tesla's", "Tesla falls"),
        ("OBrien", "O'Brien"),
        ("Tesla?", "Tesla falls"),
        ("《哪吒》！", "哪吒上映"),
        ("#小米召回#", "小米宣布召回"),
        ("蘋果發佈", "苹果今天发布"),
        ("iPhone17划痕", "iPhone 17 Pro被曝有划痕"),
        ("‘bank rates’", "Bank rates rise"),
        ("C++", "Modern C++"),
        ("中国", "中国是发展中国家"),
        ("example.com", "https://example.com/a"),
    ],
)
def test_it_finds(query, text):
    assert matches(query, text)


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("news", "a new day"),
        ("new", "the news"),
        ("us", "it uses a bus"),
        ("Hamas", "Hama"),
        ("McDonalds", "Mary Lou McDonald"),
        ("C++", "vitamin C"),
        ("中国", "发展中国家"),
        ("人工智能", "智能客服转人工"),
        ("小米17", "小米卖出17台"),
        ("deal or no deal", "a deal"),
        ("Tesla OR Binance pays", "Tesla falls"),
        ("Tesla NOT recall", "Tesla recalls"),
        ('"volcanoes"', "a volcano"),
        ("“GPT4”", "GPT-4"),
        ('"cease-fire"', "ceasefire"),
        ("「小米召回」", "小米宣布召回"),
        ("tesla", "https://example.com/tesla"),
    ],
)
def test_it_brings_no_junk(query, text):
    assert not matches(query, text)


def test_what_matches_is_marked_and_the_rest_stays_text():
    query = SearchQuery("strasse GPT4 苹果", Config({}))
    assert marked("<Straße> GPT-4 蘋果", query) == "&lt;<mark>Straße</mark>&gt; <mark>GPT-4</mark> <mark>蘋果</mark>"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "reports").mkdir()
    sources = [{"name": one["source"], "channel": one["channel"], "items": 1} for one in ITEMS]
    (tmp_path / "reports/latest.json").write_text(json.dumps({"window": {"end": iso(NOW)}, "sources": sources}))
    return add_to_archive(tmp_path, ITEMS)


@pytest.fixture
def data(folder):
    sources = "- {name: BBC, url: 'https://example.com/feed'}"  # which has no items
    return data_in(folder, {"frequency_words.txt": "[Cars]\nTesla", "sources.yaml": sources})


def page(data, query="volcanoes", limit=10, **filters):
    return item_page(data, SearchRequest.read(data, query, **filters), limit)


def numbers(found):
    return [int(one.message_id.removeprefix("item-")) for one in found.items]


def test_exact_matches_come_first_and_all_are_counted(data):
    assert numbers(page(data)) == [2, 0, 3, 1]
    total = page(data, limit=1).total
    assert (total.items, total.exact, total.at_least) == (4, 2, False)
    assert total.curve == {iso(NOW - 3 * HOUR): 2, iso(NOW - 2 * HOUR): None, iso(NOW - HOUR): 2}


def test_a_count_that_runs_out_of_time_says_so(folder, data, monkeypatch):
    monkeypatch.setattr(totals, "COUNTING_SECONDS", 0)
    add_to_archive(folder, [item(10 + n, "volcano", NOW - 2 * HOUR + n) for n in range(5)])
    found = page(data, limit=2)
    assert numbers(found) == [2, 0] and found.total.at_least and found.total.items < 9
    assert "At least" in run_buzz("search", "volcanoes", "--limit", "1", "--data", folder).stdout


def test_the_terminal_gives_the_number_and_the_reading(folder):
    result = run_buzz("search", "volcanoes|小米召回", "--data", folder)
    assert "4 matches, 2 exact" in result.stdout and "Close matches" in result.stdout
    assert "Read as volcanoes OR 小米 + 召回" in result.stderr


@pytest.mark.parametrize(
    ("filters", "found"),
    [
        ({"sources": ["bbc"]}, [0]),
        ({"sources": ["微博"]}, [2]),
        ({"sources": ["微博热搜，bilibili"]}, [2, 3]),
        ({"sources": ["Sport"]}, [1]),
        ({"channels": ["community"]}, [2, 3]),
        ({"watch": ["cars"]}, [2]),
    ],
)
def test_filters(data, filters, found):
    assert numbers(page(data, **filters)) == found


def test_an_unknown_source_is_named_with_the_known_ones(data):
    with pytest.raises(WrongCall, match=r"no source rt; there are BBC, bbc\.co\.uk, B站热搜, sports-desk, weibo"):
        page(data, sources=["rt"])


@pytest.mark.parametrize(
    ("since", "until", "start", "end"),
    [
        *((month, month, "2024-12-01", "2025-01-01") for month in ("12月", "十二月份", "December", "dec", "去年12月")),
        ("3月", "5月", "2025-03-01", "2025-06-01"),
        ("last april", "Feb 2025", "2024-04-01", "2025-03-01"),
        ("上个月", "上个月", "2025-03-01", "2025-04-01"),
        ("last week", "last week", "2025-03-24", "2025-03-31"),
        *((week, None, "2025-03-27", "9999-12-31") for week in ("最近一周", "past week", "一周内", "last seven days")),
        ("近三天", None, "2025-03-31", "9999-12-31"),
        ("过去两个月", None, "2025-02-02", "9999-12-31"),
        ("半个月", None, "2025-03-19", "9999-12-31"),
    ],
)
def test_dates(data, since, until, start, end):
    span = SearchRequest.read(data, "x", since, until).limits.span
    assert [iso(at)[:10] for at in span] == [start, end]

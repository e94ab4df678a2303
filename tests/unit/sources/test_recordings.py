"""Every recorded reply of a supported kind."""

import json

import pytest

from tests.support.cli import SHARED, records, run_buzz

pytestmark = pytest.mark.shared
SAMPLES = SHARED / "data" / "samples"

# The number of items, and values of the first, as they stand in each recording.
EXPECTED = {
    "community/bluesky-searchposts.json": (
        25,
        {"produced_at": "2025-05-19T17:10:09Z", "author": "user217.example.com"},
    ),
    "community/discourse-latest-empty.json": (0, {}),
    "community/discourse-latest-pinned.json": (3, {"produced_at": "2016-05-24T10:00:45Z", "replies": 3}),
    "community/discourse-latest.json": (1, {"author": "user290", "heat": 14}),  # its three topics share one id
    "community/hn-algolia-search.json": (3, {"title": "Stephen Hawking has died", "heat": 6015, "replies": 436}),
    "community/hn-firebase-item-21278790.json": (1, {"title": "Loopless Programming", "heat": 199}),
    "community/hn-firebase-item-2000.json": (1, {"title": "", "author": "user191"}),
    "community/hn-firebase-item-21501055.json": (0, {}),
    "community/hn-firebase-topstories.json": (0, {}),
    "community/lobsters-hottest.json": (25, {"produced_at": "2025-02-13T19:30:54Z", "author": "user292", "heat": 14}),
    "community/mastodon-public-timeline.json": (10, {"produced_at": "2025-07-17T20:03:10Z", "author": "user201"}),
    "community/mastodon-tag-timeline.json": (5, {"author": "user210@rstats.me"}),
    "community/mastodon-trending-tags.json": (10, {"title": "caturday", "rank": 1, "heat": 688}),
    "community/reddit-search-listing.json": (2, {"produced_at": "2020-07-26T18:14:24Z", "heat": 103829}),
    "community/v2ex-hot.json": (8, {"url": "https://www.v2ex.com/t/1235801", "author": "user264", "heat": 2938}),
    "hotlists/baidu-board-previous-day.json": (50, {"rank": 1, "heat": 7809518}),
    "hotlists/baidu-board.json": (50, {"rank": 1, "heat": 7809452}),
    "hotlists/bilibili-ranking.json": (3, {"url": "https://www.bilibili.com/video/BV1U3n46GEzY", "heat": 1688202}),
    "hotlists/toutiao-hot-board.json": (2, {"url": "https://www.toutiao.com/trending/7682375308184387610/"}),
    "hotlists/weibo-ajax-hotsearch.json": (50, {"rank": 1, "heat": 1136119}),
    "hotlists/weibo-mobile-container.json": (50, {"rank": 1, "heat": 12269447}),
    "hotlists/weibo-summary-mobile.html": (50, {"rank": 1, "heat": 2562252}),
    "hotlists/zhihu-hot-list.json": (30, {"url": "https://www.zhihu.com/question/1902702974792364470", "heat": 18.8e6}),
}


def parse(path, *arguments, expect=0):
    return run_buzz("parse", path, "--now", "2026-12-01", *arguments, expect=expect)


def kind_of(file):
    return ["--kind", file.split("/")[1].split("-")[0].replace("hn", "hackernews")]


@pytest.mark.parametrize("file", EXPECTED)
def test_communities_and_hot_lists(file):
    count, first = EXPECTED[file]
    items = records(parse(SAMPLES / file, *kind_of(file)).stdout)
    assert len(items) == count
    assert not items or first.items() <= items[0].items()


@pytest.mark.parametrize("file", ["hotlists/weibo-ERROR-visitor-wall.html", "hotlists/zhihu-ERROR-401.json"])
def test_refusals(file):
    assert "blocked" in parse(SAMPLES / file, *kind_of(file), expect=1).stderr


def test_every_feed_gives_all_of_its_entries_with_links_and_no_markup():
    paths = sorted((SAMPLES / "feeds").iterdir())
    assert paths
    for path in paths:
        result, data = parse(path), path.read_bytes()
        entries = (
            len(json.loads(data)["items"])
            if path.suffix == ".json"
            else data.count(b"</item>") + data.count(b"</entry>")
        )
        items = records(result.stdout)
        assert (len(items), result.stderr) == (entries, ""), path.name
        assert not [item for item in items if "url" not in item or "</" in item["title"] or "\ufffd" in item["title"]]


def test_a_json_map_reads_a_list_that_has_no_kind():
    options = ["-o", "rows=word_list", "-o", "fields.title=word", "-o", "fields.heat=hot_value", "-o", "ranked=true"]
    items = records(parse(SAMPLES / "hotlists/douyin-word-billboard.json", "--kind", "json", *options).stdout)
    assert [(item["rank"], item["heat"]) for item in items][:1] == [(1, 11629010)]

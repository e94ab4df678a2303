import json

import pytest
from click.testing import CliRunner
from msgspec import structs

from buzz.adapters.files.item_files import read_items
from buzz.cli.main import buzz
from buzz.config.config import Config
from buzz.sources.records.items import item_record, read_item
from buzz.stories.verdicts import judge
from buzz.text.analyzer import Analyzer

NOW = 1_772_413_200
SOURCES = """
- {name: r-a, url: "https://www.reddit.com/r/a/.rss", channel: community}
- {name: r-b, kind: reddit, url: "https://www.reddit.com/r/b"}
- {name: hn, kind: hackernews}
- {name: hn-best, url: "https://hnrss.org/best", channel: community}
- {name: hub-a, url: "https://rsshub.corp.io/weibo", channel: community}
- {name: hub-b, url: "https://rsshub.corp.io/douban", channel: community}
- {name: named, url: "https://feeds.feedburner.com/x", publisher: The Guardian}
"""
CONFIG = Config({"sources.yaml": SOURCES})
ANALYZER = Analyzer(CONFIG)


def record(source, url=None, **fields):
    channel = known.channel if (known := CONFIG.source(source)) else "media"
    return {
        "source": source,
        "url": url,
        "channel": channel,
        "title": "Night ferry approved",
        "produced_at": NOW,
    } | fields


def entries(*records):
    return ANALYZER.analyze_all([read_item(one, CONFIG, NOW) for one in records])


def outlets(*records):
    return len({entry.outlet for entry in entries(*records)})


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (record("a", "https://www.bbc.com/news/1"), record("b", "https://www.bbc.co.uk/sport/2")),
        (record("a", "https://post.example/1"), record("b", "https://travel.post.example/2")),
        (record("a", "https://www.google.com/url?url=https://npr.org/1"), record("b", "https://npr.org/2")),
        (record("a", "https://www.theguardian.com/1"), record("named")),
        (record("a", "https://www.reuters.com/1"), record("b", "https://msn.com/1", publisher="Reuters")),
        (record("wsj.com", "https://www.wsj.com/1"), record("wsj.com")),
        (record("r-a", "https://npr.org/1"), record("r-b", "https://bbc.com/1", rank=1)),
        (record("hn", "https://npr.org/1"), record("hn-best")),
        (record("reddit/a", channel="community"), record("reddit/b", channel="community")),
    ],
)
def test_one_outlet(one, other):
    assert outlets(one, other) == 1


@pytest.mark.parametrize(
    "host",
    [
        *("news.google.com", "feedproxy.google.com", "medium.com", "mp.weixin.qq.com"),
        *("{}.substack.com", "{}.blogspot.com", "{}.wordpress.com", "{}.co.uk"),
        *("127.0.0.1:8000", "localhost", "[::1]", "203.0.113.5", "example.com", "news.example.org", "[bad"),
    ],
)
def test_sources_that_only_share_a_host_are_two(host):
    assert outlets(*(record(name, f"http://{host.format(name)}/1") for name in "ab")) == 2


def test_communities_and_hot_lists_are_not_what_they_link_to():
    link = "https://npr.org/1"
    lists = [record(name, link, rank=1) for name in ("hot-a", "hot-b")]
    assert outlets(record("npr", link), record("hn", link), record("hub-a", link), record("hub-b", link), *lists) == 6


def test_an_article_without_a_link_is_by_the_publisher_of_the_others_in_its_file(tmp_path):
    path = tmp_path / "items.jsonl"
    path.write_text("\n".join(json.dumps(record("top", url)) for url in (None, "https://post.example/1")))
    items = list(read_items([path], CONFIG, NOW, pytest.fail))
    assert [entry.outlet for entry in ANALYZER.analyze_all(items)] == ["post.example"] * 2


def test_four_publishers_in_one_feed_are_four_voices(tmp_path):
    names = {"BBC News": "bbc.co.uk", "The New York Times": "nytimes.com", "NPR": "npr.org", "Gull Post": "example.com"}
    rows = "".join(
        f"<item><title>Ferry news from {name}</title><link>https://news.google.com/rss/articles/{n}</link>"
        f'<source url="https://www.{site}">{name}</source></item>'
        for n, (name, site) in enumerate(names.items())
    )
    path = tmp_path / "feed.xml"
    path.write_text(f'<rss version="2.0"><channel><title>Google News</title>{rows}</channel></rss>')
    records = list(map(json.loads, CliRunner().invoke(buzz, ["parse", str(path)]).stdout.splitlines()))
    assert [one["publisher"] for one in records] == list(names)
    assert [entry.voice for entry in entries(*records)] == ["bbc", "nytimes", "npr.org", "gullpost"]


@pytest.mark.parametrize("stated", ["Post", {"name": "Post"}, ["a"], 7, "x" * 500, " "])
@pytest.mark.parametrize("channel", ["media", "own"])
def test_whatever_a_producer_put_under_publisher_is_kept(stated, channel):
    item = read_item(record("a", publisher=stated, channel=channel), CONFIG, NOW)
    assert item_record(item)["publisher"] == stated
    assert ANALYZER.analyze(item).outlet == ("post" if (stated, channel) == ("Post", "media") else "a")


def judged(found):
    copies = [structs.replace(entry, repost_of=found[0].id, at=NOW + 60) for entry in found[1:]]
    verdict, evidence = judge([found[0], *copies], {"media": 1, "community": 1}, CONFIG)
    return verdict, evidence["voices"], evidence["sources"], evidence["copies"]


def test_one_article_in_three_section_feeds_is_one_voice():
    assert judged(entries(*(record(name, "https://post.example/1", author="Ann") for name in "abc"))) == (
        "thin",
        1,
        1,
        1,
    )


def test_a_reprint_is_spread_but_no_further_voice():
    assert judged(entries(*(record(name, f"https://{name}.example/1") for name in "abc"))) == ("pr", 1, 3, 3)

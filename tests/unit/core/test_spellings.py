"""One table of spellings, through every door that reads a date or a number."""

from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pytest

from buzz.config.config import Config
from buzz.config.sources import Source
from buzz.dates.numbers import amount
from buzz.events.listings.when import typed_day
from buzz.events.sources.listing_table import read_rows
from buzz.models.times import day_of, from_iso
from buzz.queries.periods import read_span
from buzz.sources.kind import Reply
from buzz.sources.reading import read_reply
from buzz.sources.registry import open_kind
from buzz.sources.uploads.exports import HEADERS, Export
from buzz.sources.uploads.tables import read_table
from tests.support.events import event_of, events_of

CONFIG = Config({"buzz.yaml": "timezone: Asia/Shanghai"})
ZONE = ZoneInfo("Asia/Shanghai")
NOW = from_iso("2027-03-23T04:00:00Z")
IN_PROSE = [
    *("2027-03-23", "2027/3/23", "2027.03.23", "2027年3月23日", "二〇二七年三月二十三日", "２０２７年３月２３號"),
    *("2027년 3월 23일", "23 März 2027", "23. MÄRZ 2027", "23 mars 2027", "23 de marzo de 2027", "23 марта 2027"),
    *("23 maart 2027", "March 23rd, 2027", "Tue, 23 Mar 2027", "23-Mar-27", "2027 Mar 23"),
]
DAYS = [*IN_PROSE, "23/03/2027", "3/23/27", "23.03.2027", "20270323", "27年3月23日", "46469", "today", "今天"]
CLOCKS = ["9:30", "9:30 AM", "9.30 Uhr", "09h30", "上午九点半", "9時30分", "01:30 UTC", "09:30:00 +0800"]
TIMES = [*(f"23 März 2027 {clock}" for clock in CLOCKS), "Tue Mar 23 09:30:00 CST 2027", "1805765400", "150分钟前"]
CASES = [(text, "2027-03-23") for text in DAYS] + [(text, "2027-03-23T09:30:00+08:00") for text in TIMES]


def seconds(expected):
    return from_iso(expected if "T" in expected else f"{expected}T00:00:00+08:00")


def uploaded(date="2027-03-23", likes=""):
    (row,) = read_table(f'date,content,likes\n"{date}",slow,"{likes}"\n'.encode(), "a.csv", {}, HEADERS)
    return Export(CONFIG, NOW, "tickets", ZONE).read(row).item


def polled(text):
    feed = f"<rss><channel><item><title>Slow</title><pubDate>{text}</pubDate></item></channel></rss>"
    kind = open_kind(Source(name="s", kind="feed", url="https://site.example/", timezone=ZONE.key), CONFIG, NOW)
    (found,) = read_reply(kind, Reply(feed.encode(), kind.source.url, {}), CONFIG).found
    return from_iso(found.record["produced_at"])


def listed(start="2027-03-23", attendance=""):
    (row,) = read_rows(f'title,city,start,attendance\n灯会,上海,"{start}","{attendance}"\n'.encode(), "a.csv", {}, None)
    return events_of(row.values, now=NOW)[0]


@pytest.mark.parametrize(("text", "expected"), CASES)
def test_every_door_reads_every_spelling(text, expected):
    assert uploaded(text).produced_at == seconds(expected)
    assert listed(text).start == expected
    assert polled(text) == seconds(expected)
    assert read_span(SimpleNamespace(now=NOW, config=CONFIG), since=text).start == seconds(expected)


@pytest.mark.parametrize("text", DAYS)
def test_a_typed_day(text):
    assert str(typed_day(text, day_of(NOW, ZONE))) == "2027-03-23"


@pytest.mark.parametrize("text", IN_PROSE)
def test_a_notice(text):
    assert event_of(text=f"The fair will be held on {text} in Shanghai.").start == "2027-03-23"


def test_a_word_that_is_a_month_elsewhere_is_no_date_in_prose():
    assert event_of(text="5 out of 6 bands play 2 sets, as on Mars 3.").start is None


@pytest.mark.parametrize("text", ["19:30 West Hall", "19:30 start", "19:30-22:00", "7:30 pm CST"])
def test_what_only_looks_like_another_zone_leaves_a_listing_local(text):
    assert listed(f"2027.3.23 {text}").start == "2027-03-23T19:30:00+08:00"


@pytest.mark.parametrize(
    "text", ["120000", "120,000", "120 000", "12万", "12萬+", "十二万", "约12万人", "120k", "1.2E+05", "0.12 million"]
)
def test_every_door_reads_every_number(text):
    assert uploaded(likes=text).heat == listed(attendance=text).attendance == amount(text) == 120_000

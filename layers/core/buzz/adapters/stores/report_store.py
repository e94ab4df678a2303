"""The published reports and aggregates, in any copy of the bucket."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import Any

import msgspec

from buzz.adapters.aws.bucket import ReadableBucket
from buzz.adapters.stores.damage import Damaged, read_versioned, unpacking
from buzz.briefing.aggregates import WordDay
from buzz.briefing.records import Report

LATEST_KEY = "reports/latest.json"
DASHBOARD_KEY = "dashboard.html"
WORKING_FILES = "work/report/"  # they only save time
OWN = "own/"  # before the key of a report or of aggregates: the same for the user's own data

_WORD_DAY = msgspec.json.Decoder(WordDay)


def daily_key(day: date) -> str:
    return f"reports/daily/{day}.json"


def aggregates_key(day: date) -> str:
    return f"aggregates/{day}.jsonl"


def read_stored_report(bucket: ReadableBucket, day: date | None = None, half: str = "") -> dict[str, Any] | None:
    """A day's report, or the latest. `half` is `OWN`, or empty for the news."""
    key = half + (daily_key(day) if day else LATEST_KEY)
    body = bucket.get(key)
    return None if body is None else read_versioned(key, body, dict[str, Any])


def read_daily(bucket: ReadableBucket, day: date) -> Report | None:
    """A day's report on the news, for a reader that can do without one that is missing or damaged."""
    with suppress(Damaged):
        if body := bucket.get(key := daily_key(day)):
            return read_versioned(key, body, Report)
    return None


def reported_days(bucket: ReadableBucket) -> list[date]:
    """The days that have aggregates, oldest first."""
    names = (key.removeprefix("aggregates/") for key in bucket.keys("aggregates/"))
    return [date.fromisoformat(name[:10]) for name in names if name[10:] == ".jsonl"]


def read_aggregates(bucket: ReadableBucket, day: date, half: str = "") -> Iterator[WordDay]:
    with unpacking(key := half + aggregates_key(day)):
        yield from map(_WORD_DAY.decode, (bucket.get(key) or b"").splitlines())


def read_word_day(bucket: ReadableBucket, day: date, term: str, half: str = "") -> WordDay | None:
    """One term's line, found without decoding the others."""
    body = bucket.get(key := half + aggregates_key(day)) or b""
    place = body.find(b',"term":' + msgspec.json.encode(term) + b",")
    if body and not body.endswith(b"}\n"):
        raise Damaged(key)
    if place < 0:
        return None
    with unpacking(key):
        return _WORD_DAY.decode(body[body.rfind(b"\n", 0, place) + 1 : body.index(b"\n", place)])

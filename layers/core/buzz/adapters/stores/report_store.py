"""The published reports and aggregates, in any copy of the bucket."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date

import msgspec

from buzz.adapters.aws.bucket import ReadableBucket, S3Bucket
from buzz.adapters.stores.codec import decode_json
from buzz.adapters.stores.damage import Damaged, unpacking
from buzz.adapters.stores.old_formats import Document, own_sources, report_halves
from buzz.briefing.aggregates import WordDay
from buzz.briefing.records import Report

LATEST_KEY = "reports/latest.json"
DASHBOARD_KEY = "dashboard.html"
WEEKLY = "reports/brands/"
WORKING_FILES = "work/report/"  # they only save time
OWN = "own/"  # before the key of a report or of aggregates: the same for the user's own data

_WORD_DAY = msgspec.json.Decoder(WordDay)


def daily_key(day: date) -> str:
    return f"reports/daily/{day}.json"


def aggregates_key(day: date) -> str:
    return f"aggregates/{day}.jsonl"


def read_stored_report(bucket: ReadableBucket, day: date | None = None, half: str = "") -> Document | None:
    """A day's report, or the latest. `half` is `OWN`, or empty for the news."""
    key = half + (daily_key(day) if day else LATEST_KEY)
    body = bucket.get(key)
    return None if body is None else decode_json(key, body, Document)


def read_halves(bucket: ReadableBucket, day: date | None, with_own: bool) -> tuple[Document, Document | None] | None:
    """The reports on the news and on own data."""
    if not (stored := read_stored_report(bucket, day)):
        return None
    news, own = report_halves(stored)
    return news, (own or read_stored_report(bucket, day, OWN)) if with_own else None


def read_daily(bucket: ReadableBucket, day: date) -> Report | None:
    """A day's report on the news, for a reader that can do without one that is missing or damaged."""
    with suppress(Damaged):
        if body := bucket.get(key := daily_key(day)):
            return decode_json(key, body, Report)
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


def part_day(bucket: S3Bucket, day: date) -> set[str]:
    """Moves the own data of an old day's general files to `own/`, and returns its sources. It is safe to do again."""
    report = read_stored_report(bucket, day)
    if not (report and (sources := own_sources(report))):
        return set()
    lines, encode = list(read_aggregates(bucket, day)), msgspec.json.Encoder().encode_lines
    # A line names at most 63 sources an hour, so one that names none may be of any.
    if private := [line for line in lines if not (line.sources and sources.isdisjoint(line.sources))]:
        bucket.put(OWN + aggregates_key(day), encode(private))
        bucket.put(
            aggregates_key(day), encode([one for one in lines if one.sources and sources.isdisjoint(one.sources)])
        )
    for key in list(bucket.keys(WEEKLY)):
        body = bucket.get(key) or b""
        if any(msgspec.json.encode(source) in body for source in sources):
            bucket.put(OWN + key, body)
            bucket.delete([key])
    news, own = report_halves(report)
    bucket.put(OWN + daily_key(day), msgspec.json.encode(own))
    bucket.put(daily_key(day), msgspec.json.encode(news))  # last, since it is what marks the day as done
    return sources

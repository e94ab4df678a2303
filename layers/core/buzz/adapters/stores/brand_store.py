"""The weekly brand reports in the bucket, and the days' tallies from which they are added up."""

import zlib
from collections.abc import Iterable, Iterator
from datetime import date
from typing import Any, NamedTuple

import msgspec

from buzz.adapters.aws.bucket import S3Bucket
from buzz.adapters.stores.codec import pack_cached, unpack_cached
from buzz.adapters.stores.damage import skipping_damage, unpacking
from buzz.adapters.stores.report_store import OWN, WEEKLY, WORKING_FILES
from buzz.brands.records import BrandReport
from buzz.brands.tally import Tallies
from buzz.models.audience import EVERYTHING, PUBLIC, Audience

FORMAT = 4
_SLOTS = 21  # more than the days of two weeks. They are used in turn, so nothing needs deleting


class BrandSources(NamedTuple):
    tags: tuple[str, ...]
    audience: Audience

    @property
    def suffix(self) -> str:
        """Tells their files apart."""
        own = ["*"] if self.audience.own is None else [f"own {name}" for name in self.audience.own]
        names = sorted([*(tag.casefold() for tag in self.tags), *own])
        return f"-{zlib.crc32(repr(names).encode()):08x}" if names else ""


class DayTally(msgspec.Struct):
    begun_at: int
    generation: int  # at which it was begun
    until: int  # how far into the day it has come
    groups: Tallies = {}


class ReportedWeek(msgspec.Struct):
    start: str
    end: str
    before_start: str
    tags: tuple[str, ...]
    brands: tuple[Any, ...] = ()


class StoredDayTallies:
    """One of another format or day, or counted by other rules, counts as absent."""

    def __init__(self, bucket: S3Bucket, sources: BrandSources, rules: str) -> None:
        self._bucket, self._suffix, self._rules = bucket, sources.suffix, rules

    def load(self, day: date) -> DayTally | None:
        return unpack_cached(self._key(day), self._bucket.get(self._key(day)), DayTally, self._header(day))

    def save(self, day: date, tally: DayTally) -> None:
        self._bucket.put(self._key(day), pack_cached(self._header(day), tally))

    def _key(self, day: date) -> str:
        return f"{WORKING_FILES}brands-{day.toordinal() % _SLOTS:02}{self._suffix}"

    def _header(self, day: date) -> str:
        return f"{FORMAT} {self._rules} {day}"


def write_weekly_report(bucket: S3Bucket, last_day: date, report: BrandReport, audience: Audience) -> str:
    """Returns its key."""
    half, suffix = "" if audience == PUBLIC else OWN, BrandSources(tuple(report.tags), audience).suffix
    key = f"{half}{WEEKLY}{last_day}{suffix}.json"
    put_report(bucket, key, report)
    return key


def put_report(bucket: S3Bucket, key: str, report: BrandReport) -> None:
    bucket.put(key, msgspec.json.format(msgspec.json.encode(report), indent=1))


def reported_weeks(bucket: S3Bucket) -> Iterator[tuple[str, ReportedWeek]]:
    """Each weekly report's key, and what it covers."""
    for key in [*bucket.keys(WEEKLY), *bucket.keys(OWN + WEEKLY)]:
        with skipping_damage(), unpacking(key):
            yield key, msgspec.json.decode(bucket.get(key) or b"", type=ReportedWeek)


def audience_of(key: str, week: ReportedWeek, audiences: Iterable[Audience]) -> Audience:
    """Which of them a report was written for. A private one that is for none of them is the owner's."""
    if not key.startswith(OWN):
        return PUBLIC
    named = (one for one in audiences if one != PUBLIC and key.endswith(f"{BrandSources(week.tags, one).suffix}.json"))
    return next(named, EVERYTHING)

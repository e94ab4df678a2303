"""One word's curve over any span, from the daily aggregates."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta
from itertools import chain, repeat

from msgspec import Struct

from buzz.briefing.aggregates import WordDay, day_hours
from buzz.config.config import Config
from buzz.models.times import HOUR, day_of, iso

HOURLY_UP_TO_DAYS = 3


class DayPoint(Struct):
    date: date
    count: int | None  # None where buzz has no data for the day, which is not the same as 0
    peak_score: float | None
    sources: list[str]
    hourly: list[int]


class HourPoint(Struct):
    hour: str
    count: int | None


class WordHistory(Struct):
    word: str
    term: str
    total_count: int
    days: list[DayPoint]
    hours: list[HourPoint]  # only for a short span


def word_history(
    word: str,
    term: str,
    span: tuple[int, int],
    reported: Sequence[date],
    read: Callable[[date], WordDay | None],
    config: Config,
) -> WordHistory:
    """`reported` are the days that have aggregates, and `read` gives the word's line of one."""
    start, end = span
    first = max(day_of(start, config.zone), min(reported, default=date.max))
    last = min(day_of(end - 1, config.zone), max(reported, default=date.min))
    days, known = [], set(reported)
    for day in (first + timedelta(number) for number in range((last - first).days + 1)):
        line = read(day) if day in known else None
        word = line.word if line else word
        counts = chain(line.hourly if line else (), repeat(0))
        hourly = [
            count * (start - HOUR < hour < end) for hour, count in zip(day_hours(day, config), counts, strict=False)
        ]
        peak, sources = (line.peak_score, line.sources) if line and any(hourly) else (None, [])
        days.append(DayPoint(day, sum(hourly) if day in known else None, peak, sources, hourly))
    hours = list(_hours(days, start, end, config)) if len(days) <= HOURLY_UP_TO_DAYS else []
    return WordHistory(word, term, sum(day.count or 0 for day in days), days, hours)


def _hours(days: Sequence[DayPoint], start: int, end: int, config: Config) -> Iterator[HourPoint]:
    for day in days:
        for hour, count in zip(day_hours(day.date, config), day.hourly, strict=True):
            if start - HOUR < hour < end:
                yield HourPoint(iso(hour), None if day.count is None else count)

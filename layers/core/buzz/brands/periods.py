"""The period that a brand report covers, and the one before."""

from datetime import date, timedelta, tzinfo
from typing import NamedTuple

from buzz.models.times import day_of, day_start, days_between


class Periods(NamedTuple):
    before_start: int
    start: int
    end: int

    def days(self, zone: tzinfo) -> list[date]:
        return days_between(day_of(self.start, zone), day_of(self.end - 1, zone))


def with_period_before(start: int, end: int, zone: tzinfo) -> Periods:
    """As long again. Whole days are set against whole days, also across a change of the clocks."""
    first, after = day_of(start, zone), day_of(end, zone)
    before_start = max(2 * start - end, 0)
    if before_start and (day_start(first, zone), day_start(after, zone)) == (start, end):
        before_start = day_start(first - (after - first), zone)
    return Periods(before_start, start, end)


def week_before(day: date, zone: tzinfo) -> Periods:
    """The seven days that end as `day` begins."""
    return with_period_before(day_start(day - timedelta(7), zone), day_start(day, zone), zone)

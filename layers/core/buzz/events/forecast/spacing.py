"""What the spacing of a history's dates says: that its rows are not days, or that it leaves weekdays out."""

from collections import Counter
from collections.abc import Collection
from datetime import date
from itertools import groupby, pairwise

_PERIODS = {
    "weekly": (7,),
    "fortnightly": (14,),
    "monthly": range(28, 32),
    "quarterly": range(89, 93),
    "yearly": (365, 366),
}
_PERIOD_OF = {step: name for name, steps in _PERIODS.items() for step in steps}
# Steps of one period in a row. Scattered days seldom make a short run by chance, and never a long one.
_SHORT_RUN, _LONG_RUN = 3, 6
_WIDE_STEP, _MANY_STEPS = 5, 20
_LATEST_ROWS = 21
_RARE = 0.25  # of the commonest weekday's rows


def totals_in(days: Collection[int]) -> tuple[str, date] | None:
    """The period of rows that are not daily, and the first of them. They may be only a part of the history."""
    ordered = sorted(days)
    steps = [day - before for before, day in pairwise(ordered)]
    periods, start = [_PERIOD_OF.get(step) for step in steps], 0
    for period, run in groupby(periods):
        length = len(list(run))
        if period and length >= _SHORT_RUN:
            at_an_end = start == 0 or start + length == len(steps)
            if at_an_end or length >= _LONG_RUN or 2 * periods.count(period) > len(steps):
                return period, date.fromordinal(ordered[start])
        start += length
    if len(steps) >= _MANY_STEPS and min(steps) >= _WIDE_STEP:
        return f"{sorted(steps)[len(steps) // 2]}-day", date.fromordinal(ordered[0])
    return None


def weekday(day: int) -> int:
    """Of an ordinal. Monday is 0."""
    return (day - 1) % 7


def absent_weekdays(days: Collection[int]) -> set[int]:
    """Those that have had no row of late, or only ever a stray one, such as a make-up working day."""
    ordered = sorted(days)
    rows, latest = Counter(map(weekday, ordered)), set(map(weekday, ordered[-_LATEST_ROWS:]))
    fortnight = Counter(weekday(day) for day in ordered if day > ordered[-1] - 14)
    return {n for n in range(7) if n not in latest or (rows[n] < _RARE * max(rows.values()) and fortnight[n] < 2)}

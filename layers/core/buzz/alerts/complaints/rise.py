"""Whether there are more complaints than chance explains: a negative binomial test against the usual day."""

import math
from collections.abc import Collection
from statistics import fmean, median
from typing import NamedTuple

from buzz.alerts.complaints.tally import DAYS, Tally

WINDOWS = (1, 2, 3, 6, 12, 24, 48)  # clock hours, the present one included
# However steady the days were, a day's rate is taken to vary by a quarter, and that of a few hours by a third.
_DAY_VARIATION, _HOUR_VARIATION = 1 / 16, 1 / 9  # squared
_PRIOR_COMPLAINTS = 0.5  # a few days without any prove little
_OUTLIER = 3  # standard deviations, at which an earlier spike is cut so that it does not become usual
_BUSY_DAY = 5  # items; where that is usual, a day without any is a gap in the data
_EVEN_SHARE, _EVEN_ITEMS = 0.2, 48  # of the daily rhythm, what is spread over all hours
# A launch or a prompt to rate brings more of everything. So their share must have doubled, within these bounds.
_LEAST_SHARE, _AMPLE_SHARE = 0.1, 0.4
_ORDINARY = 1.0  # a score that one day in three has


class Usual(NamedTuple):
    days: int  # that were seen
    per_day: float
    variation: float  # of a day's rate, as its squared coefficient, beyond what chance gives
    share: float  # of all items
    items: float  # a day


class Rise(NamedTuple):
    score: float
    hours: int
    expected: float
    variation: float


def usual_of(tally: Tally, running: Collection[int]) -> Usual:
    """From the whole days that ended a day ago or more. `running` has those on which anything was collected."""
    ages = [age for age in range(2, DAYS) if tally.day - age > tally.first_day and tally.day - age in running]
    if ages and median(tally.days.items[age] for age in ages) >= _BUSY_DAY:
        ages = [age for age in ages if tally.days.items[age]]
    if not ages:
        return Usual(0, 0, 0, 0, 0)
    counts = [tally.days.complaints[age] for age in ages]
    middle = median(counts)
    spread = max(1.48 * median(abs(count - middle) for count in counts), math.sqrt(middle + 1))
    cut = [min(count, middle + _OUTLIER * spread) for count in counts]
    total = sum(cut) + _PRIOR_COMPLAINTS
    mean = total / len(cut)
    excess = max(fmean((count - mean) ** 2 for count in cut) - mean, 0) / mean**2
    calm = [age for age, count, kept in zip(ages, counts, cut, strict=True) if count == kept]
    share = sum(tally.days.complaints[age] for age in calm) / (sum(tally.days.items[age] for age in calm) + _BUSY_DAY)
    # The mean is itself uncertain, the more so the fewer complaints and days it rests on.
    variation = max(excess, _DAY_VARIATION) * (1 + 1 / len(ages)) + 1 / total
    return Usual(len(ages), mean, variation, share, median(tally.days.items[age] for age in ages))


def strongest_rise(tally: Tally, usual: Usual, least: int, longest: int = WINDOWS[-1]) -> Rise:
    """The window of up to `longest` hours whose complaints, `least` or more, are the most unlikely."""
    total = sum(tally.rhythm)
    even = (_EVEN_SHARE * total + _EVEN_ITEMS) / 24
    rises = []
    for hours in (hours for hours in WINDOWS if hours <= max(longest, 1)):
        part = sum(tally.rhythm[(tally.hour - age) % 24] + even for age in range(hours)) / (total + 24 * even)
        expected = usual.per_day * max(part, hours / 24 / 2)
        variation = usual.variation + (_HOUR_VARIATION - _DAY_VARIATION if hours < 12 else 0)
        count, items = sum(tally.hours.complaints[:hours]), sum(tally.hours.items[:hours])
        stands_out = count >= max(least, items * min(max(2 * usual.share, _LEAST_SHARE), _AMPLE_SHARE))
        rises.append(Rise(unlikeliness(count, expected, variation) if stands_out else 0, hours, expected, variation))
    return max(rises)


def is_back_to_normal(tally: Tally, usual: Usual) -> bool:
    """For a whole day. Silence proves nothing, so the day must have had half its usual items."""
    count, items = sum(tally.hours.complaints[:24]), sum(tally.hours.items[:24])
    is_heard = items >= max(usual.items / 2, 1)
    return is_heard and unlikeliness(count, usual.per_day, usual.variation) < _ORDINARY


def unlikeliness(count: int, expected: float, variation: float) -> float:
    """-ln of the chance of so many or more, where the rate itself varies. The tail is bounded by a geometric series.

    >>> [round(unlikeliness(count, 5, 0.1), 1) for count in (5, 10, 20)]
    [0.0, 2.7, 9.3]
    >>> round(unlikeliness(1200, 1000, 0.1), 1)
    1.0
    """
    if count <= expected:
        return 0.0
    shape = 1 / variation
    odds = expected / (expected + shape)
    chance = math.lgamma(count + shape) - math.lgamma(shape) - math.lgamma(count + 1)
    chance += shape * math.log1p(-odds) + count * math.log(odds)
    return max(math.log1p(-odds * max((count + shape) / (count + 1), 1)) - chance, 0.0)

"""Which themes are new, growing or gone in a week, beyond what chance would do."""

from collections.abc import Sequence
from datetime import date, timedelta, tzinfo
from math import exp, lgamma, log
from statistics import median_low
from typing import NamedTuple

from buzz.models.times import day_of, from_iso
from buzz.reviews.records import Change, Review, WeekSummary
from buzz.reviews.summary import by_theme, grouped, mean_stars, quotes_on

WEEKS_BEFORE = 4
FALSE_ALARMS = 0.05  # the chance that a calm week names a rise, shared among its themes; and as much for a fall
_LEAST = 3  # reviews
_GROWN, _SHRUNK = 2, 4  # times
_STRAY = 1  # a theme with no more reviews than this in the weeks before is new
_COMMONEST, _QUOTES = 5, 2


class _Tally(NamedTuple):
    held: int  # the reviews that have the theme
    reviews: int
    weeks: int


def week_summary(source: str, reviews: Sequence[Review], last: date, zone: tzinfo) -> WeekSummary:
    """Of one source's reviews, newest first. A week without any may be one that was not collected, and is left out."""
    weeks = grouped(reviews, lambda review: (last - day_of(from_iso(review.produced_at), zone)).days // 7)
    this, earlier = weeks[0], [weeks[back] for back in range(1, WEEKS_BEFORE + 1) if weeks[back]]
    before = [review for week in earlier for review in week]
    now, themes = by_theme(this), by_theme([*this, *before])
    changes = [
        change
        for theme in (themes if this and earlier else ())
        if (change := _change(theme, now.get(theme, []), this, earlier, FALSE_ALARMS / len(themes)))
    ]
    return WeekSummary(
        source=source,
        first=last - timedelta(6),
        last=last,
        items=len(this),
        stars=mean_stars(this),
        weeks_before=len(earlier),
        items_before=round(len(before) / max(len(earlier), 1), 1),
        stars_before=mean_stars(before),
        changes=changes,
        commonest={theme: len(held) for theme, held in list(now.items())[:_COMMONEST]},
    )


def _change(
    theme: str, held: list[Review], this: list[Review], earlier: list[list[Review]], bar: float
) -> Change | None:
    counts = [sum(theme in review.themes for review in week) for week in earlier]
    now, last = _Tally(len(held), len(this), 1), _Tally(counts[0], len(earlier[0]), 1)
    usual = _Tally(sum(counts), sum(map(len, earlier)), len(earlier))
    # A change is told in the week in which it happens, and not again while the old weeks are still counted.
    if now.held > last.held and _exceeds(now, usual, _GROWN, bar):
        against, quotes = usual, quotes_on(theme, held, _QUOTES)
    else:
        steady = usual._replace(held=median_low(counts) * usual.weeks)  # without an earlier spike
        bases = [last, steady] if last.held > now.held and last.held >= median_low(counts) / 2 else []
        if not (fallen := [base for base in bases if _exceeds(base, now, _SHRUNK, bar)]):
            return None
        against, quotes = fallen[0], []
    return Change(
        theme=theme,
        change="gone" if not quotes else "new" if usual.held <= _STRAY else "growing",
        items=now.held,
        before=round(against.held / against.weeks, 1),
        stars=mean_stars(held),
        quotes=quotes,
    )


def _exceeds(more: _Tally, less: _Tally, times: int, bar: float) -> bool:
    """Both a week and as a share of the reviews: a launch brings more of everything, and one spike dwarfs the rest."""
    return (more.held >= _LEAST and more.held * less.weeks >= times * less.held * more.weeks) and all(
        _chance(more.held, more.held + less.held, ours / (ours + theirs)) < bar
        for ours, theirs in ((more.weeks, less.weeks), (more.reviews, less.reviews))
    )


def _chance(least: int, of: int, each: float) -> float:
    """The upper tail of the binomial law. The report function has no scipy."""
    return sum(
        exp(lgamma(of + 1) - lgamma(n + 1) - lgamma(of - n + 1) + n * log(each) + (of - n) * log(1 - each))
        for n in range(least, of + 1)
    )

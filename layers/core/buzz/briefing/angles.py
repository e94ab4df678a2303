"""A story's turns: its new facts, each with a real headline from the hour in which it was first reported."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import mul
from statistics import fmean
from typing import NamedTuple

from buzz.briefing.coverage import SOON, WEIGHTS, StoryCoverage
from buzz.briefing.quotes import headline_of, link_of
from buzz.briefing.records import Angle
from buzz.briefing.tallies import Tally
from buzz.models.entry import Entry
from buzz.models.times import HOUR, iso
from buzz.stories.headlines import STATEMENT, best_first, last_resort, merits, statement_worth
from buzz.stories.promotion import reads_as_promotion
from buzz.text.headline_forms import looks_ahead

PREVIEW_WORTH = 0.5
MAX_FACTS = 40
FIRST_REPORT = 0.5  # of a fact's chance: an earlier item with less only led up to it
LEAST_NEW = 0.2  # the chance that a fact adds to a timeline; low, as a lost turn costs more than a repeated one
CONFIRMED, UNLIKE = 3, 0.2  # a fact with this many outlets, and less like every turn than this, is one however small
SAME = 0.6  # a fact that is this like a turn repeats it, however long after
_ITS_OWN = "new word", "closest earlier", "angle outlets", "story outlets", "outlets earlier"
TURN_MEASURES = "1", "chance", "outlets", "said", *_ITS_OWN, "alike", "alike nearby", "nearby", "first"


class Turn(NamedTuple):
    shown: Entry
    at: int
    chance: float
    reports: Sequence[Entry]


def by_news(entries: Sequence[Entry], coverage: StoryCoverage) -> list[Entry]:
    """Those that best state the biggest new fact come first."""
    merit = merits(entries)

    def worth(entry: Entry) -> float:
        form = PREVIEW_WORTH if looks_ahead(entry.headline) else 1
        return round(merit[entry.id] * coverage.chance(entry) * form, 9)

    return sorted(entries, key=lambda entry: (last_resort(entry), -worth(entry), entry.order))


def turns_of(ranked: Sequence[Entry], coverage: StoryCoverage, most: int) -> list[Turn]:
    """The biggest and the latest, in time order. `ranked` is as `by_news` gives it."""
    turns: list[Turn] = []
    for fact in facts_in(ranked, coverage):
        values = dict(zip(TURN_MEASURES, turn_measures(fact, turns, coverage), strict=True))
        chance = 1 / (1 + math.exp(-sum(WEIGHTS["turn"][name] * value for name, value in values.items())))
        confirmed = values["outlets"] >= math.log1p(CONFIRMED) and values["alike"] < UNLIKE
        if confirmed or (chance >= LEAST_NEW and values["alike"] < SAME):
            turns.append(fact)
    if len(turns) > most:
        turns = [*turns[: most - 1], max(turns[most - 1 :], key=lambda turn: turn.at)]
    return sorted(turns, key=lambda turn: (turn.at, turn.shown.angle))


def facts_in(ranked: Sequence[Entry], coverage: StoryCoverage) -> Iterator[Turn]:
    """The lead's fact, then the others by their chance. No two are of one angle."""
    taken: set[str] = set()
    seeds = (ranked[0], *filter(_states, sorted(ranked[1:], key=coverage.chance, reverse=True)))
    fresh = (seed for seed in seeds if seed.angle not in taken)
    for seed in islice(fresh, MAX_FACTS):
        chance = coverage.chance(seed)
        reports = coverage.reports_like(seed)
        plain = [
            one
            for one in reports
            if one is seed
            or (one.angle not in taken and _states(one) and coverage.chance(one) >= FIRST_REPORT * chance)
        ]
        first_hour = {entry.id for entry in plain if entry.at <= plain[0].at + HOUR}
        best = by_news(reports, coverage) if len(first_hour) > 1 else plain
        shown = next(entry for entry in best if entry.id in first_hour)
        taken |= {seed.angle, shown.angle}
        yield Turn(shown, plain[0].at, chance, reports)


def turn_measures(fact: Turn, turns: Sequence[Turn], coverage: StoryCoverage) -> tuple[float, ...]:
    """Other words in the same hours mostly tell the same fact."""
    told = {entry.id for turn in turns for entry in turn.reports}
    said = {term for name in told for term in coverage.titles[name]}
    alike = coverage.centroid_cosines(fact.reports, [turn.reports for turn in turns])
    nearby = [math.exp(-abs(fact.at - turn.at) / SOON) for turn in turns]
    return (
        1,
        math.log(fact.chance + 0.001),
        math.log1p(len({entry.outlet for entry in fact.reports if entry.id not in told})),
        fmean([term in said for entry in fact.reports for term in coverage.titles[entry.id]] or [1]),
        *(coverage.measure(fact.shown, name) for name in _ITS_OWN),
        *(max(values, default=0) for values in (alike, map(mul, alike, nearby), nearby)),
        not turns,
    )


def angle_record(angle: Tally, story: str, turn: Turn | None) -> Angle:
    """An angle that is no turn is named by the best headline of its first hour."""
    at = turn.at if turn else angle.entries[0].at
    shown = turn.shown if turn else best_first([entry for entry in angle.read if entry.at <= at + HOUR])[0]
    return Angle(
        angle=angle.id,
        story=story,
        headline=headline_of(shown),
        message_id=shown.id,
        url=link_of(shown.url),
        at=iso(at),
        sources=list(angle.first_at),
        items=angle.items,
        outlets=sorted(angle.outlets),
        turn=turn is not None,
        weight=round(turn.chance, 2) if turn else 0,
    )


def _states(entry: Entry) -> bool:
    is_plain = statement_worth(entry.headline) >= STATEMENT and not looks_ahead(entry.headline)
    return is_plain and not reads_as_promotion(entry)

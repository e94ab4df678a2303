"""Fits the models behind alerts: which headline states a fact that matters, and which fact is one that was told."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from buzz.alerts.facts import RELATED, REPEAT_MEASURES, Fact, repeat_measures
from buzz.alerts.told import REMEMBERED
from buzz.alerts.turns.candidates import Candidates
from buzz.alerts.turns.measures import MEASURES
from buzz.ledger.fold import Fold
from buzz.models.arrival import Arrival
from buzz.models.times import DAY, HOUR
from buzz.stages.backtest import tick_after
from buzz.stories.arrays import Floats
from buzz.stories.grouper import Grouper
from buzz.stories.store import MemoryStoryLedger
from buzz.stories.window import SPAN
from evaluation.logistic import fit_graded, fit_logistic
from evaluation.score_turns import NOTABLE, SETTLING
from evaluation.spans import Span, third_source_at

TURN_C, REPEAT_C = 0.01, 1
# A turn that is measured many times counts for more than one that is measured once, but far from in proportion.
REPEATS_POWER = 0.4
TIMELY = 2 * HOUR  # after its third source, a turn is no longer what the model should learn to find
# Many users have only a few feeds, so the spans are also read through some of their sources.
SMALL_SETUPS, SMALL_SOURCES = 2, 4


class Example(NamedTuple):
    """A candidate at one tick."""

    at: int
    measures: Floats
    fact: Fact
    turn: int | None
    grade: int
    story: int
    timely: bool


def examples_of(span: Span, arrivals: Sequence[Arrival]) -> list[list[Example]]:
    """Of the whole stream, and then of each small setup. None of them depends on any fitted weight."""
    chance = random.Random(span.name)
    in_turns = Counter(span.items[name].source for name in span.turn)
    busiest = [source for source, _ in in_turns.most_common(3 * SMALL_SOURCES)]
    setups = [chance.sample(busiest, SMALL_SOURCES) for _ in range(SMALL_SETUPS) if len(busiest) > SMALL_SOURCES]
    parts = [arrivals, *([one for one in arrivals if one.entry.source in sources] for sources in setups)]
    return [list(_examples(span, part)) for part in parts]


def fit(spans: Sequence[list[list[Example]]]) -> dict[str, dict[str, float]]:
    turn = _fit_turn([examples for setups in spans for examples in setups])
    return {"turn": turn, "repeat": _fit_repeat([setups[0] for setups in spans], turn)}


def _examples(span: Span, arrivals: Sequence[Arrival]) -> Iterator[Example]:
    ledger, config, sources = MemoryStoryLedger(), span.config, {arrival.entry.source for arrival in arrivals}
    grouper = Grouper(ledger, config)
    due = [
        third_source_at(item for item in map(span.items.__getitem__, turn.items) if item.source in sources)
        for turn in span.turns
    ]
    needed = (arrival for arrival in arrivals if arrival.entry.at > span.start - SPAN - DAY // 2)
    for generation, (now, arrived) in enumerate(
        groupby(needed, lambda one: tick_after(max(one.seen_at, span.start))), 1
    ):
        new = list(arrived)
        Fold(ledger, grouper.assign_angles, generation, now, config).add(new)
        if now < span.start + SETTLING:
            continue
        grouper.window.move(now)
        grouper.window.screen()
        ids = sorted(one.entry.order for one in new if one.entry.id in grouper.window.docs)
        candidates = Candidates([grouper.window.docs[name] for _, name in ids], grouper, {}, now)
        for place, doc in enumerate(candidates.docs):
            if doc.entry.id in span.items and candidates.is_confirmed(place, config.settings.bursts.min_voices):
                turn = span.turn.get(doc.entry.id)
                grade = 0 if turn is None else span.turns[turn].grade
                timely = turn is None or now <= (due[turn] or now) + TIMELY
                fact = candidates.fact(place)
                yield Example(now, candidates.measures[place], fact, turn, grade, span.story[doc.entry.id], timely)


def _fit_turn(setups: Sequence[list[Example]]) -> dict[str, float]:
    rows, importance = [], []
    for examples in setups:
        timely = [one for one in examples if one.timely]
        times = Counter((one.turn, one.story) for one in timely)
        rows += timely
        importance += [times[one.turn, one.story] ** -REPEATS_POWER for one in timely]
    measures, grades = np.array([one.measures for one in rows]), np.array([one.grade for one in rows])
    return fit_graded(MEASURES, measures, grades, np.array(importance), c=TURN_C)


def _fit_repeat(spans: Sequence[list[Example]], turn: dict[str, float]) -> dict[str, float]:
    """On each notable turn as it would be told, beside what could be told after it in its story or in its words.

    A repeat is the same turn again, or mere talk of its story.
    """
    weights = np.array([turn[name] for name in MEASURES])
    rows, labels, importance = [], [], []
    for examples in spans:
        likely = [one for one in examples if one.measures @ weights + turn["notable"] > 0]
        told = {one.turn: one for one in reversed(likely) if one.grade >= NOTABLE}
        for first in told.values():
            later = [
                one
                for one in likely
                if 0 <= one.at - first.at < REMEMBERED
                and one is not first
                and (one.turn == first.turn or one.timely)
                and one.fact.cosine(first.fact) > RELATED
            ]
            times = Counter(one.turn for one in later)
            for one in later:
                rows.append(repeat_measures(one.fact, first.fact, one.at - first.at)[1:])
                labels.append(one.turn == first.turn or (one.grade < NOTABLE and one.story == first.story))
                importance.append(times[one.turn] ** -0.5)
    fitted, intercept = fit_logistic(np.array(rows), np.array(labels), np.array(importance), REPEAT_C)
    return dict(zip(REPEAT_MEASURES, (intercept, *fitted), strict=True))

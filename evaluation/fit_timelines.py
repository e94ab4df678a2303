"""Fits the models that find a story's turns in a daily report."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from buzz.briefing.angles import TURN_MEASURES, Turn, by_news, facts_in, turn_measures
from buzz.briefing.coverage import MEASURES, WEIGHTS, StoryCoverage
from buzz.briefing.tallies import Tally, by_story
from buzz.briefing.timelines import angle_hours
from buzz.models.entry import Entry
from buzz.models.times import DAY, HOUR, day_span
from buzz.stages.backtest import Backtest
from evaluation.logistic import fit_graded, fit_logistic
from evaluation.score_turns import due_times
from evaluation.spans import Span

STORIES = 40  # of each day, the widest
STALE = 8 * HOUR  # after its third source, a fact is no news
FACT_C, TURN_C = 0.02, 0.3


class Example(NamedTuple):
    """One story on one day."""

    entries: Sequence[Entry]  # with those of the day before
    turns: dict[str, int | None]  # of the day's entries
    grades: dict[str, int]


def examples_of(span: Span) -> Iterator[Example]:
    """In the stories that the shipped weights give."""
    backtest, due = Backtest(span.config), due_times(span)
    list(backtest.run(span.fed))
    for day in span.days:
        start, end = day_span(day, span.config.zone)
        hours = (angle_hours(backtest.ledger.entries(hour), span.config) for hour in range(start - DAY, end, HOUR))
        lives = by_story(chain.from_iterable(hours), backtest.ledger.stories())
        days = (Tally(story, [part for part in life.parts if part.hour >= start]) for story, life in lives.items())
        for story in sorted(days, key=lambda one: (-len(one.outlets), one.id))[:STORIES]:
            entries = lives[story.id].read
            turns = {one.id: span.turn.get(one.id) for one in entries if one.at >= start and one.id in span.items}
            grades = {
                entry.id: span.turns[turn].grade
                for entry in entries
                if (turn := turns.get(entry.id)) is not None and entry.at <= due.get(turn, entry.at) + STALE
            }
            if turns:
                yield Example(entries, turns, grades)


def fit(spans: Sequence[list[Example]]) -> dict[str, dict[str, float]]:
    stories = [(one, StoryCoverage(one.entries)) for examples in spans for one in examples]
    rows = [
        (measures, one.grades.get(entry.id, 0), len(one.turns) ** -0.5)
        for one, coverage in stories
        for entry, measures in zip(one.entries, coverage.measures, strict=True)
        if entry.id in one.turns
    ]
    fact = fit_graded(MEASURES, *map(np.array, zip(*rows, strict=True)), c=FACT_C)
    with patch.dict(WEIGHTS, fact=fact):
        inputs, labels = zip(*(row for story in stories for row in _choices(*story)), strict=True)
    weights, intercept = fit_logistic(np.array(inputs), np.array(labels), np.ones(len(labels)), TURN_C)
    return {"fact": fact, "turn": dict(zip(TURN_MEASURES, (intercept, *weights), strict=True))}


def _choices(story: Example, coverage: StoryCoverage) -> Iterator[tuple[Sequence[float], bool]]:
    """Each fact beside the turns that the labels would have kept before it."""
    kept: dict[int, Turn] = {}
    for fact in facts_in(by_news([entry for entry in story.entries if entry.id in story.turns], coverage), coverage):
        if fact.shown.id in story.turns:
            turn = story.turns[fact.shown.id]
            yield turn_measures(fact, list(kept.values()), coverage)[1:], turn is not None and turn not in kept
            if turn is not None:
                kept.setdefault(turn, fact)

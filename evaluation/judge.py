"""Runs buzz over spans and scores it, each span with weights that were fitted without it."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from datetime import date
from pathlib import Path
from statistics import fmean
from typing import NamedTuple
from unittest.mock import patch

from buzz.alerts import weights as alert_weights
from buzz.briefing import coverage, outlook
from buzz.briefing.records import Report
from buzz.ledger.history import entries_between
from buzz.stages.arrivals import Preparer
from buzz.stages.backtest import Backtest
from buzz.stages.backtest_reports import run_with_reports
from buzz.stories import merging
from buzz.stories.subjects import subject_of
from evaluation import fit_outlook, fit_stories, fit_timelines, fit_turns, score_stories, score_turns
from evaluation.score_turns import Scores
from evaluation.spans import Span

_MODELS = alert_weights, merging, coverage  # the owners of `Weights`, in its order


class Weights(NamedTuple):
    alerts: dict[str, dict[str, float]]
    stories: dict[str, float]
    timelines: dict[str, dict[str, float]]


class Material(NamedTuple):
    """What the fits need of one span."""

    turns: list[list[fit_turns.Example]]
    stories: fit_stories.Examples
    timelines: list[fit_timelines.Example]


class Result(NamedTuple):
    scores: Scores
    lines: list[str]  # one for each alert, major turn and fault


def shipped() -> Weights:
    return Weights(*(module.WEIGHTS for module in _MODELS))


def ship(weights: Weights) -> None:
    for module, fitted in zip(_MODELS, weights, strict=True):
        Path(str(module.__file__)).with_name("weights.json").write_text(json.dumps(fitted, indent=2) + "\n")


def ship_outlook(spans: Sequence[Span], weights: Weights) -> None:
    """Fitted on the reports that `weights` give, once for each stream that the spans name."""
    streams = list({span.stream: span for span in spans}.values())
    with ProcessPoolExecutor() as pool:
        fitted = fit_outlook.fit(list(pool.map(_outcomes_of, streams, [weights] * len(streams))))
    Path(outlook.__file__).with_suffix(".json").write_text(json.dumps(fitted, indent=2) + "\n")


def fit(materials: Sequence[Material]) -> Weights:
    return Weights(
        fit_turns.fit([one.turns for one in materials]),
        fit_stories.fit([one.stories for one in materials]),
        fit_timelines.fit([one.timelines for one in materials]),
    )


def materials_of(spans: Sequence[Span]) -> list[Material]:
    with ProcessPoolExecutor() as pool:
        return list(pool.map(_material_of, spans))


def held_out(materials: Sequence[Material]) -> list[Weights]:
    """For each span, the weights that the others give."""
    return [fit([*materials[:place], *materials[place + 1 :]]) for place in range(len(materials))]


def judge(spans: Sequence[Span], weights: Sequence[Weights]) -> list[Result]:
    with ProcessPoolExecutor() as pool:
        return list(pool.map(_judged, spans, weights))


def pooled(results: Iterable[Result]) -> dict[str, float | None]:
    cases: Scores = defaultdict(list)
    for result in results:
        for name, values in result.scores.items():
            cases[name] += values
    return {name: round(fmean(values), 3) if values else None for name, values in cases.items()}


def _material_of(span: Span) -> Material:
    arrivals = Preparer(span.config, archived=False).prepare_all(span.fed)
    stories = fit_stories.examples_of(span, arrivals)  # first, as it leaves the entries as they are
    return Material(fit_turns.examples_of(span, arrivals), stories, list(fit_timelines.examples_of(span)))


@contextmanager
def _in_use(weights: Weights) -> Iterator[None]:
    with ExitStack() as stack:
        for module, fitted in zip(_MODELS, weights, strict=True):
            stack.enter_context(patch.dict(module.WEIGHTS, fitted))
        yield


def _outcomes_of(span: Span, weights: Weights) -> list[outlook.Outcome]:
    with _in_use(weights):
        return fit_outlook.outcomes_of(span)


def _judged(span: Span, weights: Weights) -> Result:
    backtest, lines = Backtest(span.config), list[str]()
    reports: dict[date, Report] = {}
    with _in_use(weights):
        alerts = run_with_reports(backtest, span.fed, span.config, reports.__setitem__)
    members, story_of = defaultdict(list), backtest.ledger.stories().story_of
    for entry in entries_between(backtest.ledger, span.fed[0].produced_at - 1, span.end):
        members[story_of(entry.angle)].append(entry)
    found = {entry.id: story for story, entries in members.items() for entry in entries}
    categories = {story: subject_of(entries, span.config).category for story, entries in members.items()}
    scores = score_turns.score_alerts(span, alerts, lines.append)
    scores |= score_stories.score_grouping(span, found, categories, lines.append)
    scores |= score_turns.score_reports(span, reports, lines.append)
    return Result(scores | score_stories.score_choice(span, reports, lines.append), lines)

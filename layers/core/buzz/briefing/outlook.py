"""The chance that a story is listed again a day later: a logistic model on its record, corrected on the user's stream.

`evaluation/fit_outlook.py` fits the weights. The measures look back from the report's end, at any hour.
"""

import json
import math
from collections.abc import Callable, Iterable, Sequence
from datetime import date, timedelta
from importlib.resources import files
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from buzz.briefing.curves import STEP_HOURS, hourly_activity, steps
from buzz.briefing.records import Report, Stage, Story
from buzz.models.times import DAY, HOUR, from_iso

WEIGHTS: dict[str, float] = json.loads(files("buzz.briefing").joinpath("outlook.json").read_bytes())
MEASURES = ("items", "latest_items", "recent_items", "age", "contest")
LIKELY, UNLIKELY = 0.5, 0.25
CORRECTING_DAYS = 14
_PRIOR = 10.0  # the L2 penalty on a correction; some fifty stories count as much as the shipped weights
_OLD = 7 * DAY
_SUREST = 0.98


class Outcome(NamedTuple):
    measures: list[float]
    listed_again: bool


class Correction(NamedTuple):
    """Platt scaling of the model's log odds."""

    intercept: float = 0.0
    slope: float = 1.0


class TrackRecord:
    """How the stored daily reports of the last weeks turned out."""

    def __init__(self, read_daily: Callable[[date], Report | None]) -> None:
        self._read_daily = read_daily
        self._corrections: dict[date, Correction] = {}

    def correction(self, day: date) -> Correction:
        """From the days before `day`."""
        if day not in self._corrections:
            days = (day - timedelta(back) for back in range(CORRECTING_DAYS, 0, -1))
            self._corrections = {day: _fit_correction(outcomes(filter(None, map(self._read_daily, days))))}
        return self._corrections[day]

    def outdate(self, day: date) -> None:
        """The day's report is about to be written."""
        self._corrections = {later: kept for later, kept in self._corrections.items() if later <= day}


def add_outlooks(report: Report, correction: Correction) -> None:
    """Also brings each stage into line. A story keeps no outlook where its curve cannot be trusted yet."""
    if report.summary.warming_up:
        return
    for story in (*report.real_stories(), *report.elsewhere):
        if not (story.backlog or story.own_items):
            odds = correction.intercept + correction.slope * _log_odds(_measures(story, report))
            story.outlook = round(min(max(1 / (1 + math.exp(-odds)), 1 - _SUREST), _SUREST), 2)
            story.stage = _stage(story.stage, story.outlook)


def outcomes(reports: Iterable[Report]) -> list[Outcome]:
    """Of the stories that had an outlook, in daily reports in time order. A short or empty day is no test."""
    found = []
    for report, following in pairwise(reports):
        if report.window.end == following.window.start and _is_whole_day(following) and following.stories:
            again = {name for story in following.stories for name in (story.story, *story.merged)}
            found += [
                Outcome(_measures(story, report), not again.isdisjoint((story.story, *story.merged)))
                for story in report.stories
                if story.outlook is not None
            ]
    return found


def _is_whole_day(report: Report) -> bool:
    return from_iso(report.window.end) - from_iso(report.window.start) >= DAY - HOUR  # the clocks may have changed


def _measures(story: Story, report: Report) -> list[float]:
    """In the order of `MEASURES`."""
    end = from_iso(report.window.end)
    hours = DAY // HOUR + (from_iso(report.window.curve_start) + len(story.curve) * HOUR > end)  # one is under way
    curve, traffic = story.curve[-hours:], report.summary.curve[-hours:]
    others = [max(total - own, 0) for total, own in zip(traffic, curve, strict=True)]
    recent = steps(curve, hourly_activity(others), 2 * STEP_HOURS)[-1]
    first = next((place for place, items in enumerate(curve) if items), 0)
    age = max(end - from_iso(story.began), 0) if story.began else (len(curve) - first) * HOUR
    counts = sum(curve), story.latest_items, recent, min(age, _OLD) / DAY
    return [*map(math.log1p, counts), story.category in ("sports", "games")]


def _log_odds(measures: Sequence[float]) -> float:
    return WEIGHTS["intercept"] + sum(WEIGHTS[name] * value for name, value in zip(MEASURES, measures, strict=True))


def _fit_correction(past: Sequence[Outcome]) -> Correction:
    if not past:
        return Correction()
    inputs = np.array([(1, _log_odds(one.measures)) for one in past])
    labels = np.array([one.listed_again for one in past])
    # Newton's method with Böhning's bound in place of the Hessian, so that no step overshoots.
    bound = inputs.T @ inputs / 4 + _PRIOR * np.eye(2)
    fitted = prior = np.array(Correction())
    for _ in range(50):
        errors = labels - 1 / (1 + np.exp(-inputs @ fitted))
        fitted = fitted + np.linalg.solve(bound, inputs.T @ errors - _PRIOR * (fitted - prior))
    return Correction(*fitted.tolist())


def _stage(by_curve: Stage, outlook: float) -> Stage:
    """What is likely to stay is not fading. What is not is as big as it will get, even while it rises."""
    if outlook >= LIKELY:
        return "peaking" if by_curve == "fading" else by_curve
    if outlook < UNLIKELY:
        return "peaking" if by_curve == "emerging" else "fading"
    return by_curve

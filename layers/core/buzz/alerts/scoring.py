"""Scores alerts against the events that a user says should have been told."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from statistics import mean, median

from buzz.models.alert import Alert
from buzz.models.item import Item
from buzz.models.times import DAY, MINUTE
from buzz.text.normalise import normalise

EARLY = 90 * MINUTE
_PRODUCED = attrgetter("produced_at")


@dataclass(frozen=True)
class Label:
    name: str
    onset: int
    matches: Callable[[str], bool]  # of a normalised headline
    due: int | None = None  # when a third source carried it


@dataclass(frozen=True)
class Outcome:
    name: str
    lag_minutes: int | None  # None if missed
    alerts: int
    early: bool


def due_time(label: Label, items: Sequence[Item]) -> int:
    """As labelled, else when a third source carried it within a day, else its onset. `items` are sorted by time."""
    if label.due is not None:
        return label.due
    sources = set()
    first_day = items[
        bisect_left(items, label.onset, key=_PRODUCED) : bisect_right(items, label.onset + DAY, key=_PRODUCED)
    ]
    for item in first_day:
        if item.source not in sources and label.matches(normalise(item.title or item.content[:200])):
            sources.add(item.source)
            if len(sources) == 3:
                return item.produced_at
    return label.onset


def outcomes(labels: Sequence[Label], dues: Sequence[int], alerts: Sequence[Alert]) -> list[Outcome]:
    """An event is caught by an alert whose headline matches, from its onset until a day after it was due.

    An update can catch it, as a result follows its previews, but is never a repeat.
    """
    told = [(alert, normalise(alert.headline)) for alert in alerts]
    found = []
    for label, due in zip(labels, dues, strict=True):
        hits = [alert for alert, headline in told if label.onset <= alert.at <= due + DAY and label.matches(headline)]
        lags = [alert.at - due for place, alert in enumerate(hits) if not place or alert.kind == "new"]
        lag = round(lags[0] / MINUTE) if lags else None
        found.append(Outcome(label.name, lag, len(lags), early=bool(lags) and lags[0] <= EARLY))
    return found


def label_scores(found: Sequence[Outcome]) -> dict[str, float | None]:
    lags = [outcome.lag_minutes for outcome in found if outcome.lag_minutes is not None]
    return {
        "early": round(mean(outcome.early for outcome in found), 3),
        "caught": round(len(lags) / len(found), 3),
        "lag_min": round(median(lags)) if lags else None,
        "repeats": round(sum(outcome.alerts for outcome in found) / len(lags), 2) if lags else None,
    }

"""What readers get on labelled days must not get worse. Raise a floor when a change raises its score."""

import pytest

from evaluation import judge
from evaluation.spans import spans_in
from tests.support.cli import SHARED

pytestmark = [pytest.mark.shared, pytest.mark.xdist_group("floors")]

# Pooled over each language's spans, each scored by weights fitted without it. Each lies a little under its score.
LANGUAGES = "zh", "en"
FLOORS = {
    "major": (0.83, 0.81),
    "in_time": (0.73, 0.63),
    "notable": (0.39, 0.28),
    "worth": (0.6, 0.7),
    "urgent": (0.55, 0.55),
    "grouping": (0.76, 0.79),
    "precision": (0.83, 0.87),
    "whole": (0.74, 0.84),
    "category": (0.73, 0.81),
    "listed": (0.67, 0.84),
    "current": (0.74, 0.94),
    "timed": (1, 1),
    "age": (0.6, 0.64),
    "distinct": (0.84, 0.96),
    "top_ten": (0.65, 0.78),
}
MOST_AGAIN = 0.09, 0.07


@pytest.fixture(scope="module")
def spans():
    return spans_in(SHARED / "data")


@pytest.fixture(scope="module")
def materials(spans):
    return judge.materials_of(spans)


def test_the_fit_gives_the_shipped_weights(materials):
    assert judge.fit(materials) == judge.shipped()


def test_signals_keep_their_scores(spans, materials):
    results = judge.judge(spans, judge.held_out(materials))
    for place, language in enumerate(LANGUAGES):
        scores = judge.pooled(result for span, result in zip(spans, results, strict=True) if span.language == language)
        assert {name: scores[name] for name, floors in FLOORS.items() if scores[name] < floors[place]} == {}
        assert scores["again"] <= MOST_AGAIN[place]

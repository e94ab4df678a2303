"""A fact, as the centroid of the items that report it, and the chance that two facts are one."""

import math
from array import array
from collections.abc import Sequence

import numpy as np

from buzz.alerts.weights import WEIGHTS
from buzz.models.times import HOUR
from buzz.stories.arrays import distinct, sums
from buzz.stories.features import Doc
from buzz.stories.index import Index, numbers_of

MAX_FEATURES = 48
MAX_ITEMS = 60
FADE = 8 * HOUR
REPEAT_MEASURES = "1", "cosine", "freshness", "new word"
RELATED = 0.1  # the cosine below which two facts are not compared
_WEIGHT_BITS = 8

Fact = dict[int, float]  # a unit vector. Features go by a hash, so a stored fact holds nobody's words


def fact_of(docs: Sequence[Doc], votes: Sequence[float], index: Index) -> bytes:
    """In its stored form. `docs` are oldest first, each with its say."""
    if not docs:
        return b""
    owner, cells = index.cells(numbers_of(docs[-MAX_ITEMS:]))
    features = index.features.take(cells)
    values = np.sqrt(index.weights.take(features)) * index.strengths.take(cells)
    values *= (np.array(votes[-MAX_ITEMS:]) / np.sqrt(np.maximum(sums(owner, values**2), 1))).take(owner)
    codes, places = distinct(index.codes.take(features) >> 20)
    totals = sums(places, values)
    steps = np.rint(totals * (2**_WEIGHT_BITS - 1) / totals.max()).astype(np.int64)
    kept = np.argsort(-steps, kind="stable")[:MAX_FEATURES]
    return array("I", (codes[kept] << _WEIGHT_BITS | steps[kept]).tolist()).tobytes()


def unpacked(stored: bytes) -> Fact:
    weights = {cell >> _WEIGHT_BITS: cell % 2**_WEIGHT_BITS for cell in array("I", stored)}
    length = math.hypot(*weights.values())
    return {code: weight / length for code, weight in weights.items()}


def cosine_of(one: Fact, other: Fact) -> float:
    return math.fsum([one[code] * other[code] for code in one.keys() & other.keys()])


def repeat_measures(fact: Fact, told: Fact, seconds_apart: int) -> tuple[float, ...]:
    """Within the hour, alike words mean one fact. A day later, or beside a weighty new word, they are its story's."""
    new_word = max((weight for code, weight in fact.items() if code not in told), default=0)
    return 1, cosine_of(fact, told), math.exp(-max(seconds_apart, 0) / FADE), new_word


def repeat_chance(fact: Fact, told: Fact, seconds_apart: int) -> float:
    if cosine_of(fact, told) <= RELATED:
        return 0
    weights, values = WEIGHTS["repeat"], repeat_measures(fact, told, seconds_apart)
    odds = sum(weights[name] * value for name, value in zip(REPEAT_MEASURES, values, strict=True))
    return 1 / (1 + math.exp(-odds))

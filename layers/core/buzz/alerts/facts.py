"""A fact, as the words of the items that report it, and the chance that two facts are one."""

import math
import zlib
from array import array
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from msgspec import Struct

from buzz.alerts.weights import WEIGHTS
from buzz.models.times import HOUR
from buzz.stories.arrays import distinct, sums
from buzz.stories.features import Doc
from buzz.stories.index import Index, numbers_of

MAX_FEATURES, MAX_WORDS, MAX_ITEMS = 48, 80, 60
FADE = 8 * HOUR
RELATED = 0.1  # the cosine below which two facts are not compared
REPEAT_MEASURES = "1", "cosine", "freshness", "new words"
_WEIGHT_BITS = 8


class Fact(Struct, frozen=True, array_like=True, dict=True):
    """It is stored, so it holds hashes and nobody's words."""

    centroid: bytes = b""  # of its items' TF-IDF vectors: the strongest features, each with its weight
    words: bytes = b""  # of its items' headlines
    new_words: bytes = b""  # those that several outlets have just brought to its subject

    @cached_property
    def vector(self) -> dict[int, float]:
        weights = {cell >> _WEIGHT_BITS: cell % 2**_WEIGHT_BITS for cell in array("I", self.centroid)}
        length = math.hypot(*weights.values())
        return {code: weight / length for code, weight in weights.items()}

    def unheard_in(self, told: "Fact") -> int:
        """How many of its new words the other's headlines lacked."""
        return len(set(array("H", self.new_words)).difference(array("H", told.words)))

    def cosine(self, other: "Fact") -> float:
        mine, theirs = self.vector, other.vector
        return math.fsum([mine[code] * theirs[code] for code in mine.keys() & theirs.keys()])


def fact_of(docs: Sequence[Doc], index: Index, votes: Sequence[float] = (), new_words: Iterable[str] = ()) -> Fact:
    """`docs` are oldest first. By default each has the same vote."""
    docs, votes = docs[-MAX_ITEMS:], (votes or [1] * len(docs))[-MAX_ITEMS:]
    if not any(doc.features for doc in docs):
        return Fact()
    owner, cells = index.cells(numbers_of(docs))
    features = index.features.take(cells)
    values = np.sqrt(index.weights.take(features)) * index.strengths.take(cells)
    values *= (np.array(votes) / np.sqrt(np.maximum(sums(owner, values**2, len(docs)), 1))).take(owner)
    codes, places = distinct(index.codes.take(features) >> 20)
    totals = sums(places, values)
    steps = np.rint(totals * (2**_WEIGHT_BITS - 1) / totals.max()).astype(np.int64)
    kept = np.argsort(-steps, kind="stable")[:MAX_FEATURES]
    closest = (doc for _, doc in sorted(zip(votes, docs, strict=True), key=lambda pair: -pair[0]))
    words = list(dict.fromkeys([word for doc in closest for word in doc.titled]))[:MAX_WORDS]
    return Fact(
        array("I", (codes[kept] << _WEIGHT_BITS | steps[kept]).tolist()).tobytes(), _hashed(words), _hashed(new_words)
    )


def repeat_measures(fact: Fact, told: Fact, seconds_apart: int) -> tuple[float, ...]:
    """Within the hour, alike words mean one fact. A day later, or beside new ones, they are only its story's words."""
    return 1, fact.cosine(told), math.exp(-max(seconds_apart, 0) / FADE), math.log1p(fact.unheard_in(told))


def repeat_chance(fact: Fact, told: Fact, seconds_apart: int) -> float:
    if fact.cosine(told) <= RELATED:
        return 0
    weights, values = WEIGHTS["repeat"], repeat_measures(fact, told, seconds_apart)
    odds = sum(weights[name] * value for name, value in zip(REPEAT_MEASURES, values, strict=True))
    return 1 / (1 + math.exp(-odds))


def _hashed(words: Iterable[str]) -> bytes:
    return array("H", [zlib.crc32(word.encode(errors="replace")) % 2**16 for word in words]).tobytes()

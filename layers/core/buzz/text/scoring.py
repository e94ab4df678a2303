"""Precision, recall and F1 against labels."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from math import comb


def keyword_score(items: Iterable[tuple[Iterable[str], Iterable[str]]]) -> dict[str, float]:
    """Over all items' found and labelled keywords together."""
    sets = [(set(found), set(labelled)) for found, labelled in items]
    hits = sum(len(found & labelled) for found, labelled in sets)
    return _score(hits, sum(len(found) for found, _ in sets), sum(len(labelled) for _, labelled in sets))


def grouping_score(items: Sequence[tuple[Hashable | None, Hashable]]) -> dict[str, float]:
    """Over the pairs of items that are found, or labelled, to belong together. None is found in no group."""
    placed = [item for item in items if item[0] is not None]
    return _score(_pairs(placed), _pairs(found for found, _ in placed), _pairs(labelled for _, labelled in items))


def _pairs(groups: Iterable[Hashable]) -> int:
    return sum(comb(size, 2) for size in Counter(groups).values())


def _score(hits: int, found: int, labelled: int) -> dict[str, float]:
    shares = {"precision": (hits, found), "recall": (hits, labelled), "f1": (2 * hits, found + labelled)}
    return {name: round(part / whole, 3) if whole else 0.0 for name, (part, whole) in shares.items()}

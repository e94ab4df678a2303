"""Finds the items that resemble an item: a cosine over words, each weighted by its rarity among the indexed items."""

import math
import re
from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Iterable
from operator import attrgetter

from buzz.models.entry import IN_TITLE, Entry

MAX_BODY_TERMS = 30
SEARCH_FEATURES = 12
SEARCH_DEPTH = 60
CANDIDATES = 16
_HAN = re.compile(r"[\u4e00-\u9fff]{2,}")
_ORDER = attrgetter("order")
# Whole numbers add up alike in any order, so results cannot depend on how a set is laid out.
_WEIGHTS = [round(10 * math.log(4000 / (count + 1) + 1) ** 2) for count in range(200_000)]


class Doc:
    __slots__ = ("entry", "features", "order", "postings")

    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self.order = entry.order
        self.features = frozenset(features_of(entry))
        self.postings: list[list[Doc]] = []


def features_of(entry: Entry) -> list[str]:
    title = [term for term, bits in zip(entry.terms, entry.places, strict=True) if bits & IN_TITLE]
    return title or list(entry.terms[:MAX_BODY_TERMS])


class Index:
    def __init__(self, docs: Iterable[Doc] = ()) -> None:
        self.postings: dict[str, list[Doc]] = {}
        for doc in docs:
            self.add(doc)

    def add(self, doc: Doc) -> None:
        doc.postings = [self.postings.setdefault(feature, []) for feature in sorted(doc.features)]
        for posting in doc.postings:
            if posting and posting[-1].order > doc.order:
                insort(posting, doc, key=_ORDER)
            else:
                posting.append(doc)

    def alike(self, doc: Doc) -> list[tuple[float, Doc]]:
        votes: Counter[Doc] = Counter()
        for posting in sorted(doc.postings, key=len)[:SEARCH_FEATURES]:
            end = bisect_left(posting, doc.order, key=_ORDER)
            votes.update(posting[max(end - SEARCH_DEPTH, 0) : end])
        return [(self.cosine(doc, other), other) for other, _ in votes.most_common(CANDIDATES)]

    def cosine(self, one: Doc, other: Doc) -> float:
        shared = sum(_WEIGHTS[len(self.postings[feature])] for feature in one.features & other.features)
        return shared / math.sqrt(_norm(one) * _norm(other))


def _norm(doc: Doc) -> int:
    return sum(map(_WEIGHTS.__getitem__, map(len, doc.postings)))

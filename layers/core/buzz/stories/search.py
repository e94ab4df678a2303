"""Finds the items that resemble new ones: a cosine over words and Chinese characters, weighted by IDF."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from buzz.stories.arrays import Floats, Ints, distinct, first_of_each, in_order, starts_of, sums
from buzz.stories.features import Doc
from buzz.stories.index import TIE_BITS, Index, numbers_of

MIN_COSINE = 0.12
MIN_VOTE = 0.096  # the share of an item's weight that another must hold to be compared in full
MAX_ALIKE = 24
# A search follows an item's rarest features until they have led to this many items.
SEARCH_BREADTH = 3000
# Searching for many at once saves numpy's overhead, until the table of their votes outgrows the processor's cache.
MAX_AT_ONCE, MAX_VOTES = 64, 200_000
_VOTE_BITS, _TIME_BITS = 12, 22

Alike = list[tuple[float, Doc]]  # with their cosine, best first


class Search:
    """For a run of indexed items, each of which sees all items but itself and those after it in the run."""

    def __init__(self, index: Index, run: Sequence[Doc]) -> None:
        self.index, self.run, self._version = index, run, index.version
        self._turns = np.where(index.times[: index.numbered] > 0, -1, len(run))
        self._turns[numbers_of(run)] = np.arange(len(run))
        self._found: dict[Doc, Alike] = {}

    def is_for(self, run: Sequence[Doc]) -> bool:
        return self._version == self.index.version and self.run == run

    def prepare(self, docs: Sequence[Doc]) -> None:
        """Look for these together, and forget what was found for others."""
        self._found = {doc: self._found[doc] for doc in docs if doc in self._found}
        wanted = [doc for doc in docs if doc not in self._found]
        step = min(MAX_VOTES // max(self.index.numbered, 1) + 1, MAX_AT_ONCE)
        for start in range(0, len(wanted), step):
            some = wanted[start : start + step]
            self._found.update(zip(some, self._search(numbers_of(some)), strict=True))

    def alike(self, doc: Doc) -> Alike:
        if doc not in self._found:
            self._found[doc] = self._search(numbers_of([doc]))[0]
        return self._found[doc]

    def _search(self, numbers: Ints) -> list[Alike]:
        index = self.index
        owner, cells = index.cells(numbers)
        features, strengths = index.features[cells].astype(np.intp), index.strengths[cells]
        pulls = index.weights[features] * strengths
        seeker, other = self._shortlist(numbers, owner, features, pulls)
        # Each seeker's pulls, in a table of just the features that any of them has.
        column, width = np.zeros(len(index.weights), np.intp), len(features) + 1
        column[features] = distinct(features)[1] + 1
        table = np.zeros(len(numbers) * width)
        table[owner * width + column[features]] = pulls
        pair, cells = index.cells(other)
        theirs, their_strengths = index.features.take(cells).astype(np.intp), index.strengths.take(cells).astype(float)
        starts = starts_of(pair, len(other))[:-1]
        shared = np.add.reduceat(
            table.take((seeker * width).take(pair) + column.take(theirs)) * their_strengths, starts
        )
        squares = np.add.reduceat(index.weights.take(theirs) * their_strengths**2, starts)
        cosine = shared / np.sqrt(squares * sums(owner, pulls * strengths)[seeker])
        close = (cosine >= MIN_COSINE).nonzero()[0]
        best = close[np.lexsort((index.ties[other[close]], -cosine[close], seeker[close]))]
        found = list(zip(cosine[best].tolist(), map(index.docs.__getitem__, other[best].tolist()), strict=True))
        return [found[start:end] for start, end in pairwise(starts_of(seeker[best], len(numbers)).tolist())]

    def _shortlist(self, numbers: Ints, owner: Ints, features: Ints, pulls: Floats) -> tuple[Ints, Ints]:
        """Pairs of a seeker's place and another item's number."""
        index, count = self.index, len(numbers)
        followed = self._followed(owner, index.holder_counts[features], count)
        owner, pulls = owner[followed], pulls[followed]
        holders, lengths = index.postings(features[followed])
        repeats, totals = np.array(lengths, np.intp), np.maximum(sums(owner, pulls, count), 1)
        votes = sums((owner * index.numbered).repeat(repeats) + holders, pulls.repeat(repeats), count * index.numbered)
        enough = (votes.reshape(count, -1) >= MIN_VOTE * totals[:, None]).ravel().nonzero()[0]
        seeker = enough // index.numbered
        other = enough - seeker * index.numbered
        seen = (self._turns[other] < self._turns[numbers][seeker]).nonzero()[0]
        seeker, other, votes = seeker[seen], other[seen], votes[enough[seen]]
        # By seeker, then the most votes, then the later: one number sorts much faster than three.
        bits = _TIME_BITS + TIE_BITS
        age = (index.ties[numbers][seeker] - index.ties[other]) + 2 ** (bits - 1)
        missing = ((1 - votes / totals[seeker]) * (2**_VOTE_BITS - 1)).astype(np.int64)
        order = (((seeker << _VOTE_BITS) + missing << bits) + (age & 2**bits - 1)).argsort()
        best = order[first_of_each(np.bincount(seeker), MAX_ALIKE)]
        return seeker[best], other[best]

    @staticmethod
    def _followed(owner: Ints, holders: Ints, count: int) -> Ints:
        """The places of each seeker's rarest features."""
        rarest = in_order((owner << 32) + holders)[1]
        reached = np.append(0, holders[rarest].cumsum())
        first = starts_of(owner, count)[owner]
        return rarest.compress((reached[1:] - reached[first] <= SEARCH_BREADTH) | (first == np.arange(len(owner))))

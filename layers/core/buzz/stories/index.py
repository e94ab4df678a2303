"""Which items hold each feature, and how rare it is among them.

Every weight is a whole number, so sums are exact and no result depends on the order in which items were added.
"""

import zlib
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice

import numpy as np

from buzz.stories.arrays import Floats, Ints, ranges
from buzz.stories.features import Doc, feature_code

# A settled item counts this many times towards a word's commonness, so that a burst does not cheapen its own words.
SETTLED = 8
TIE_BITS = 22


def numbers_of(docs: Sequence[Doc]) -> Ints:
    return np.array([doc.number for doc in docs], np.intp)


class Index:
    """A *cell* is one feature of one item. Removed items keep their numbers and cells until the index is made again."""

    def __init__(self) -> None:
        self.version = 0  # changes with what it holds
        self._reset()

    def _reset(self) -> None:
        self.docs: dict[int, Doc] = {}
        self.numbered = 0
        self._ids: dict[str, int] = defaultdict(count(1).__next__)  # 0 is any unknown feature
        self._postings = [array("i")]
        self._weights: Floats | None = None
        # By item.
        self.times = np.zeros(0, np.int64)  # 0 once removed
        self.ties = np.zeros(0, np.int64)  # by time, and then by chance
        self.sides = np.zeros(0, np.int64)
        self.categories = np.zeros(0, np.int64)  # 0 for none
        self.posts = np.zeros(0, bool)  # somebody's own words: no outlet's headline, and no place on a hot list
        self._shares = np.zeros(0, np.int64)
        self._starts = np.zeros(1, np.intp)
        # By cell.
        self.features = np.zeros(0, np.int32)
        self.strengths = np.zeros(0, np.int8)
        self.named = np.zeros(0, bool)
        # By feature.
        self.codes = np.zeros(1, np.int64)
        self.holder_counts = np.zeros(1, np.int64)
        self._commonness = np.zeros(1, np.int64)

    @property
    def size(self) -> int:
        return len(self.docs)

    def add(self, docs: Sequence[Doc]) -> None:
        if not docs:
            return
        if self.numbered > 2 * self.size + 1000:
            docs = [*self.docs.values(), *docs]
            self._reset()
        new, known = slice(self.numbered, self.numbered + len(docs)), len(self._ids)
        rows = [list(map(self._ids.__getitem__, doc.features)) for doc in docs]
        fresh = list(islice(reversed(self._ids), len(self._ids) - known))
        postings = self._postings
        postings += [array("i") for _ in fresh]
        for number, (doc, row) in enumerate(zip(docs, rows, strict=True), new.start):
            doc.number, self.docs[number] = number, doc
            for feature in row:
                postings[feature].append(number)
        self.numbered = new.stop
        ends = self._starts[new.start] + np.array(list(map(len, rows))).cumsum()
        cells = slice(self._starts[new.start], ends[-1])
        self._make_room(cells.stop)
        self._starts[new.start + 1 : new.stop + 1] = ends
        self.features[cells] = array("i", chain.from_iterable(rows))
        self.strengths[cells] = bytearray(chain.from_iterable([doc.features.values() for doc in docs]))
        self.named[self._name_cells(docs)] = True
        self.codes[len(self._ids) : known : -1] = list(map(feature_code, fresh))
        self.times[new] = [doc.entry.at for doc in docs]
        self.ties[new] = [doc.entry.at << TIE_BITS | zlib.crc32(doc.entry.id.encode()) % 2**TIE_BITS for doc in docs]
        self.sides[new] = [doc.side for doc in docs]
        self.posts[new] = [doc.entry.channel != "media" and not doc.entry.rank for doc in docs]
        self.categories[new] = [zlib.crc32((doc.entry.category or "").encode()) for doc in docs]
        self._recount(np.arange(new.start, new.stop), np.array([SETTLED if doc.settled else 1 for doc in docs]))

    def remove(self, docs: Sequence[Doc]) -> None:
        if docs:
            numbers = numbers_of(docs)
            self.times[numbers] = 0
            self._recount(numbers, 0)
            for doc in docs:
                del self.docs[doc.number]

    def settle(self, docs: Iterable[Doc], settled: bool) -> None:
        if changed := [doc for doc in docs if doc.settled != settled]:
            for doc in changed:
                doc.settled = settled
            self._recount(numbers_of(changed), SETTLED if settled else 1)

    def cells(self, numbers: Ints) -> tuple[Ints, Ints]:
        """For each cell of some items: the item's place among them, and the cell."""
        return ranges(self._starts[numbers], self._starts[numbers + 1])

    def all_cells(self) -> tuple[Ints, Ints, Floats]:
        """For every cell, those of removed items too: its item's number, its feature and its strength."""
        starts = self._starts[: self.numbered + 1]
        owners = np.arange(self.numbered).repeat(np.diff(starts))
        return owners, self.features[: len(owners)].astype(np.intp), self.strengths[: len(owners)].astype(float)

    def postings(self, features: Ints) -> tuple[Ints, list[int]]:
        """The numbers of the items that hold each feature, end to end, and how many those are for each."""
        postings = list(map(self._postings.__getitem__, features.tolist()))
        return np.frombuffer(b"".join(postings), np.intc), list(map(len, postings))

    def holder_count(self, term: str) -> int:
        return int(self.holder_counts.item(self._ids.get(term, 0)))

    def holders(self, term: str) -> Ints:
        """The numbers of the items that hold a term. Removed ones may be among them."""
        return np.array(self._postings[self._ids.get(term, 0)], np.intp)

    def docs_with(self, term: str) -> Iterator[Doc]:
        return filter(None, map(self.docs.get, self._postings[self._ids.get(term, 0)]))

    def rarity(self, term: str) -> float:
        return float(self.weights[self._ids.get(term, 0)] ** 0.5)

    @property
    def weights(self) -> Floats:
        """Each feature's squared inverse document frequency."""
        if self._weights is None:
            holders = self._commonness[: len(self._ids) + 1] * self.size // max(int(self._shares.sum()), 1)
            by_holders = np.rint(10 * np.log1p(max(self.size, 100) / np.arange(2, holders.max() + 3)) ** 2)
            self._weights = by_holders.take(holders)
        return self._weights

    def _name_cells(self, docs: Sequence[Doc]) -> list[int]:
        return [
            self._starts.item(doc.number) + list(doc.features).index(entity.term)
            for doc in docs
            for entity in doc.entry.entities
            if entity.term in doc.features
        ]

    def _recount(self, numbers: Ints, shares: Ints | int) -> None:
        (owner, cells), old = self.cells(numbers), self._shares[numbers]
        features = self.features[cells].astype(np.intp)
        np.add.at(self._commonness, features, (shares - old)[owner])
        np.add.at(self.holder_counts, features, (np.sign(shares) - np.sign(old))[owner])
        self._shares[numbers] = shares
        self._weights = None
        self.version += 1

    def _make_room(self, cells: int) -> None:
        for names, needed in (
            (("times", "ties", "sides", "posts", "categories", "_shares", "_starts"), self.numbered + 1),
            (("features", "strengths", "named"), cells),
            (("codes", "holder_counts", "_commonness"), len(self._ids) + 1),
        ):
            for name in names:
                old = getattr(self, name)
                if len(old) < needed:
                    setattr(self, name, new := np.zeros(needed * 3 // 2, old.dtype))
                    new[: len(old)] = old

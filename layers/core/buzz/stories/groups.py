"""Groups of items as sparse vectors, which merge, and the pairs of them that are worth comparing."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from buzz.models.times import HOUR
from buzz.stories.arrays import Flags, Floats, Ints, distinct, ranges, strongest, sums
from buzz.stories.features import IS_PART, TITLE
from buzz.stories.index import Index
from buzz.stories.rarity import Rarity

# A group is compared with the few that weigh most in each of its strongest features.
LEADING_FEATURES, HUBS, PARTNERS = 8, 6, 8
LEAST_VOTE = 0.015
PART_WEIGHT = 0.6
BURST_POWER = 0.25
USUAL_PART = 0.9
SLOTS_PER_CELL = 8


class Features(NamedTuple):
    """Those of some items, in the order of their codes."""

    holders: Floats  # in the whole index
    is_word: Flags
    idf: Floats
    lift: Floats
    unusual: Floats

    @classmethod
    def of(cls, ids: Ints, index: Index, rarity: Rarity) -> tuple["Features", Ints]:
        """With the place of each given one among them."""
        places = np.zeros(len(index.codes), np.intp)
        places[ids] = 1
        used = (places > 0).nonzero()[0]
        codes, places[used] = distinct(index.codes[used])
        holders = sums(places[used], index.holder_counts[used].astype(float))
        shares = rarity.shares(codes, holders, index.size)
        lift = np.log(np.maximum((holders + 1) / (shares * index.size + 1), 1))
        # A name that is always in the news belongs to no one story, however many of its items one has taken in.
        unusual = 1 - USUAL_PART * np.exp(-lift)
        return cls(holders, (codes & IS_PART) == 0, -np.log(shares), lift, unusual), places.take(ids)


class Cells(NamedTuple):
    """One for each feature of each group, in that order."""

    feature: Ints
    weight: Floats  # summed over the group's items, each of length one
    items: Floats
    names: NDArray[Any]  # the items in which it is a name

    def take(self, places: Ints) -> "Cells":
        return Cells._make(column.take(places) for column in self)


class Totals(NamedTuple):
    """One for each group."""

    size: Floats
    hours: Floats
    square_hours: Floats
    words: Floats
    posts: Floats
    square: Floats  # of its vector's length
    names: Floats  # the part of that which is in names
    lift: Floats  # each feature's, times its part of that


class Groups:
    """A merge adds groups and leaves their parts unused, so what is known of the other groups still holds.

    No result depends on the order in which the index met its items.
    """

    def __init__(self, numbers: Ints, labels: Ints, index: Index, rarity: Rarity) -> None:
        """`labels` gives the group of each of the index's items, numbered from 0, the older first."""
        self.features, owner, cells = _cells_of(numbers, index, rarity)
        seconds, words = index.times[numbers] - index.times[numbers[0]], self.features.is_word.take(cells.feature)
        by_item = np.ones(len(seconds)), seconds / HOUR, (seconds / HOUR) ** 2, sums(owner, words), index.posts[numbers]
        totals = [sums(labels, values) for values in by_item]
        self.labels, self._first = labels, np.arange(len(totals[0]))
        self._side = np.zeros(len(self), np.int64)
        self._side[labels] = index.sides[numbers]
        names, category = distinct(index.categories[numbers])
        counts = np.bincount(labels * len(names) + category, minlength=len(self) * len(names))
        self.categories = counts.reshape(len(self), -1)[:, names > 0]  # each group's items in each
        owner = labels.take(owner)
        self._keys, self.cells, self.totals = self._summed(owner, 0, cells, totals)
        self._starts = self._keys.searchsorted(np.arange(len(self) + 1) * len(self.features.holders))
        # By a key's lowest bits, whether a cell may have it. Most keys that are looked for fail this quick test.
        self._taken = np.zeros(2 ** (SLOTS_PER_CELL * len(self._keys)).bit_length(), bool)
        self._taken[self._keys & len(self._taken) - 1] = True

    def __len__(self) -> int:
        return len(self._first)

    @property
    def sizes(self) -> Floats:
        return self.totals.size

    def by_size(self, one: Ints, other: Ints) -> tuple[Ints, Ints]:
        """The smaller of each pair, and the larger. Of equal ones the older counts as larger."""
        order = self.sizes * len(self) - self._first
        small = np.where(order[one] > order[other], other, one)
        return small, one + other - small

    def pairs(self, active: Flags) -> tuple[Ints, Ints]:
        """Before any merge: the pairs that are worth a look and have an active group. Some come twice."""
        count, (one, other, votes) = len(self), self._votes()
        kept = ((one != other) & (self._side[one] == self._side[other]) & (active[one] | active[other])).nonzero()[0]
        keys, places = distinct((one * count + other)[kept])
        votes = sums(places, votes[kept])
        enough = (votes > LEAST_VOTE).nonzero()[0]
        keys = keys[enough]
        return np.divmod(keys[strongest(keys // count, votes[enough], PARTNERS)], count)

    def shared_cells(self, small: Ints, large: Ints) -> tuple[Ints, Ints, Ints]:
        """For each feature that a pair shares: the pair's place, and the cell on each side."""
        pair, mine = ranges(self._starts[small], self._starts[small + 1])
        wanted = (large * len(self.features.holders)).take(pair) + self.cells.feature.take(mine)
        likely = self._taken.take(wanted & len(self._taken) - 1).nonzero()[0]
        wanted = wanted[likely]
        theirs = self._keys.searchsorted(wanted)
        found = (self._keys.take(theirs, mode="clip") == wanted).nonzero()[0]
        return pair[likely[found]], mine[likely[found]], theirs[found]

    def merge(self, movers: Ints, hosts: Ints) -> Ints:
        """Each mover joins its host, which does not move itself. Returns the number that each group has now."""
        count, now = len(self), np.arange(len(self))
        hosts, joined = distinct(hosts)
        parts, new = np.concatenate([hosts, movers]), np.concatenate([np.arange(len(hosts)), joined])
        now[parts] = count + new
        part, places = ranges(self._starts[parts], self._starts[parts + 1])
        keys, cells, totals = self._summed(
            new[part],
            count,
            self.cells.take(places),
            [sums(new, column[parts]) for column in self.totals[:5]],
        )
        ends = keys.searchsorted(np.arange(count + 1, count + len(hosts) + 1) * len(self.features.holders))
        self._starts = np.concatenate([self._starts, len(self._keys) + ends])
        self._keys = np.concatenate([self._keys, keys])
        self._taken[keys & len(self._taken) - 1] = True
        self.cells = Cells._make(map(np.concatenate, zip(self.cells, cells, strict=True)))
        self.totals = Totals(*map(np.concatenate, zip(self.totals, totals, strict=True)))
        self.categories = np.concatenate([self.categories, np.zeros_like(self.categories[hosts])])
        np.add.at(self.categories, count + new, self.categories[parts])
        self._first = np.concatenate([self._first, self._first[hosts]])
        self.labels = now[self.labels]
        return now

    def _votes(self) -> tuple[Ints, Ints, Floats]:
        """From each group, by way of each of its leading features, to the groups that weigh most in it."""
        cells, features = self.cells, len(self.features.holders)
        shared = (np.bincount(cells.feature) > 1).take(cells.feature).nonzero()[0]
        hubs = shared[strongest(cells.feature[shared], cells.weight[shared], HUBS)]
        leading = shared[strongest(self._keys[shared] // features, cells.weight[shared], LEADING_FEATURES)]
        starts = np.append(0, np.bincount(cells.feature[hubs], minlength=features).cumsum())
        link, hub = ranges(starts[cells.feature[leading]], starts[cells.feature[leading] + 1])
        one, other, norms = self._keys[leading] // features, self._keys[hubs] // features, np.sqrt(self.totals.square)
        votes = (cells.weight[leading] / norms[one])[link] * (cells.weight[hubs] / norms[other])[hub]
        return one[link], other[hub], votes

    def _summed(self, group: Ints, before: int, cells: Cells, totals: list[Floats]) -> tuple[Ints, Cells, Totals]:
        """The keys, cells and totals of new groups, numbered from 0, which follow `before` others."""
        features = len(self.features.holders)
        keys, places = distinct(group * features + cells.feature)
        group = keys // features
        cells = Cells(keys - group * features, *(sums(places, values) for values in cells[1:]))
        del places  # a full window has a million cells
        square = cells.weight**2
        names = sums(group, square * np.minimum(cells.names / cells.items, 1))
        lift = sums(group, square * self.features.lift.take(cells.feature))
        return keys + before * features, cells, Totals._make([*totals, sums(group, square), names, lift])


def _cells_of(numbers: Ints, index: Index, rarity: Rarity) -> tuple[Features, Ints, Cells]:
    """Of each item by itself, with each cell's item."""
    owner, cells = index.cells(numbers)
    features, feature = Features.of(index.features.take(cells), index, rarity)
    worth = features.idf * np.where(features.is_word, 1, PART_WEIGHT) * (1 + features.lift) ** BURST_POWER
    items = index.strengths.take(cells) / np.float32(TITLE)
    weight = worth.take(feature) * items
    weight /= np.sqrt(sums(owner, weight**2)).take(owner)
    return features, owner, Cells(feature, weight, items, index.named.take(cells))

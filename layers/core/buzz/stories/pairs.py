"""Pairs of groups, and the evidence that each is one story."""

import numpy as np

from buzz.stories.arrays import Flags, Floats, Ints, distinct, sums
from buzz.stories.groups import Groups

PAIRS_AT_ONCE = 2000
SAME_TIME_HOURS = 3
MAX_LIFT = 2.0
MAX_LENGTH = 25  # terms: beyond this, one text is as long as another
# `_measures` and `_overlap` say what each is.
MEASURES = (
    *("1", "cosine", "word_cosine", "mean_cosine", "words", "second_word", "anchor", "names", "other_names"),
    *("owned", "exclusive", "covered", "small_covered", "shared_lift", "bursting", "small_bursting"),
    *("small", "large", "tight", "small_tight", "apart", "length", "other_category", "thread"),
)
ROW = {name: row for row, name in enumerate(MEASURES)}
# What the model weighs: a measure, or the product of two.
TERMS = (
    *("1", "cosine", "word_cosine", "mean_cosine", "words", "second_word", "anchor", "exclusive", "small_covered"),
    *("bursting", "small_bursting", "small", "tight", "apart", "length", "other_category"),
    *("word_cosine word_cosine", "word_cosine small_tight", "words length", "words second_word"),
    *("second_word other_category", "second_word small_tight", "anchor names", "anchor other_names", "names names"),
    *("shared_lift shared_lift", "covered small_bursting", "small_bursting small_bursting"),
    *("small exclusive", "small length", "large owned", "apart length"),
)
_FACTORS = np.array([[ROW[measure] for measure in f"{term} 1".split()[:2]] for term in TERMS]).T


class Pairs:
    """`evidence` has a row for each of `MEASURES`, and a column for each pair."""

    def __init__(self, groups: Groups, small: Ints, large: Ints) -> None:
        self.groups, self.small, self.large = groups, small, large
        self.evidence = self._measured(small, large)

    @classmethod
    def around(cls, groups: Groups, active: Flags) -> "Pairs":
        return cls(groups, *_once_each(groups, *groups.pairs(active)))

    def __len__(self) -> int:
        return len(self.small)

    def __getitem__(self, measure: str) -> Floats:
        return np.asarray(self.evidence[ROW[measure]])

    def inputs(self) -> Floats:
        """A row for each of `TERMS`."""
        inputs: Floats = self.evidence.take(_FACTORS[0], 0)
        inputs *= self.evidence.take(_FACTORS[1], 0)
        return inputs

    def merge(self, movers: Ints, hosts: Ints, hopeful: Flags) -> None:
        """A merged group inherits the pairs of its parts. Only those are measured again, and only hopeful ones."""
        now = self.groups.merge(movers, hosts)
        one, other = now[self.small], now[self.large]
        same = (one == self.small) & (other == self.large)
        kept, changed = same.nonzero()[0], (~same & (one != other) & hopeful).nonzero()[0]
        small, large = _once_each(self.groups, one[changed], other[changed])
        self.small, self.large = np.concatenate([one[kept], small]), np.concatenate([other[kept], large])
        self.evidence = np.concatenate([self.evidence.take(kept, 1), self._measured(small, large)], 1)

    def _measured(self, small: Ints, large: Ints) -> Floats:
        evidence = np.ones((len(MEASURES), len(small)))
        for start in range(0, len(small), PAIRS_AT_ONCE):
            some = slice(start, start + PAIRS_AT_ONCE)
            for name, values in _measures(self.groups, small[some], large[some]).items():
                evidence[ROW[name], some] = values
        return evidence


def _once_each(groups: Groups, one: Ints, other: Ints) -> tuple[Ints, Ints]:
    small, large = groups.by_size(one, other)
    large, small = np.divmod(distinct(large * len(groups) + small)[0], len(groups))
    return small, large


def _measures(groups: Groups, small: Ints, large: Ints) -> dict[str, Floats]:
    both, totals = np.array([small, large]), groups.totals
    sizes, squares = totals.size[both], totals.square[both]
    means = totals.hours[both] / sizes
    variances, tight = totals.square_hours[both] / sizes - means**2, np.sqrt(squares) / sizes
    lengths, logs = totals.words[both] / sizes, np.log(sizes)
    found = _overlap(groups, both, sizes, squares)
    categories = groups.categories[both]
    differing = categories.sum(2).prod(0) - (categories[0] * categories[1]).sum(1)
    return found | {
        "other_category": differing / sizes.prod(0),  # the share of all pairs of items
        "small_bursting": np.minimum(totals.lift[small] / squares[0], MAX_LIFT),
        "small_tight": tight[0],
        "mean_cosine": found["cosine"] * np.sqrt(tight[0] * tight[1]),  # the root of the mean over all pairs of items
        "small": logs[0],
        "large": logs[1],
        "apart": np.log1p(np.abs(means[0] - means[1]) / np.sqrt(variances[0] + variances[1] + SAME_TIME_HOURS**2)),
        "length": np.log1p(np.minimum(np.minimum(lengths[0], lengths[1]), MAX_LENGTH)),
        "bursting": np.minimum(totals.lift[large] / squares[1], MAX_LIFT),
        "tight": tight[1],
    }


def _overlap(groups: Groups, both: Ints, sizes: Floats, squares: Floats) -> dict[str, Floats]:
    """The measures that go by the features which a pair shares. In two rows, the first is the smaller group's."""
    cells, features, count = groups.cells, groups.features, both.shape[1]
    pair, mine, theirs = groups.shared_cells(both[0], both[1])
    feature, places = cells.feature[mine], np.array([mine, theirs])
    word = features.is_word[feature]

    def total(values: Floats) -> Floats:
        return sums(pair, values, count)

    def most(values: Floats) -> Floats:
        highest = np.zeros(count)
        np.maximum.at(highest, pair, values)
        return highest

    unit, items = cells.weight.take(places) / np.sqrt(squares).take(pair, 1), cells.items.take(places)
    product, square, shares = unit[0] * unit[1], unit**2, items / sizes.take(pair, 1)
    common, word_product = np.minimum(shares[0], shares[1]), product * word
    names, words = square * np.minimum(cells.names.take(places) / items, 1), total(word_product)
    all_names, met_names = groups.totals.names[both] / squares, names * np.minimum(4 * shares[::-1], 1)
    elsewhere = (features.holders[feature] - items[0] + 1) / features.unusual[feature]
    cosine, held = total(product) + 1e-9, (items[0] + items[1]) / features.holders[feature]
    return {
        "cosine": np.sqrt(cosine),
        "shared_lift": np.minimum(total(product * features.lift[feature]) / cosine, MAX_LIFT),  # of what they share
        "exclusive": total(product * held) / cosine,  # how far no other item says what they share
        "small_covered": total(square[0]),
        "thread": most(common * word),  # the largest share of both sides that holds one word
        "word_cosine": np.sqrt(words),
        "words": np.log1p(np.minimum(total(np.sqrt(common) * word), MAX_LENGTH / 2)),
        "second_word": np.sqrt(np.maximum(words - most(word_product), 0)),  # without the strongest
        "anchor": most(common * features.idf[feature] * word) / 10,  # a rare word that runs through both
        "owned": total(square[0] * items[1] / elsewhere),  # used by the large one alone
        "covered": total(square[1]),
        "names": np.log1p(np.minimum(total(common * (names[0] + names[1] > 0)), 3)),
        # Each side has names that the other lacks.
        "other_names": np.minimum(all_names[0] - total(met_names[0]), all_names[1] - total(met_names[1])),
    }

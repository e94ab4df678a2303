"""How common each word and character is as a rule. A story that fills the day must not make its own words cheap."""

from array import array

import numpy as np

from buzz.ledger.baseline import Baseline
from buzz.stories.arrays import Floats, Ints, distinct, sums
from buzz.stories.features import feature_code, parts_of

# Against the baseline's items, the window's count this much, and in full while there is hardly a baseline.
WINDOW_SHARE, ENOUGH_ITEMS = 0.1, 1500
UNSEEN_USES, UNSEEN_ITEMS = 0.5, 100
LEAST_ITEMS = 1000  # a new stream is taken for part of this many, or its one big story would have only common words
RAREST = 1 / 10_000  # so that a long or busy history does not change the scale


class Rarity:
    def __init__(self, baseline: Baseline, earlier: "Rarity | None" = None) -> None:
        """An `earlier` one only saves time: a baseline has mostly the words of the one before."""
        self.baseline = baseline
        self._items = baseline.items * baseline.hours
        known = earlier._packed if earlier else {}
        self._packed: dict[str, bytes] = {term: known.get(term) or _packed_codes(term) for term in baseline.means}
        codes, places = distinct(np.frombuffer(b"".join(self._packed.values()), np.int64))
        lengths = np.fromiter(map(len, self._packed.values()), int) // codes.itemsize
        thousandths = sums(places, np.fromiter(baseline.means.values(), float).repeat(lengths))
        self._codes, self._uses = np.append(-1, codes), np.append(0, thousandths) * baseline.hours / 1000

    def shares(self, codes: Ints, holders: Floats, size: int) -> Floats:
        """The usual share of items that hold each feature. `holders` are those among the window's `size` items."""
        places = np.searchsorted(self._codes, codes, side="right") - 1
        before = np.where(self._codes[places] == codes, self._uses[places], 0)
        weight = max(WINDOW_SHARE, 1 - self._items / ENOUGH_ITEMS)
        items = max(self._items + weight * size + UNSEEN_ITEMS, LEAST_ITEMS)
        shares = (before + weight * holders + UNSEEN_USES) / items
        return np.asarray(np.clip(shares, RAREST, 0.5), float)


def _packed_codes(term: str) -> bytes:
    return array("q", map(feature_code, {term, *parts_of(term)})).tobytes()

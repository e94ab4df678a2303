"""The items that resemble some candidates, by the cosine of their TF-IDF vectors."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from buzz.stories.arrays import Floats, Ints, in_order, ranges, sums
from buzz.stories.features import Doc
from buzz.stories.index import Index, numbers_of

MIN_COSINE = 0.12
_PAIRS_AT_ONCE = 2_000_000


class Neighbours(NamedTuple):
    """A row for each candidate and item, by candidate and then time. A candidate is its own neighbour."""

    candidate: Ints  # its place among the candidates
    item: Ints  # its place in `docs`
    cosine: Floats
    docs: list[Doc]  # oldest first


def neighbours_of(candidates: Sequence[Doc], index: Index) -> Neighbours:
    """Among the items of the same side that are not muted."""
    numbers, (owners, features, strengths) = numbers_of(candidates), index.all_cells()
    # Weights are whole numbers, so these sums are exact, whatever the order in which the index met its items.
    pulls = index.weights.take(features) * strengths
    norms = np.sqrt(np.maximum(sums(owners, pulls * strengths, index.numbered), 1))
    step, found = max(_PAIRS_AT_ONCE // (10 * index.numbered), 8), []
    for first in range(0, len(numbers), step):
        some = numbers[first : first + step]
        seeker, cells = index.cells(some)
        wanted, order = in_order(features.take(cells))
        starts = np.append(0, np.bincount(wanted, minlength=len(index.weights)).cumsum())
        shared = (starts[1:] > starts[:-1]).take(features).nonzero()[0]
        theirs, mine = ranges(starts.take(features[shared]), starts.take(features[shared] + 1))
        theirs, mine = shared.take(theirs), order.take(mine)
        products = pulls.take(theirs) * strengths.take(cells).take(mine)
        dots = sums(seeker.take(mine) * index.numbered + owners.take(theirs), products, len(some) * index.numbered)
        cosines = dots.reshape(len(some), -1) / (norms[some, None] * norms)
        row, other = (cosines > MIN_COSINE).nonzero()
        kept = (index.times[other] > 0) & (index.sides[other] == index.sides[some[row]])
        found.append((first + row[kept], other[kept], cosines[row[kept], other[kept]]))
    row, other, cosine = map(np.concatenate, zip(*found, strict=True))
    docs = [doc for doc in map(index.docs.__getitem__, np.unique(other).tolist()) if not doc.muted]
    docs.sort(key=lambda doc: doc.order)
    places = np.full(index.numbered, -1)
    places[numbers_of(docs)] = np.arange(len(docs))
    item = places[other]
    heard = (item >= 0).nonzero()[0]
    heard = heard[in_order(row[heard] * len(docs) + item[heard])[1]]
    return Neighbours(row[heard], item[heard], cosine[heard], docs)

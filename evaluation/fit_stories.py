"""Fits the model by which groups of items merge into stories, on the pairs that merging meets."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from msgspec import structs
from scipy.sparse import csr_array

from buzz.ledger.baseline import baseline_span, build_baseline
from buzz.ledger.fold import Fold
from buzz.models.arrival import Arrival
from buzz.models.times import HOUR
from buzz.stories.arrays import Floats, Ints
from buzz.stories.features import IN_ORDER
from buzz.stories.grouper import Grouper
from buzz.stories.groups import Groups
from buzz.stories.index import numbers_of
from buzz.stories.merging import THOROUGH, log_odds, merge_groups
from buzz.stories.pairs import TERMS, Pairs
from buzz.stories.store import MemoryStoryLedger
from evaluation.logistic import fit_logistic
from evaluation.spans import Span

SNAPSHOT_GAP = 12 * HOUR
PASSES, C = 2, 1
# A merge is judged as it is made, but a right one also opens the way to more. So its gain in recall counts extra.
RECALL_WORTH = 1.45
UNLABELLED = -1


class Examples(NamedTuple):
    """Pairs of groups."""

    inputs: Floats
    gains: Floats  # what merging each would add to B-cubed precision and recall, in items


class _Snapshot(NamedTuple):
    """The window at one time."""

    angles: Groups
    truth: Ints  # each item's labelled story


def examples_of(span: Span, arrivals: Sequence[Arrival]) -> Examples:
    """A model must learn from the groups that its own mistakes make, as in DAgger.

    The labels lead the first merging. Each later one is led by a model of this span alone, so that the examples
    depend neither on the shipped weights nor on a span that is held out.
    """
    snapshots = list(_snapshots(span, arrivals))
    first, met = [one for snapshot in snapshots for one in _met(snapshot, None)], list[Examples]()
    for _ in range(PASSES):
        weights = fit(met or first)
        met += [one for snapshot in snapshots for one in _met(snapshot, weights)]
    return _joined(met)


def fit(examples: Sequence[Examples]) -> dict[str, float]:
    """Each pair counts for as much as is won or lost by merging it."""
    inputs, gains = _joined(examples)
    weights, intercept = fit_logistic(inputs[:, 1:].astype(float), gains > 0, np.abs(gains), C)
    return dict(zip(TERMS, (intercept, *weights), strict=True))


def _joined(examples: Sequence[Examples]) -> Examples:
    return Examples._make(map(np.concatenate, zip(*examples, strict=True)))


def _met(snapshot: _Snapshot, weights: Mapping[str, float] | None) -> list[Examples]:
    groups, met, known = copy.deepcopy(snapshot.angles), [], 0

    def judge(pairs: Pairs) -> Floats:
        nonlocal known
        gains = _gains(pairs, snapshot.truth)
        new, known = (np.maximum(pairs.small, pairs.large) >= known) & (gains != 0), len(groups)
        met.append(Examples(pairs.inputs().T[new].astype(np.float32), gains[new]))
        # Led by the labels, the closest of the right pairs merge first.
        return log_odds(pairs, weights) if weights else np.where(gains > 0, 2 * pairs["cosine"], -1)

    merge_groups(groups, np.ones(len(groups), bool), THOROUGH, judge)
    return met


def _gains(pairs: Pairs, truth: Ints) -> Floats:
    """0 for a pair with a side that has no labelled item."""
    labelled = truth != UNLABELLED
    cells = pairs.groups.labels[labelled], truth[labelled]
    counts = csr_array((np.ones(labelled.sum()), cells), shape=(len(pairs.groups), truth.max() + 1))
    both = np.array([pairs.small, pairs.large])
    sizes, squares = counts.sum(1)[both], (counts * counts).sum(1)[both]
    right = 2 * counts[pairs.small] * counts[pairs.large]
    before = (squares / np.maximum(sizes, 1)).sum(0)
    precision = (squares.sum(0) + right.sum(1)) / np.maximum(sizes.sum(0), 1) - before
    recall = right @ (1 / np.maximum(counts.sum(0), 1))
    return np.asarray(precision + RECALL_WORTH * recall)


def _snapshots(span: Span, arrivals: Sequence[Arrival]) -> Iterator[_Snapshot]:
    ledger, config = MemoryStoryLedger(), span.config
    grouper = Grouper(ledger, config)
    # The fold writes on entries, and other fits read them too.
    copies = (structs.replace(one, entry=copy.copy(one.entry)) for one in arrivals)
    by_hour = groupby(copies, lambda one: -(-one.seen_at // HOUR) * HOUR)
    due = span.start + SNAPSHOT_GAP - HOUR
    for generation, (now, arrived) in enumerate(by_hour, 1):
        Fold(ledger, grouper.assign_angles, generation, now, config).add(list(arrived))
        if now >= due:
            due = now + SNAPSHOT_GAP
            start, end = baseline_span(now, min(ledger.touched), config)
            counts = filter(None, map(ledger.counts, range(start, end, HOUR)))
            ledger.save_baseline(build_baseline(counts, start, end, config))
            docs = sorted((doc for doc in grouper.window.docs.values() if doc.features), key=IN_ORDER)
            numbers: dict[str, int] = {}
            labels = np.array([numbers.setdefault(doc.entry.angle, len(numbers)) for doc in docs])
            angles = Groups(numbers_of(docs), labels, grouper.window.index, grouper.rarity)
            yield _Snapshot(angles, np.array([span.story.get(doc.entry.id, UNLABELLED) for doc in docs]))

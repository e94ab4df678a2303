"""Sub-topics: groups of words that keep turning up in the same items.

The strongest words are the nodes of a graph, linked by the Jaccard similarity of their items. Each connected
component is a sub-topic, unless it is a chain: then it loses its weakest links until its parts hold together.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from buzz.briefing.wording import core_terms, spelling
from buzz.config.config import Config
from buzz.models.entry import Entry

MAX_SUBTOPICS = 12
MAX_WORDS = 8
MIN_ITEMS = 3
MIN_SHARE = 0.25  # of the largest sub-topic's items
COMMON_SHARE = 0.6  # within a topic, a word in more of its items names the topic, not a part of it
ENTITY_FLOOR = 1.0  # an entity weighs as much as an item's best keyword
ENTITY_GRIP = 1.3  # its links count this much more
COHESION = 0.6  # the mean similarity of all pairs in a group, as a share of what one link needs

Lift = Callable[[str], float]
Matrix = NDArray[np.float32]


@dataclass(frozen=True)
class Cluster:
    terms: list[str]  # strongest first
    words: list[str]  # the same, as readers see them
    entries: list[Entry]  # best first


def find_subtopics(
    entries: Sequence[Entry], config: Config, within: bool = False, lift: Lift = lambda term: 1.0
) -> list[Cluster]:
    """Strongest first. An entry belongs to one at most.

    `within` says that all entries share one topic. `lift` scales words' weights, by how unusual they are.
    """
    settings = config.settings.report
    usable = [entry for entry in entries if entry.terms and not entry.blacklisted and not entry.repost_of]
    cores = [core_terms(entry) for entry in usable]
    weights = _strongest(usable, cores, settings.subtopic_words, within, lift)
    if not weights:
        return []
    terms = list(weights)
    uses = _incidence(cores, terms)
    entities = {entity.term for entry in usable for entity in entry.entities}
    similarity = _similarity(uses, np.array([term in entities for term in terms]))
    groups = list(_cohesive(similarity, list(range(len(terms))), settings.subtopic_link))
    groups = [group for group in groups if within or len(group) > 1]
    ranked = _assign(groups, uses, np.array(list(weights.values()), np.float32), 1 if within else 2)
    clusters = []
    for group, rows in ranked:
        members = [usable[row] for row in rows]
        best = [terms[column] for column in group[:MAX_WORDS]]
        clusters.append(Cluster(best, [spelling(term, members) for term in best], members))
    return clusters


def _strongest(
    entries: Sequence[Entry], cores: Sequence[Sequence[str]], limit: int, within: bool, lift: Lift
) -> dict[str, float]:
    counts = Counter(term for core in cores for term in core)
    most = len(entries) * COMMON_SHARE if within else len(entries)
    weights = dict.fromkeys((term for term, count in counts.items() if 2 <= count <= most), 0.0)
    for entry, core in zip(entries, cores, strict=True):
        merit = {term: 1 / (1 + rank / 4) for rank, term in enumerate(entry.keywords)}
        merit.update((entity.term, ENTITY_FLOOR) for entity in entry.entities)
        for term in core:
            if term in weights:
                weights[term] += merit.get(term, 0.2)
    lifted = {term: weight * lift(term) for term, weight in weights.items()}
    return dict(sorted(lifted.items(), key=lambda pair: (-pair[1], pair[0]))[:limit])


def _incidence(cores: Sequence[Sequence[str]], terms: Sequence[str]) -> Matrix:
    column = {term: number for number, term in enumerate(terms)}
    uses = np.zeros((len(cores), len(terms)), np.float32)
    uses.flat[
        [row * len(terms) + column[term] for row, core in enumerate(cores) for term in core if term in column]
    ] = 1
    return uses


def _similarity(uses: Matrix, is_entity: NDArray[np.bool_]) -> Matrix:
    # A sum of rows for each word, since a matrix product would wake BLAS threads that cost more than the work.
    together = np.stack([uses[column > 0].sum(axis=0) for column in uses.T])
    counts = together.diagonal()
    jaccard = together / (counts[:, None] + counts[None, :] - together)
    jaccard[together < 2] = 0
    jaccard[is_entity[:, None] | is_entity[None, :]] *= ENTITY_GRIP
    np.fill_diagonal(jaccard, 0)
    similarity: Matrix = jaccard
    return similarity


def _cohesive(similarity: Matrix, nodes: list[int], link: float, needed: float | None = None) -> Iterator[list[int]]:
    needed = needed or link * COHESION
    for group in _components(similarity[np.ix_(nodes, nodes)] >= link):
        members = [nodes[number] for number in group]
        pairs = len(members) * (len(members) - 1)
        if len(members) <= 2 or similarity[np.ix_(members, members)].sum() >= needed * pairs:
            yield members
        else:
            yield from _cohesive(similarity, members, link * 1.2, needed)


def _components(linked: NDArray[np.bool_]) -> Iterator[list[int]]:
    neighbours: list[list[int]] = [[] for _ in linked]
    for one, other in np.argwhere(linked).tolist():
        neighbours[one].append(other)
    seen: set[int] = set()
    for first in range(len(linked)):
        if first not in seen:
            seen.add(first)
            group = [first]
            for node in group:
                fresh = [other for other in neighbours[node] if other not in seen]
                seen.update(fresh)
                group += fresh
            yield sorted(group)


def _assign(
    groups: Sequence[list[int]], uses: Matrix, weights: Matrix, needed: int
) -> list[tuple[list[int], list[int]]]:
    """Each group that is worth showing, with its rows. A row joins the group whose words weigh most in it."""
    if not groups:
        return []
    hits = np.stack([uses[:, group].sum(axis=1) for group in groups])
    fits = np.stack([(uses[:, group] * weights[group]).sum(axis=1) for group in groups]) * (hits >= needed)
    home = np.where(fits.max(axis=0) > 0, fits.argmax(axis=0), -1)
    found = []
    for number, group in enumerate(groups):
        rows = np.flatnonzero(home == number)
        if len(rows) >= MIN_ITEMS:
            found.append((group, rows[np.argsort(-fits[number, rows], kind="stable")].tolist()))
    found.sort(key=lambda pair: (-len(pair[1]), pair[0]))
    return [pair for pair in found[:MAX_SUBTOPICS] if len(pair[1]) >= MIN_SHARE * len(found[0][1])]

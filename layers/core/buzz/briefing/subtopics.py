"""Sub-topics: groups of words that keep turning up in the same items.

The strongest words are the nodes of a graph, linked by the Jaccard similarity of their items. Each connected
component is a sub-topic, unless it is a chain: then it is split into parts that each hold together.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from buzz.briefing.wording import in_brief, spelling
from buzz.config.config import Config
from buzz.models.entry import Entry

MAX_SUBTOPICS = 10
MAX_WORDS = 8
MIN_ITEMS = 3
MIN_SHARE = 0.3  # of the items of the third largest, since one or two can dwarf the rest of a day
COMMON_SHARE = 0.6  # within a topic, a word in more of its items names the topic, not a part of it
KEYWORD_RANKS = 5  # an item's best keywords and its entities weigh twice as much as its other words
ENTITY_GRIP = 1.3  # its links count this much more
NEWSWORTHY_LIFT = 0.6  # an entity this unusual is enough to bring an item into its sub-topic
COHESION = 0.8  # the mean similarity of all pairs in a group, as a share of what one link needs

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
    usable = [in_brief(entry) for entry in entries if entry.terms and not entry.blacklisted and not entry.repost_of]
    weights = _strongest(usable, settings.subtopic_words, within, lift)
    if not weights:
        return []
    terms = list(weights)
    uses = _incidence(usable, terms)
    entities = {entity.term for entry in usable for entity in entry.entities}
    is_entity = np.array([term in entities for term in terms])
    similarity = _similarity(uses, is_entity)
    groups = list(_cohesive(similarity, settings.subtopic_link))
    groups = [group for group in groups if within or len(group) > 1]
    in_the_news = is_entity & np.array([lift(term) >= NEWSWORTHY_LIFT for term in terms])
    ranked = _assign(groups, uses, np.array(list(weights.values()), np.float32), in_the_news | within)
    clusters = []
    for group, rows in ranked:
        members = [usable[row] for row in rows]
        best = [terms[column] for column in group[:MAX_WORDS]]
        clusters.append(Cluster(best, [spelling(term, members) for term in best], members))
    return clusters


def _strongest(entries: Sequence[Entry], limit: int, within: bool, lift: Lift) -> dict[str, float]:
    counts = Counter(chain.from_iterable(entry.terms for entry in entries))
    leading = Counter(chain.from_iterable(entry.keywords[:KEYWORD_RANKS] for entry in entries))
    named = Counter([entity.term for entry in entries for entity in entry.entities])
    most = len(entries) * COMMON_SHARE if within else len(entries)
    weights = [
        (-(count + max(leading.get(term, 0), named.get(term, 0))) * lift(term), term)
        for term, count in counts.most_common(3 * limit)
        if 2 <= count <= most
    ]
    return {term: -weight for weight, term in sorted(weights)[:limit]}


def _incidence(entries: Sequence[Entry], terms: Sequence[str]) -> Matrix:
    column = {term: number for number, term in enumerate(terms)}
    cells = [
        row * len(terms) + column[term] for row, entry in enumerate(entries) for term in entry.terms if term in column
    ]
    uses = np.zeros((len(entries), len(terms)), np.float32)
    uses.flat[cells] = 1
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


def _cohesive(similarity: Matrix, link: float) -> Iterator[list[int]]:
    for group in _components(similarity >= link):
        inner = similarity[np.ix_(group, group)]
        if len(group) <= 2 or inner.sum() >= link * COHESION * len(group) * (len(group) - 1):
            yield group
        else:
            yield from ([group[node] for node in part] for part in _split_chain(inner, link * COHESION))


def _split_chain(similarity: Matrix, needed: float) -> list[list[int]]:
    """Starts from single words, and joins the two most alike parts while their mean similarity is enough."""
    parts = {node: [node] for node in range(len(similarity))}
    means = similarity.copy()
    while True:
        one, other = divmod(int(means.argmax()), len(means))
        if means[one, other] < needed:
            return [sorted(part) for part in parts.values()]
        sizes = len(parts[one]), len(parts[other])
        means[one] = means[:, one] = (sizes[0] * means[one] + sizes[1] * means[other]) / sum(sizes)
        means[other] = means[:, other] = means[one, one] = 0
        parts[one] += parts.pop(other)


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
    groups: Sequence[list[int]], uses: Matrix, weights: Matrix, enough: NDArray[np.bool_]
) -> list[tuple[list[int], list[int]]]:
    """Each group that is worth showing, with its rows. A row joins the group whose words weigh most in it.

    It must hold two of them, or the strongest if that one is `enough`.
    """
    if not groups:
        return []
    hits = np.stack([uses[:, group].sum(axis=1) + uses[:, group[0]] * enough[group[0]] for group in groups])
    fits = np.stack([(uses[:, group] * weights[group]).sum(axis=1) for group in groups]) * (hits >= 2)
    home = np.where(fits.max(axis=0) > 0, fits.argmax(axis=0), -1)
    found = []
    for number, group in enumerate(groups):
        rows = np.flatnonzero(home == number)
        if len(rows) >= MIN_ITEMS:
            found.append((group, rows[np.argsort(-fits[number, rows], kind="stable")].tolist()))
    found.sort(key=lambda pair: (-len(pair[1]), pair[0]))
    return [pair for pair in found[:MAX_SUBTOPICS] if len(pair[1]) >= MIN_SHARE * len(found[:3][-1][1])]

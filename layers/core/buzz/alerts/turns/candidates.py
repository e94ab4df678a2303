"""A tick's fresh headlines that several voices echo, each with the chance that it states a fact that matters."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from buzz.alerts.facts import Fact, fact_of
from buzz.alerts.turns.measures import CLOSE, LOOSE, MEASURES, RECENT, measure
from buzz.alerts.turns.neighbours import neighbours_of
from buzz.alerts.weights import WEIGHTS
from buzz.models.times import DAY, HOUR
from buzz.stories.arrays import Floats, starts_of
from buzz.stories.features import IN_ORDER, Doc
from buzz.stories.grouper import Grouper
from buzz.stories.window import SPAN

MAX_CANDIDATES = 200
# An earlier headline may state the fact better than the one that has just confirmed it.
LOOK_BACK = 3 * HOUR
NEW_WORD_OUTLETS, HARDLY_USED = 3, 0.1


class Candidates:
    def __init__(self, fresh: Sequence[Doc], grouper: Grouper, ranks: Mapping[str, int], now: int) -> None:
        """`ranks` are the best places of recent sightings, by id."""
        self.docs, self._now = _echoed(fresh, grouper, now), now
        self._index = grouper.window.index
        self._new: dict[int, frozenset[str]] = {}
        self.measures: Floats = np.zeros((0, len(MEASURES)))
        if self.docs:
            self._near = neighbours_of(self.docs, grouper.window.index)
            self._rows = list(pairwise(starts_of(self._near.candidate, len(self.docs)).tolist()))
            self.measures = measure(self.docs, self._near, ranks, grouper.window, now)

    def chances(self) -> tuple[Floats, Floats]:
        """That each is notable at least, and that it is major. An ordinal model: the two differ only by a threshold."""
        weights = WEIGHTS["turn"]
        odds = (self.measures * [weights[name] for name in MEASURES]).sum(1).round(6)
        return 1 / (1 + np.exp(-odds - weights["notable"])), 1 / (1 + np.exp(-odds - weights["major"]))

    def around(self, place: int, least: float = LOOSE, seconds: int = RECENT) -> dict[Doc, float]:
        """A candidate's neighbours with their cosines, oldest first."""
        start, end = self._rows[place]
        docs = map(self._near.docs.__getitem__, self._near.item[start:end].tolist())
        pairs = zip(docs, self._near.cosine[start:end].tolist(), strict=True)
        return {doc: cosine for doc, cosine in pairs if cosine > least and doc.entry.at > self._now - seconds}

    def reports(self, place: int, least: float = LOOSE) -> dict[Doc, float]:
        """The recent neighbours that are on its fact. Those that lack all its new words tell an earlier one."""
        around, new = self.around(place, least), self._new_words(place)
        on_fact = {doc: cosine for doc, cosine in around.items() if not new or not new.isdisjoint(doc.features)}
        return on_fact or {self.docs[place]: 1}

    def fact(self, place: int) -> Fact:
        reports = self.reports(place)
        votes = [min(cosine, 2 * CLOSE) for cosine in reports.values()]
        return fact_of(list(reports), self._index, votes, sorted(self._new_words(place)))

    def _new_words(self, place: int) -> frozenset[str]:
        """Those of its headline that several outlets have just taken up, and that its subject had hardly used."""
        if place not in self._new:
            around, new = self.around(place, seconds=SPAN), []
            docs, votes = list(around), [min(cosine, 2 * CLOSE) - LOOSE for cosine in around.values()]
            for word in self.docs[place].titled:
                holds = [word in doc.features for doc in docs]
                lately = [n for n, doc in enumerate(docs) if holds[n] and doc.entry.at > self._now - LOOK_BACK]
                if len({docs[n].entry.outlet for n in lately}) >= NEW_WORD_OUTLETS:
                    first, taken_up = lately[0], sum(votes[n] for n in lately)
                    if 2 * taken_up >= sum(votes[first:]) and sum(holds[:first]) <= HARDLY_USED * first:
                        new.append(word)
            self._new[place] = frozenset(new)
        return self._new[place]

    def is_confirmed(self, place: int, min_voices: int) -> bool:
        """Enough voices have taken up its subject within a day, and two of them its fact."""
        return self._voices(place, LOOSE) >= min_voices and self._voices(place, CLOSE) >= min(min_voices, 2)

    def _voices(self, place: int, least: float) -> int:
        """A reprint is no further voice, though a place on another hot list is."""
        entries = (doc.entry for doc in self.around(place, least, DAY))
        return len({entry.voice for entry in entries if entry.rank or not entry.repost_of})


def _echoed(fresh: Sequence[Doc], grouper: Grouper, now: int) -> list[Doc]:
    """The fresh items that another outlet has lately said something like, and their close neighbours."""
    found: set[Doc] = set()
    asked = set(fresh)
    for doc, alike in grouper.alike(_widest(fresh, grouper)):
        recent = [pair for pair in alike if pair[0] > LOOSE and pair[1].entry.at > now - RECENT and not pair[1].side]
        if not (doc.side or doc.muted) and any(other.entry.outlet != doc.entry.outlet for _, other in recent):
            found.add(doc)
            # The search looks back from each item, so those that came with it are echoed through it.
            found.update(
                one for cosine, one in recent if cosine > CLOSE or one.entry.generation == doc.entry.generation
            )
    docs = (doc for doc in found if not doc.muted and (doc.entry.at > now - LOOK_BACK or doc in asked))
    return sorted(docs, key=IN_ORDER)[-2 * MAX_CANDIDATES :]


def _widest(fresh: Sequence[Doc], grouper: Grouper) -> Sequence[Doc]:
    """Of a busy tick, the latest item of each of the angles with the most outlets."""
    if len(fresh) <= 2 * MAX_CANDIDATES:
        return fresh
    by_angle = grouper.window.by_angle
    latest = {doc.entry.angle: doc for doc in fresh if doc.features and not (doc.muted or doc.side)}
    widths = Counter({angle: len({doc.entry.outlet for doc in by_angle[angle]}) for angle in latest})
    return sorted((latest[angle] for angle, _ in widths.most_common(MAX_CANDIDATES // 4)), key=IN_ORDER)

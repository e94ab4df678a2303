"""Which of a story's headlines report a new fact. Unlike an alert, a report can see how far each went on to spread."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from importlib.resources import files

import numpy as np

from buzz.alerts.turns.measures import TRAITS, traits_of
from buzz.models.entry import Entry
from buzz.models.times import HOUR
from buzz.stories.arrays import Flags, Floats
from buzz.stories.features import Doc, feature_code
from buzz.stories.headlines import title_terms

# Logistic models, which `make fit` writes. "fact": that a headline reports a notable fact, or a major one.
# "turn": that a fact adds to the turns which a timeline has already.
WEIGHTS: dict[str, dict[str, float]] = json.loads(files("buzz.briefing").joinpath("weights.json").read_bytes())

LOOSE, CLOSE = 0.15, 0.4  # cosines within a story, between which two headlines pass from two facts to one
SOON, LONG_AGO = 3 * HOUR, 8 * HOUR
_PART = 0.5  # what a character or a word's opening weighs against a word
_OWN = "question", "preview", "teaser", "chat", "reaction", "quote", "harm", "decision", "statement", "media"
MEASURES = (
    *("outlets soon", "outlets later", "outlets earlier", "outlets long ago", "closest earlier", "angle outlets"),
    *("story outlets", "surge", "opens the story", "central", "best rank", "new word", "new words"),
    *(f"its {name}" for name in _OWN),
    *(f"their {name}" for name in TRAITS),
)


class StoryCoverage:
    """One story's entries, oldest first, each compared with all the others."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self._places = {entry.id: place for place, entry in enumerate(entries)}

    @cached_property
    def cosines(self) -> Floats:
        """By TF-IDF within the story, where its own name says little."""
        docs = [Doc(entry).features for entry in self.entries]
        uses = Counter([feature for doc in docs for feature in doc])
        weight = {
            feature: math.log(1 + (len(docs) + 10) / count) * (_PART if feature_code(feature) & 1 else 1)
            for feature, count in uses.items()
        }
        columns = {feature: place for place, feature in enumerate(name for name in uses if uses[name] > 1)}
        vectors = np.zeros((len(docs), len(columns)))
        for vector, doc in zip(vectors, docs, strict=True):
            length = math.hypot(*[weight[feature] * strength for feature, strength in doc.items()])
            for feature in doc.keys() & columns.keys():
                vector[columns[feature]] = weight[feature] * doc[feature] / length
        cosines = vectors @ vectors.T
        np.fill_diagonal(cosines, 1)
        return cosines.round(9)

    @cached_property
    def chances(self) -> Floats:
        """For each entry, the mean of the chances that it reports a notable fact and a major one."""
        weights = WEIGHTS["fact"]
        odds = self.measures @ np.array([weights[name] for name in MEASURES])
        notable, major = (1 / (1 + np.exp(-odds - weights[grade])) for grade in ("notable", "major"))
        return np.asarray((notable + major) / 2).round(9)

    def chance(self, entry: Entry) -> float:
        return float(self.chances[self._places[entry.id]])

    def reports_like(self, seed: Entry) -> list[Entry]:
        """The entries of its angle, and others whose headlines are close to its own."""
        cosines = zip(self.entries, self.cosines[self._places[seed.id]].tolist(), strict=True)
        return [entry for entry, cosine in cosines if entry.angle == seed.angle or cosine >= CLOSE]

    def centroid_cosines(self, some: Sequence[Entry], groups: Sequence[Sequence[Entry]]) -> list[float]:
        """The cosine of their centroid with each group's."""
        members = np.zeros((1 + len(groups), len(self.entries)))
        for row, group in zip(members, (some, *groups), strict=True):
            row[[self._places[entry.id] for entry in group]] = 1
        products = members @ self.cosines @ members.T
        return list((products[0, 1:] / np.sqrt(products[0, 0] * products.diagonal()[1:])).tolist())

    @cached_property
    def titles(self) -> dict[str, Sequence[str]]:
        """The terms of each headline, by id."""
        return {entry.id: title_terms(entry) for entry in self.entries}

    def measure(self, entry: Entry, name: str) -> float:
        return float(self.measures[self._places[entry.id], MEASURES.index(name)])

    @cached_property
    def measures(self) -> Floats:
        """A row for each entry, and a column for each of `MEASURES`."""
        entries, cosines = self.entries, self.cosines
        times = np.array([entry.at for entry in entries])
        after = times - times[:, None]
        same = ((cosines - LOOSE) / (CLOSE - LOOSE)).clip(0, 1)
        outlets = np.array([entry.outlet for entry in entries])
        order = outlets.argsort(kind="stable")
        starts = np.unique(outlets[order], return_index=True)[1]

        def carriers(chosen: Floats | Flags) -> Floats:
            """An outlet counts once, by its closest item."""
            return np.asarray(np.log1p(np.maximum.reduceat(chosen[:, order], starts, 1).sum(1)))

        angles = np.unique([entry.angle or entry.id for entry in entries], return_inverse=True)[1]
        soon, earlier = abs(after) <= SOON, after < -SOON
        traits = np.array([traits_of(entry) for entry in entries], float)
        votes = same * (abs(after) <= LONG_AGO)
        spread = [
            *(carriers(same * when) for when in (soon, after > SOON, earlier, after < -LONG_AGO)),
            (cosines * earlier).max(1),
            carriers(angles == angles[:, None]),
            np.full(len(entries), math.log(len(starts))),
            np.log1p((soon & (after >= 0)).sum(1)) - np.log1p((soon & (after < 0)).sum(1)),
            times <= times[0] + SOON,
            (cosines.sum(1) - 1) / len(entries),
            (votes * [(entry.rank or math.inf) ** -0.5 for entry in entries]).max(1),
            *self._new_words(),
        ]
        own = traits[:, [TRAITS.index(name) for name in _OWN]]
        return np.column_stack([*spread, own, votes @ traits / votes.sum(1, keepdims=True)])

    def _new_words(self) -> Floats:
        """Of the words that it helped bring into the story, how many outlets soon used the widest, and all together."""
        since: dict[str, int] = {}
        outlets = defaultdict(set)
        for entry in self.entries:
            for term in self.titles[entry.id]:
                if entry.at <= since.setdefault(term, entry.at) + SOON:
                    outlets[term].add(entry.outlet)
        others = [
            [len(outlets[term]) - 1 for term in self.titles[entry.id] if entry.at <= since[term] + SOON]
            for entry in self.entries
        ]
        return np.log1p([(max(counts, default=0), sum(counts)) for counts in others]).T

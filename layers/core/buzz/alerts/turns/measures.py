"""What is measured of a fresh headline: who else says it, since when, and in what kind of words."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from buzz.alerts.turns.neighbours import MIN_COSINE, Neighbours
from buzz.models.entry import Entry
from buzz.models.times import DAY, HOUR
from buzz.stories.arrays import Flags, Floats, strongest, sums
from buzz.stories.features import Doc
from buzz.stories.headlines import statement_worth
from buzz.stories.window import SPAN, Window
from buzz.text.headline_forms import forms_of

# Cosines from which two items mostly share a subject, often share a fact, and nearly always do.
LOOSE, CLOSE, TIGHT = 0.2, 0.3, 0.45
BREAKING, RECENT = 90 * 60, 6 * HOUR
MAX_READ = 40  # of a candidate's recent neighbours, the closest

_FORMS = "question", "preview", "offer", "teaser", "chat", "reaction", "quote", "figure", "harm", "decision"
_CATEGORIES = "politics", "world", "business", "society", "lifestyle", "entertainment", "games", "sports"
_ENTITIES = "PER", "ORG", "LOC", "PRODUCT"
TRAITS = (*_FORMS, "statement", *_CATEGORIES, *_ENTITIES, "routine", "media", "bad news")
_OWN = [TRAITS.index(name) for name in ("question", "preview", "teaser", "harm", "decision", "statement")]
_SPREAD = (
    *("outlets breaking", "outlets recent", "outlets today", "outlets earlier", "close outlets breaking"),
    *("close outlets today", "tight outlets recent", "items recent", "closest earlier", "mean cosine"),
    *("hours since first", "hours since this", "best rank", "ranks", "length", "stream outlets", "stream pace"),
)
MEASURES = (*_SPREAD, *(f"its {TRAITS[place]}" for place in _OWN), *(f"their {name}" for name in TRAITS))


def measure(candidates: Sequence[Doc], near: Neighbours, ranks: Mapping[str, int], window: Window, now: int) -> Floats:
    """A row for each candidate, and a column for each of `MEASURES`. `ranks` are those of later sightings."""
    count, cosine, entries = len(candidates), near.cosine, [doc.entry for doc in near.docs]
    outlets: dict[str, int] = {}
    outlet = np.array([outlets.setdefault(entry.outlet, len(outlets)) for entry in entries]).take(near.item)
    age = now - np.array([entry.at for entry in entries]).take(near.item)
    cell = near.candidate * len(outlets) + outlet

    def by_outlet(chosen: Flags, values: Floats = cosine) -> Floats:
        """The highest value of each outlet, for each candidate."""
        highest = np.zeros(count * len(outlets))
        np.maximum.at(highest, cell[chosen], values[chosen])
        return highest.reshape(count, -1)

    breaking, recent, today, earlier = map(by_outlet, (age < BREAKING, age < RECENT, age < DAY, age >= RECENT))
    alike = (age < RECENT) & (cosine > LOOSE)
    others, items = alike & (cosine < 0.999), sums(near.candidate, alike, count)
    oldest = np.zeros(count)
    np.maximum.at(oldest, near.candidate, age * (cosine > CLOSE))
    rank = np.array([min(entry.rank or math.inf, ranks.get(entry.id, math.inf)) for entry in entries])
    ranked = by_outlet(alike, (rank**-0.5).take(near.item))
    spread = [
        # An outlet counts in part as long as its item may be on another fact.
        *(np.log1p(((one - MIN_COSINE) / CLOSE).clip(0, 1).sum(1)) for one in (breaking, recent, today, earlier)),
        *(np.log1p((one > least).sum(1)) for one, least in ((breaking, CLOSE), (today, CLOSE), (recent, TIGHT))),
        np.log1p(items),
        earlier.max(1),
        sums(near.candidate, cosine * others, count) / np.maximum(sums(near.candidate, others, count), 1),
        np.log1p(oldest / HOUR),
        np.log1p([(now - doc.entry.at) / HOUR for doc in candidates]),
        ranked.max(1),
        np.log1p(ranked.sum(1)),
        np.log([len(doc.features) for doc in candidates]),
        np.full(count, math.log(window.outlets_after(now - DAY))),
        np.full(count, _pace(window, now)),
    ]
    read = alike.nonzero()[0]
    read = read[strongest(near.candidate[read], cosine[read], MAX_READ)]
    places, rows = np.unique(near.item[read], return_inverse=True)
    votes = np.zeros((count, len(places)))
    votes[near.candidate[read], rows] = cosine[read].clip(max=2 * CLOSE)
    theirs = votes @ np.array([traits_of(entries[place]) for place in places.tolist()]) / votes.sum(1, keepdims=True)
    own = np.array([traits_of(doc.entry) for doc in candidates])[:, _OWN]
    return np.column_stack([*spread, own, theirs])


def _pace(window: Window, now: int) -> float:
    """The recent hours' items against the window's mean, as a log. Three outlets say more at night than at noon."""
    usual = window.index.size * RECENT / min(max(now - window.start, RECENT), SPAN)
    return math.log((window.count_after(now - RECENT) + 5) / (usual + 5))


def traits_of(entry: Entry) -> tuple[float, ...]:
    kinds = {entity.type for entity in entry.entities}
    return (
        *_of_headline(entry.headline),
        *[entry.category == name for name in _CATEGORIES],
        *[name in kinds for name in _ENTITIES],
        entry.routine,
        entry.channel == "media",
        entry.tone == "neg",
    )


@lru_cache(4096)
def _of_headline(headline: str) -> tuple[float, ...]:
    forms = forms_of(headline)
    return (*[name in forms for name in _FORMS], statement_worth(headline))

"""Groups items into stories as they come. A story keeps the id that its first item gave it."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from operator import attrgetter

import numpy as np

from buzz.config.config import Config
from buzz.models.entry import Entry
from buzz.trends.index import Doc, Index
from buzz.trends.window import MAX_ITEMS

# Two long texts on one event share less of their words than two headlines do.
HEADLINE_TERMS = 12


def group_stories(entries: Sequence[Entry], config: Config) -> None:
    """Set `.story` on those entries of a closed list that have none."""
    ordered = sorted(entries, key=attrgetter("at", "id"))
    index = Index()
    before: list[Doc] = []
    current: list[Doc] = []
    for start in range(0, len(ordered), MAX_ITEMS):
        index.remove(before)
        before, current = current, [Doc(entry) for entry in ordered[start : start + MAX_ITEMS]]
        index.add(current)
        by_id = {doc.entry.id: doc for doc in (*before, *current)}
        join_stories([doc for doc in current if not doc.entry.story], index, by_id, config)


def join_stories(new: Sequence[Doc], index: Index, by_id: Mapping[str, Doc], config: Config) -> None:
    """Each of the indexed items, in turn, joins its original's story or that of the most alike item, or starts one."""
    waiting = np.zeros(len(index.docs), bool)
    waiting[[doc.number for doc in new]] = True
    for doc in new:
        entry = doc.entry
        original = by_id.get(entry.repost_of or "")
        if original and original.entry.story:
            entry.story = original.entry.story
        else:
            alike = index.alike(doc)
            if len(alike) > 32:  # items that have no story yet may have crowded out those that have
                alike = index.search(doc, waiting)
            entry.story = _closest_story(entry, alike, config) or hashlib.sha256(entry.id.encode()).hexdigest()[:12]
        waiting[doc.number] = False


def _closest_story(entry: Entry, alike: Iterable[tuple[float, Doc]], config: Config) -> str:
    least = config.settings.stories.likeness
    for likeness, doc in alike:
        terms = min(len(entry.terms), len(doc.entry.terms))
        if doc.entry.story and likeness >= least * min(1, HEADLINE_TERMS / terms) ** 0.5:
            return doc.entry.story
    return ""

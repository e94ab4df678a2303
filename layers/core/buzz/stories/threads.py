"""A followed or muted story as its reader means it: with the pieces that grouping has split off or not yet joined."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from buzz.models.entry import Entry
from buzz.stories.headlines import title_terms

# A story's own word is in this share of its headlines, and this share of the word's uses are the story's.
RUNS_THROUGH, OWNED = 0.3, 0.5
LEAST_USES = 3


class Thread(NamedTuple):
    stories: frozenset[str]
    words: frozenset[str]
    own_source: str

    def holds(self, story: str, entries: Sequence[Entry]) -> bool:
        """Another story belongs to it if most of the given items have one of its own words."""
        alike = sum(one.own_source == self.own_source and not self.words.isdisjoint(one.terms) for one in entries)
        return story in self.stories or 2 * alike > len(entries)


def thread_of(stories: frozenset[str], entries: Sequence[Entry], uses: Callable[[str], float]) -> Thread:
    """`entries` are the stories' recent items, and `uses` counts a word in all items of the same time."""
    titled = Counter(term for entry in entries for term in title_terms(entry))
    held = Counter(term for entry in entries for term in entry.terms)
    least = max(RUNS_THROUGH * len(entries), LEAST_USES)
    words = (term for term, count in titled.items() if count >= least and held[term] >= OWNED * uses(term))
    return Thread(stories, frozenset(words), entries[0].own_source if entries else "")

"""The stories that probably carry on a followed or muted one, though grouping has not joined them to it."""

from collections.abc import Sequence

import numpy as np

from buzz.stories.book import StoryBook
from buzz.stories.features import Doc
from buzz.stories.groups import Groups
from buzz.stories.index import numbers_of
from buzz.stories.merging import log_odds
from buzz.stories.pairs import Pairs
from buzz.stories.rarity import Rarity
from buzz.stories.window import Window

LEAST_ODDS = (
    1  # log odds by the merging model. A mute that hides other news is worse than one that lets a piece through
)
MAX_KIN = 300


def kin_of(
    book: StoryBook, before: StoryBook, fresh: Sequence[Doc], window: Window, rarity: Rarity
) -> dict[str, tuple[str, ...]]:
    """For `StoryBook.kin`. The stories that have just grown are judged again, and all are for a new mark."""
    by_angle = window.by_angle

    def docs_of(story: str) -> list[Doc]:
        return [doc for angle in book.angles_of(story) for doc in by_angle.get(angle, ())]

    marked = {one.story for one in before.feedback.of("follow", "mute") if docs_of(book.story_of(one.story))}
    if not (marked and fresh):
        return {name: kin for name, kin in before.kin.items() if name in marked}
    angles = {doc.entry.angle for doc in fresh if doc.features} if marked <= before.kin.keys() else by_angle
    judged, hosts = set(book.stories_of(angles)), set(book.stories_of(marked))
    stories = sorted(judged | hosts)
    members = list(map(docs_of, stories))
    labels = np.arange(len(stories)).repeat(list(map(len, members)))
    groups = Groups(numbers_of([doc for docs in members for doc in docs]), labels, window.index, rarity)
    pairs = Pairs.around(groups, np.array([story in hosts for story in stories]))
    sure = log_odds(pairs) >= LEAST_ODDS
    likely = [{stories[one], stories[other]} for one, other in zip(pairs.small[sure], pairs.large[sure], strict=True)]

    def kin(name: str) -> tuple[str, ...]:
        host = book.story_of(name)
        earlier = set(book.stories_of(before.kin.get(name, ()))) - judged
        return tuple(sorted(earlier.union(*(pair for pair in likely if host in pair)) - {host})[-MAX_KIN:])

    return {name: kin(name) for name in sorted(marked)}

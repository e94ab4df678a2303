"""Where and when a story began. Only its core items count, since a stray one at its edge may be older than it."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from buzz.briefing.coverage import LOOSE, StoryCoverage
from buzz.briefing.tallies import Tally, earliest
from buzz.models.entry import Entry
from buzz.models.times import HOUR
from buzz.stories.core import core_ids
from buzz.stories.headlines import STATEMENT, statement_worth
from buzz.stories.languages.sides import by_language

ONSET_SPAN, ONSET_SHARE = 6 * HOUR, 0.25  # of the items in its busiest such span


class Origin(NamedTuple):
    source_times: dict[str, int]  # when each source first had a core item, the earliest first; then the other sources
    onset: int


def origin_of(story: Tally, shown: Entry) -> Origin:
    """`shown` speaks for it."""
    core = _core_items(story, shown)
    entries = [entry for entry in story.entries if entry.id in core]
    times = [(entry.source, entry.at) for entry in entries]
    for part in story.parts:
        if part.items > len(part.sample) and core.issuperset(entry.id for entry in part.sample):
            times += part.first_at.items()  # a sample can miss a source's first item
    first = earliest(times)
    others = {source: at for source, at in story.first_at.items() if source not in first}
    return Origin(first | others, _onset([entry.at for entry in entries]))


def _onset(times: Sequence[int]) -> int:
    """When it took off. A trickle of items ahead of that is mostly on other matters with the same names."""
    following = [bisect_right(times, at + ONSET_SPAN) - place for place, at in enumerate(times)]
    least = ONSET_SHARE * max(following)
    return next(at for at, count in zip(times, following, strict=True) if count >= least)


def has_forerunner(coverage: StoryCoverage, began: int) -> bool:
    """Whether an item from before the beginning is like a later one, and so may have been first after all."""
    earlier = sum(entry.at < began for entry in coverage.entries)
    return bool((coverage.cosines[:earlier, earlier:] >= LOOSE).any())


def _core_items(story: Tally, shown: Entry) -> set[str]:
    """Those of each language are judged apart, as they share few words. A name or a tag alone makes no language."""
    # Angles stored by format 1 can hold both the user's own items and public ones.
    side = [entry for entry in story.entries if (entry.channel == "own") == (shown.channel == "own")]
    languages = list(by_language(side).values())
    if not all(any(statement_worth(entry.headline) >= STATEMENT for entry in own) for own in languages):
        languages = [side]
    return {shown.id}.union(*map(core_ids, languages))

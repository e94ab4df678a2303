"""Noticing that entries came and left a source's list between two polls."""

from collections.abc import Collection
from typing import NamedTuple

from buzz.models.times import HOUR, from_iso
from buzz.sources.kind import Kind
from buzz.sources.polling.seen import SeenItems
from buzz.sources.reading import FoundRecord

_RANKINGS = ("front", "hot", "hottest", "rising", "top", "trends")  # values of a kind's `list`
_FEWEST_LISTED = 3  # a shorter list is replaced whole in the ordinary way
_MOST_PINNED = 3
_USUAL_GAPS = 1.5  # one usual gap lies between any two entries, with none missing
_EDITIONS_APART = 12 * HOUR


class Gap(NamedTuple):
    since: int  # the newest entry that was known
    until: int  # the oldest new one that is still listed
    listed_seconds: int  # how long an entry stays in the list; 0 if it gives no times


def find_gap(listed: Collection[FoundRecord], memory: SeenItems, kind: Kind) -> Gap | None:
    """The list no longer reaches back to the newest entry that it had before. A ranking turns over by nature."""
    if getattr(kind.options, "list", None) in _RANKINGS or any("rank" in found.record for found in listed):
        return None
    newest, recalled = memory.newest, [(found, memory.recall(found)) for found in listed]
    known, new = [seen for _, seen in recalled if seen], [found for found, seen in recalled if not seen]
    if not newest or len(known) > _MOST_PINNED or len(new) < _FEWEST_LISTED * max(len(known), 1):
        return None
    if any(seen.produced_at >= newest for seen in known):
        return None
    times = sorted(from_iso(found.record["produced_at"]) for found in new if found.dated)
    if not times:
        return Gap(newest, kind.now, 0)
    span, unseen = times[-1] - times[0], times[0] - newest
    is_edition = not span and unseen >= _EDITIONS_APART  # such as a day's papers, which replace the last day's
    if is_edition or unseen < _USUAL_GAPS * span / max(len(times) - 1, 1):
        return None
    return Gap(newest, times[0], span)

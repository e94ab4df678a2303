"""A group's best rank and its hours on each hot list.

A list's entry is archived when it first appears, and again only when its rank or heat has changed. Nothing records
that it has left, so time counts only up to its last sighting.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from heapq import merge
from operator import attrgetter

from buzz.brands.records import BrandHotList
from buzz.brands.tally import Ranked
from buzz.models.entry import Sighting
from buzz.models.times import hour_of, hours_between, iso
from buzz.text.urls import web_link


class Stays:
    """When some entries were on their lists, from the sightings of all entries in time order.

    An hour counts if the entry was seen in it. So does one between two of its sightings, if the list was polled in that
    hour and no other entry had taken its place by then.
    """

    def __init__(
        self,
        entries: Mapping[str, Ranked],
        sightings: Iterable[Sighting],
        newcomers: Callable[[int], Iterable[Sighting]],
        start: int,
    ) -> None:
        """`newcomers` gives the entries that first appeared in an hour. It is costly, so it is asked only in doubt."""
        self._newcomers = cache(newcomers)
        self._hours: dict[str, set[int]] = defaultdict(set)
        self._best: dict[str, tuple[int, int]] = {}  # the rank, and when it was first seen
        holders: dict[str, dict[int, Sighting]] = defaultdict(dict)  # of each source's ranks, among `entries`
        last: dict[str, Sighting] = {}
        polled: dict[str, set[int]] = defaultdict(set)  # hours since an entry's last sighting, while it had its rank
        first = [Sighting(name, one.source, one.at, one.rank) for name, one in entries.items() if one.at >= start]
        for seen in merge(sorted(first, key=attrgetter("at")), sightings, key=attrgetter("at")):
            if not seen.rank:
                continue
            held, hour = holders[seen.source], hour_of(seen.at)
            if displaced := held.pop(seen.rank, None):
                polled[displaced.id].discard(hour)
            for holder in held.values():
                polled[holder.id].add(hour)
            if seen.id not in entries:
                continue
            if before := last.get(seen.id):
                if before.rank and held.get(before.rank) is before:
                    del held[before.rank]
                self._hours[seen.id] |= self._kept(before, polled.pop(seen.id, set()) - {hour_of(before.at), hour})
            held[seen.rank] = last[seen.id] = seen
            self._hours[seen.id].add(hour)
            self._best[seen.id] = min(self._best.get(seen.id, (seen.rank, seen.at)), (seen.rank, seen.at))

    def _kept(self, seen: Sighting, hours: set[int]) -> set[int]:
        """Those of the hours after a sighting that came before a newcomer took its place."""
        for hour in hours_between(seen.at, max(hours)) if hours else ():
            if any(
                (new.source, new.rank) == (seen.source, seen.rank) and new.at > seen.at for new in self._newcomers(hour)
            ):
                return {earlier for earlier in hours if earlier < hour}
        return hours

    def hot_lists(self, entries: Mapping[str, Ranked]) -> list[BrandHotList]:
        """Of one group's entries. Two that are on a list in the same hour make one hour, and promotion makes none."""
        by_source = defaultdict(list)
        for name, entry in entries.items():
            if name in self._best and not entry.promotional:
                by_source[entry.source].append(name)
        rows = []
        for source, names in by_source.items():
            (rank, at), best = min((self._best[name], name) for name in names)
            row = BrandHotList(
                source=source,
                best_rank=rank,
                hours=len({hour for name in names for hour in self._hours[name]}),
                entries=len(names),
                at=iso(at),
                headline=entries[best].headline,
                url=web_link(entries[best].url),
                message_id=best,
            )
            rows.append(row)
        return sorted(rows, key=lambda row: (row.best_rank, -row.hours, row.source))

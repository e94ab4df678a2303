"""Takes entries out of the hours that count them, and decides afresh what their copies are.

Each step follows from the ids and times alone, never from the entries that go. So a removal that died is finished by
running it again.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence

from msgspec import structs

from buzz.config.config import Config
from buzz.ledger.busy.hours import BusyHours
from buzz.ledger.counts import count_hour
from buzz.ledger.hour import HourChange
from buzz.ledger.reposts import RepostLink
from buzz.ledger.reposts_table import SignatureTable
from buzz.ledger.store import Ledger
from buzz.models.entry import Entry
from buzz.models.times import DAY, hour_of, hours_between


class Removal:
    """`find_copies` gives, by hour, the links that some entries have with the stored ones."""

    def __init__(
        self,
        ledger: Ledger,
        busy: BusyHours,
        find_copies: Callable[[list[Entry]], Mapping[int, Sequence[RepostLink]]],
        generation: int,
        config: Config,
    ) -> None:
        self._ledger, self._busy, self._find_copies = ledger, busy, find_copies
        self._generation, self._config = generation, config

    def drop_entries(self, times: Mapping[str, int]) -> None:
        by_hour: dict[int, dict[str, int]] = defaultdict(dict)
        for identity, at in times.items():
            by_hour[hour_of(at)][identity] = at
        hours = sorted(by_hour.keys() & self._ledger.touched.keys())
        self._ledger.touch(hours, self._generation)
        for hour in hours:
            if hour in self._ledger.busy:
                self._busy.drop(by_hour[hour])
            elif (change := HourChange(self._ledger.working_set(hour))).drop(by_hour[hour]):
                self._save(change)

    def drop_sightings(self, ids: Collection[str], hours: Collection[int]) -> None:
        held = sorted(self._ledger.touched.keys() & hours)
        self._ledger.touch(held, self._generation)
        for hour in held:
            working_set = self._ledger.working_set(hour)
            working_set.sightings = [sighting for sighting in working_set.sightings if sighting.id not in ids]
            self._save(HourChange(working_set))

    def relink_copies(self, times: Mapping[str, int]) -> None:
        """A copy of one of these becomes a copy of the earliest item that it still matches, or an original."""
        times = self._ledger.public_among(times)  # own data has no copies, and the search is long
        reach, own_hours = self._config.settings.reposts.days * DAY, set(map(hour_of, times.values()))
        near = set[int]().union(*(hours_between(hour, hour + reach) for hour in own_hours))
        for hour in sorted(near & self._ledger.touched.keys()):
            if not (orphans := self._copies_in(hour, times)):
                continue
            links = self._find_copies([structs.replace(entry, repost_of=None) for entry in orphans]).get(hour, ())
            found = {link.copy_id: link.original_id for link in links}
            if hour in self._ledger.busy:
                self._busy.relink(orphans, found)
            else:
                self._ledger.touch([hour], self._generation)
                change = HourChange(self._ledger.working_set(hour))
                change.relink({entry.id: found.get(entry.id) for entry in orphans})
                self._save(change)

    def _copies_in(self, hour: int, ids: Collection[str]) -> list[Entry]:
        if hour in self._ledger.busy:
            return self._busy.copies_in(hour, ids)
        table = self._ledger.signatures(hour)
        entries = self._ledger.working_set(hour).entries if table and table.flagged.any() else ()
        return [entry for entry in entries if entry.repost_of in ids]

    def _save(self, change: HourChange) -> None:
        working_set = change.working_set
        counts = count_hour(working_set.hour, working_set.entries, self._config) if change.recount else None
        self._ledger.save(change, SignatureTable.build(() if working_set.sampled else working_set.entries), counts)

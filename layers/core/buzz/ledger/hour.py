"""The working set of an hour, or of a busy hour's slot, and a change to it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from msgspec import Struct, structs

from buzz.models.arrival import Arrival
from buzz.models.entry import Entry, Sighting

_ENTRY_WEIGHT = 60  # an entry's own memory, in terms


class WorkingSet(Struct):
    hour: int
    entries: list[Entry] = []  # by time and id
    sightings: list[Sighting] = []
    sampled: bool = False  # a busy hour: these are some of the entries, and its slots hold them all

    def weight(self) -> int:
        """Memory in units of about 25 bytes, for bounding how many hours are held at once."""
        return sum(_ENTRY_WEIGHT + len(entry.terms) for entry in self.entries) + len(self.sightings) * 10


@dataclass
class HourChange:
    """A working set that was changed in memory, with what must be archived before it is saved."""

    working_set: WorkingSet
    items: list[Arrival] = field(default_factory=list)
    sightings: list[Arrival] = field(default_factory=list)
    revised: bool = False  # stored entries were flagged or taken out
    replaced: int = 0  # how many of `items` were there before

    @property
    def recount(self) -> bool:
        return bool(self.items) or self.revised

    def add_items(self, arrivals: list[Arrival], generation: int) -> list[Arrival]:
        """Merge by id. Returns the repeats that bring another rank or heat."""
        entries = self.working_set.entries
        known = {entry.id: entry for entry in entries}
        moved = []
        for arrival in arrivals:
            entry = arrival.entry
            if (stored := known.setdefault(entry.id, entry)) is entry:
                entry.generation = 0 if arrival.seed else generation
                entries.append(entry)
                self.items.append(arrival)
            elif arrival.again:
                # Its story and the tick that first saw it stay, so nothing is told again.
                entry.angle, entry.generation, entry.stands_for = stored.angle, stored.generation, stored.stands_for
                for name in Entry.__struct_fields__:
                    setattr(stored, name, getattr(entry, name))
                self.items.append(structs.replace(arrival, entry=stored))
                self.replaced += 1
            elif is_ranked(entry) and (stored.rank, stored.heat) != (entry.rank, entry.heat):
                moved.append(arrival)
        entries.sort(key=lambda entry: (entry.at, entry.id))
        return moved

    def add_sightings(self, arrivals: list[Arrival], generation: int) -> None:
        sightings = self.working_set.sightings
        known = {(sighting.at, sighting.id) for sighting in sightings}
        for arrival in arrivals:
            entry = arrival.entry
            if (arrival.seen_at, entry.id) not in known:
                known.add((arrival.seen_at, entry.id))
                stamp = 0 if arrival.seed else generation
                sightings.append(Sighting(entry.id, entry.source, arrival.seen_at, entry.rank, entry.heat, stamp))
                self.sightings.append(arrival)
        sightings.sort(key=lambda sighting: (sighting.at, sighting.id))

    def flag_reposts(self, originals: dict[str, str]) -> int:
        """Returns how many entries became reposts."""
        copies = [entry for entry in self.working_set.entries if entry.id in originals and entry.repost_of is None]
        for entry in copies:
            entry.repost_of = originals[entry.id]
        self.revised |= bool(copies)
        return len(copies)

    def relink(self, originals: Mapping[str, str | None]) -> None:
        """Sets these entries' flags, whatever they were."""
        for entry in self.working_set.entries:
            entry.repost_of = originals.get(entry.id, entry.repost_of)
        self.revised = True

    def drop(self, ids: Collection[str]) -> bool:
        """Returns whether any was there."""
        entries = self.working_set.entries
        self.working_set.entries = [entry for entry in entries if entry.id not in ids]
        self.revised |= (dropped := len(self.working_set.entries) < len(entries))
        return dropped


def is_ranked(entry: Entry) -> bool:
    return entry.rank is not None or entry.heat is not None

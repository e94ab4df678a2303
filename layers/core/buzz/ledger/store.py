"""The store that the fold writes to, and its form in memory for backtests."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Protocol

from buzz.ledger.baseline import Baseline
from buzz.ledger.busy.slots import SlotSummary
from buzz.ledger.counts import HourCounts
from buzz.ledger.history import History
from buzz.ledger.hour import HourChange, WorkingSet
from buzz.ledger.reposts_table import SignatureTable
from buzz.models.arrival import Arrival
from buzz.models.entry import Entry, Sighting
from buzz.models.learned import LearnedWord
from buzz.models.times import slots_of
from buzz.models.version import Fingerprint, time_of


class Ledger(History, Protocol):
    """History with one writer, and the shards that it waits for."""

    @property
    def touched(self) -> Mapping[int, int]:
        """Each hour that holds anything, with the generation that last changed it."""

    @property
    def busy(self) -> Mapping[int, bool]:
        """Each hour that is kept in slots, and whether its counts and working set are up to date with them."""

    def times_of(self, ids: Iterable[str]) -> dict[str, int]:
        """For each known identity, the time at which it counts."""

    def fingerprints(self, ids: Iterable[str]) -> dict[str, Fingerprint]: ...

    def claim(self, fingerprints: Mapping[str, Fingerprint]) -> None: ...

    def unclaim(self, ids: Collection[str]) -> None:
        """They are new again, to the fold and to an upload."""

    def working_set(self, hour: int) -> WorkingSet: ...

    def signatures(self, hour: int) -> SignatureTable | None: ...

    def begin(self, changes: Sequence[HourChange]) -> None:
        """Show these working sets in place of the stored ones until they are saved."""

    def touch(self, hours: Iterable[int], generation: int) -> None:
        """Call before saving, so that readers learn of a change even if the writer dies."""

    def save(self, change: HourChange, signatures: SignatureTable, counts: HourCounts | None) -> None:
        """`counts` is None where they did not change. Counts of no items are not kept."""

    def archive_only(self, arrivals: Sequence[Arrival]) -> int:
        """Keep what is too old to count. Returns how many items were not in the archive yet."""

    def archive_hour(self, hour: int, lines: Sequence[bytes]) -> None: ...

    def unarchive(self, times: Mapping[str, int]) -> None:
        """Takes each id out of the archive's hour for that time."""

    def note_edits(self, hours: Collection[int]) -> None:
        """Says that these hours have lost an item's earlier version."""

    def public_among(self, times: Mapping[str, int]) -> Mapping[str, int]:
        """At least those that the archive holds as public items at that time."""

    def sighted_hours(self, ids: Collection[str], since: int) -> list[int]:
        """The hours that hold a sighting of one of the ids."""

    def unarchive_sightings(self, ids: Collection[str], hours: Iterable[int]) -> None: ...

    def mark_busy(self, hours: Collection[int], generation: int, *, merged: bool) -> None:
        """Touches them too."""

    def unmark_busy(self, hour: int) -> None: ...

    def drop_slots(self, hours: Collection[int]) -> None: ...

    def slot(self, start: int) -> WorkingSet: ...

    def slot_signatures(self, start: int) -> SignatureTable | None: ...

    def save_slot(self, slot: WorkingSet) -> None: ...

    def summary(self, start: int) -> SlotSummary | None: ...

    def save_summary(self, start: int, summary: SlotSummary) -> None: ...

    def forget_before(self, hour: int) -> None: ...

    def save_baseline(self, baseline: Baseline) -> None: ...

    def learned(self) -> Sequence[LearnedWord]: ...

    def save_learned(self, words: Sequence[LearnedWord]) -> None: ...


class MemoryLedger:
    def __init__(self) -> None:
        self.touched: dict[int, int] = {}
        self.busy: dict[int, bool] = {}
        self._slots: dict[int, tuple[WorkingSet, SignatureTable]] = {}
        self._summaries: dict[int, SlotSummary] = {}
        self._fingerprints: dict[str, Fingerprint] = {}
        self._working_sets: dict[int, WorkingSet] = {}
        self._signatures: dict[int, SignatureTable] = {}
        self._counts: dict[int, HourCounts] = {}
        self._baseline = Baseline()
        self._learned: Sequence[LearnedWord] = ()

    def entries(self, hour: int) -> Sequence[Entry]:
        return self.working_set(hour).entries

    def sightings(self, hour: int) -> Sequence[Sighting]:
        return self.working_set(hour).sightings

    def counts(self, hour: int) -> HourCounts | None:
        return self._counts.get(hour)

    def baseline(self) -> Baseline:
        return self._baseline

    def times_of(self, ids: Iterable[str]) -> dict[str, int]:
        return {identity: time_of(held) for identity, held in self.fingerprints(ids).items()}

    def fingerprints(self, ids: Iterable[str]) -> dict[str, Fingerprint]:
        return {identity: self._fingerprints[identity] for identity in ids if identity in self._fingerprints}

    def claim(self, fingerprints: Mapping[str, Fingerprint]) -> None:
        self._fingerprints.update(fingerprints)

    def unclaim(self, ids: Collection[str]) -> None:
        for identity in ids:
            self._fingerprints.pop(identity, None)

    def working_set(self, hour: int) -> WorkingSet:
        return self._working_sets.get(hour) or WorkingSet(hour)

    def signatures(self, hour: int) -> SignatureTable | None:
        return self._signatures.get(hour)

    def begin(self, changes: Sequence[HourChange]) -> None:
        self._working_sets.update((change.working_set.hour, change.working_set) for change in changes)

    def touch(self, hours: Iterable[int], generation: int) -> None:
        self.touched.update(dict.fromkeys(hours, generation))

    def save(self, change: HourChange, signatures: SignatureTable, counts: HourCounts | None) -> None:
        hour = change.working_set.hour
        self._signatures[hour] = signatures
        if counts and counts.items:
            self._counts[hour] = counts
        elif counts:
            self._counts.pop(hour, None)

    def archive_only(self, arrivals: Sequence[Arrival]) -> int:
        return len({arrival.entry.id for arrival in arrivals if not arrival.sighting})

    def archive_hour(self, hour: int, lines: Sequence[bytes]) -> None:
        """A backtest keeps no archive."""

    def unarchive(self, times: Mapping[str, int]) -> None:
        """A backtest keeps no archive."""

    def note_edits(self, hours: Collection[int]) -> None:
        """A backtest keeps no reports."""

    def public_among(self, times: Mapping[str, int]) -> Mapping[str, int]:
        return times

    def sighted_hours(self, ids: Collection[str], since: int) -> list[int]:
        return [hour for hour in self.touched if any(sighting.id in ids for sighting in self.sightings(hour))]

    def unarchive_sightings(self, ids: Collection[str], hours: Iterable[int]) -> None:
        """A backtest keeps no archive."""

    def mark_busy(self, hours: Collection[int], generation: int, *, merged: bool) -> None:
        self.busy.update(dict.fromkeys(hours, merged))
        self.touch(hours, generation)

    def unmark_busy(self, hour: int) -> None:
        del self.busy[hour]

    def drop_slots(self, hours: Collection[int]) -> None:
        for slot in (slot for hour in hours for slot in slots_of(hour)):
            self._slots.pop(slot, None)
            self._summaries.pop(slot, None)

    def slot(self, start: int) -> WorkingSet:
        return self._slots[start][0] if start in self._slots else WorkingSet(start)

    def slot_signatures(self, start: int) -> SignatureTable | None:
        return self._slots[start][1] if start in self._slots else None

    def save_slot(self, slot: WorkingSet) -> None:
        self._slots[slot.hour] = slot, SignatureTable.build(slot.entries)

    def summary(self, start: int) -> SlotSummary | None:
        return self._summaries.get(start)

    def save_summary(self, start: int, summary: SlotSummary) -> None:
        self._summaries[start] = summary

    def forget_before(self, hour: int) -> None:
        for old in [old for old in self.touched if old < hour]:
            self.drop_slots([old])
            for hours in (self.touched, self.busy, self._working_sets, self._signatures, self._counts):
                hours.pop(old, None)

    def save_baseline(self, baseline: Baseline) -> None:
        self._baseline = baseline

    def learned(self) -> Sequence[LearnedWord]:
        return self._learned

    def save_learned(self, words: Sequence[LearnedWord]) -> None:
        self._learned = words

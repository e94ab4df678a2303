"""Brings busy hours up to date. Their slots hold every entry; their working sets hold the slots' samples."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

from msgspec import structs

from buzz.config.config import Config
from buzz.ledger.busy.slots import add_counts, is_busy
from buzz.ledger.busy.tasks import Archive, Copies, Count, Done, Revise, Rounds, Take, Task
from buzz.ledger.counts import HourCounts, count_hour
from buzz.ledger.hour import HourChange, is_ranked
from buzz.ledger.reposts import RepostLink
from buzz.ledger.reposts_table import SignatureTable
from buzz.ledger.store import Ledger
from buzz.models.arrival import Arrival
from buzz.models.entry import Entry
from buzz.models.times import hour_of, slot_of, slots_of


class BusyHours:
    """`annotate` gives a sample its angles before it is saved."""

    def __init__(
        self, ledger: Ledger, rounds: Rounds, annotate: Callable[[Sequence[Entry]], None], generation: int
    ) -> None:
        self._ledger, self._rounds, self._annotate, self._generation = ledger, rounds, annotate, generation
        # A fold that died does not say which slots it had changed.
        self._uncounted = {slot for hour, merged in ledger.busy.items() if not merged for slot in slots_of(hour)}

    def take(self, items: Mapping[int, Sequence[Arrival]]) -> Done:
        """Archives the items, by hour, and puts them in their slots. `settle` must follow."""
        archives = [Archive(hour, [arrival.line for arrival in arrivals]) for hour, arrivals in items.items()]
        takes: dict[int, Take] = {}

        def take_at(at: int) -> Take:
            slot = slot_of(at)
            return takes.get(slot) or takes.setdefault(slot, Take(slot, [], [], self._generation))

        for hour, arrivals in items.items():
            for entry in () if hour in self._ledger.busy else self._ledger.working_set(hour).entries:
                take_at(entry.at).carried.append(entry)
            for arrival in arrivals:
                needed = arrival.line if is_ranked(arrival.entry) else b""  # it may turn out to be a sighting
                take_at(arrival.entry.at).arrivals.append(structs.replace(arrival, line=needed))
        tasks: list[Task] = [*archives, *takes.values()]
        done = self._rounds.run(tasks)
        self._uncounted.update(takes)
        self._ledger.mark_busy(items, self._generation, merged=False)
        return done

    def settle(self, links: Collection[RepostLink]) -> int:
        """Flags the copies, counts the slots that changed and merges their hours. Returns how many were flagged."""
        originals: dict[int, dict[str, str]] = defaultdict(dict)
        for link in links:
            originals[slot_of(link.copy_at)][link.copy_id] = link.original_id
        slots = sorted(self._uncounted | originals.keys())
        if not slots:
            return 0
        hours = sorted(set(map(hour_of, slots)))
        self._ledger.mark_busy(hours, self._generation, merged=False)
        done = self._rounds.run([Count(slot, originals[slot]) for slot in slots])
        for hour in hours:
            self._merge(hour)
        self._ledger.mark_busy(hours, self._generation, merged=True)
        self._uncounted.clear()
        return done.flagged

    def drop(self, times: Mapping[str, int]) -> None:
        tasks = {slot: Revise(slot) for slot in set(map(slot_of, times.values()))}
        for identity, at in times.items():
            tasks[slot_of(at)].dropped.add(identity)
        self._revise(tasks)

    def copies_in(self, hour: int, originals: Collection[str]) -> list[Entry]:
        ids = set(originals)
        return self._rounds.run([Copies(slot, ids) for slot in slots_of(hour)]).signed

    def relink(self, copies: Sequence[Entry], originals: Mapping[str, str]) -> None:
        """A copy that `originals` lacks is one no longer."""
        tasks = {slot: Revise(slot) for slot in {slot_of(entry.at) for entry in copies}}
        for entry in copies:
            tasks[slot_of(entry.at)].originals[entry.id] = originals.get(entry.id)
        self._revise(tasks)

    def make_whole(self, hour: int, config: Config) -> None:
        """If so few items are left that it would never have been busy, the working set holds them all again."""
        counts = self._ledger.counts(hour)
        if counts and counts.items > config.settings.storage.busy_hour_items:
            return
        entries = [entry for slot in slots_of(hour) for entry in self._ledger.slot(slot).entries]
        if is_busy(hour, [entry.at for entry in entries], config):
            return
        self._ledger.mark_busy([hour], self._generation, merged=False)
        working_set = self._ledger.working_set(hour)
        known = {entry.id: entry for entry in working_set.entries}
        for entry in entries:
            shown = known.get(entry.id)
            entry.angle, entry.generation = (shown.angle, shown.generation) if shown else (entry.angle, 0)
            entry.stands_for = 1
        working_set.entries, working_set.sampled = entries, False
        change = HourChange(working_set)
        self._ledger.begin([change])
        self._annotate(entries)
        self._ledger.save(change, SignatureTable.build(entries), count_hour(hour, entries, config))
        self._ledger.unmark_busy(hour)

    def _revise(self, tasks: Mapping[int, Revise]) -> None:
        self._ledger.mark_busy(set(map(hour_of, tasks)), self._generation, merged=False)
        self._rounds.run(list(tasks.values()))
        self._uncounted.update(tasks)
        self.settle(())

    def _merge(self, hour: int) -> None:
        working_set = self._ledger.working_set(hour)
        known = {entry.id: entry for entry in working_set.entries}
        sample: list[Entry] = []

        def parts() -> Iterator[HourCounts]:
            for summary in filter(None, map(self._ledger.summary, slots_of(hour))):
                sample.extend(self._as_known(entry, known.get(entry.id)) for entry in summary.sample)
                yield summary.counts

        counts = add_counts(hour, parts())
        working_set.entries, working_set.sampled = sample, True
        change = HourChange(working_set)
        self._ledger.begin([change])
        self._annotate(sample)
        self._ledger.save(change, SignatureTable.build(()), counts)

    def _as_known(self, entry: Entry, known: Entry | None) -> Entry:
        """Only the working set says which angle an entry has, and which tick first saw it."""
        if known is None:
            entry.generation = entry.generation and self._generation
            return entry
        entry.angle, entry.generation = known.angle, known.generation
        return known if entry == known else entry

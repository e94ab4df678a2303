"""Merges arrivals into hourly working sets. Doing it twice, in part or in another order gives the same counts.

Nothing is added to a stored number. Entries merge by id, a repost flag stays on while its original is there, and
an hour's counts are recomputed from its entries.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import islice
from operator import attrgetter

from buzz.config.config import Config
from buzz.ledger.busy.hours import BusyHours
from buzz.ledger.busy.slots import head_start, is_busy
from buzz.ledger.busy.tasks import Claim, Rounds, Search, Shards, signatures_of
from buzz.ledger.counts import count_hour
from buzz.ledger.edits import Edits
from buzz.ledger.hour import HourChange, is_ranked
from buzz.ledger.removal import Removal
from buzz.ledger.reposts import RepostLink, RepostSearch
from buzz.ledger.reposts_table import SignatureTable
from buzz.ledger.store import Ledger
from buzz.models.arrival import Arrival
from buzz.models.entry import Entry
from buzz.models.times import DAY, hour_of, hours_between

# Late items can touch many hours. They are folded in groups of about this weight, some 100 MB.
_GROUP_WEIGHT = 4_000_000

_ByHour = dict[int, list[Arrival]]


def oldest_counted_hour(now: int, config: Config) -> int:
    """An item from before this hour is only archived."""
    return hour_of(now - config.settings.storage.retention_days * DAY)


class Fold:
    """One tick's folding. `tally` counts the new items, the duplicates, and the reposts among the new.

    `annotate` is given the new entries before they are saved, so that what it writes on them is stored too.
    `shards` only share the work: any number of them gives the same result.
    """

    def __init__(
        self,
        ledger: Ledger,
        annotate: Callable[[Sequence[Entry], int], None],
        generation: int,
        now: int,
        config: Config,
        shards: Shards | None = None,
    ) -> None:
        self._ledger = ledger
        self._give_angles = annotate
        self._generation = generation
        self._now = now
        self._config = config
        self._rounds = Rounds(ledger, config, shards)
        self._busy = BusyHours(ledger, self._rounds, self._annotate, generation)
        self._removal = Removal(ledger, self._busy, lambda new: self._find_copies(new, {}), generation, config)
        self._edits = Edits(ledger, self._rounds, self._removal)
        self.tally = Counter(new=0, duplicates=0, reposts=0)
        self.replaced = 0  # entries that were analysed again, or edited

    def add(self, arrivals: Sequence[Arrival]) -> None:
        oldest = oldest_counted_hour(self._now, self._config)
        latest, times, edited = self._edits.sift(arrivals)
        self.replaced += edited
        new = self._ledger.archive_only([arrival for arrival in latest if arrival.hour < oldest])
        items, sightings = self._identify([arrival for arrival in latest if arrival.hour >= oldest], times)
        new += self._add_to_busy_hours({hour: items.pop(hour) for hour in self._busy_among(items)}, sightings)
        for changes in self._merged_groups(items, sightings):
            new += sum(len(change.items) - change.replaced for change in changes)
            self.replaced += sum(change.replaced for change in changes)
            self._settle(changes)
        self.tally.update(new=new, duplicates=len(arrivals) - new)

    def remove(self, times: Mapping[str, int]) -> None:
        """Leaves the ledger as if these ids, each with its `produced_at`, had never come.

        The archive goes last, so whatever a removal that died has left undone can still be found there.
        """
        if not times:
            return
        ledger, hours = self._ledger, set(map(hour_of, times.values()))
        self._busy.settle(())
        self._removal.drop_entries(times)
        self._removal.relink_copies(times)
        for hour in sorted(hours & ledger.busy.keys()):
            self._busy.make_whole(hour, self._config)
        ledger.drop_slots(hours - ledger.busy.keys())
        # Polls may be folded out of order, so a sighting can be a little older than its item.
        sighted = ledger.sighted_hours(times, since=min(hours) - DAY)
        self._removal.drop_sightings(times, sighted)
        ledger.unarchive_sightings(times, sighted)
        claimed = {**times, **ledger.times_of(times)}
        ledger.unclaim({identity for identity, at in claimed.items() if hour_of(at) == hour_of(times[identity])})
        ledger.unarchive(times)

    def _identify(self, arrivals: list[Arrival], claimed: Mapping[str, int]) -> tuple[_ByHour, _ByHour]:
        """Items and sightings."""
        claims = (arrival.entry for arrival in arrivals if not arrival.sighting and arrival.entry.id not in claimed)
        times = {entry.id: entry.at for entry in sorted(claims, key=attrgetter("at"), reverse=True)}
        width = self._rounds.width
        shares = (dict(islice(times.items(), first, None, width)) for first in range(width))
        times |= self._rounds.run([Claim(share) for share in shares if share]).times
        times |= claimed
        items, sightings = defaultdict(list), defaultdict(list)
        for arrival in arrivals:
            entry = arrival.entry
            if not arrival.sighting and times[entry.id] == entry.at:
                items[hour_of(entry.at)].append(arrival)
            elif arrival.sighting or is_ranked(entry):
                sightings[hour_of(arrival.seen_at)].append(arrival)
        return items, sightings

    def _busy_among(self, items: _ByHour) -> list[int]:
        """The hours that are busy, or are with these items."""

        def becomes_busy(hour: int) -> bool:
            stored = self._ledger.working_set(hour).entries
            if len(stored) + len(items[hour]) <= head_start(self._config):
                return False
            entries = (*stored, *(arrival.entry for arrival in items[hour]))
            return is_busy(hour, {entry.id: entry.at for entry in entries}.values(), self._config)

        return [hour for hour in sorted(items) if hour in self._ledger.busy or becomes_busy(hour)]

    def _add_to_busy_hours(self, items: _ByHour, sightings: _ByHour) -> int:
        """Returns how many were new. Without items, it still finishes what a fold that died left undone."""
        taken = self._busy.take(items)
        self.replaced += taken.replaced
        for moved in taken.moved:
            sightings[hour_of(moved.seen_at)].append(moved)
        self._flag_stored(self._find_copies(taken.signed, {}))
        return taken.new

    def _merged_groups(self, items: _ByHour, sightings: _ByHour) -> Iterator[list[HourChange]]:
        """Oldest first, so that a sighting found among one hour's items can still join its own, later hour."""
        group: list[HourChange] = []
        weight = 0
        while items or sightings:
            hour = min(items.keys() | sightings.keys())
            change = HourChange(self._ledger.working_set(hour))
            for moved in change.add_items(items.pop(hour, []), self._generation):
                sightings[hour_of(moved.seen_at)].append(moved)
            change.add_sightings(sightings.pop(hour, []), self._generation)
            if change.sightings and hour in self._ledger.busy:  # at once, before the hour is merged again
                self._ledger.touch([hour], self._generation)
                self._ledger.save(change, SignatureTable.build(()), None)
            elif change.items or change.sightings:
                group.append(change)
                weight += change.working_set.weight()
            if weight >= _GROUP_WEIGHT:
                yield group
                group, weight = [], 0
        if group:
            yield group

    def _settle(self, changes: list[HourChange]) -> None:
        self._ledger.begin(changes)
        by_hour = {change.working_set.hour: change for change in changes}
        by_id = {arrival.entry.id: arrival.entry for change in changes for arrival in change.items}
        new = sorted(by_id.values(), key=attrgetter("at", "id"))
        signatures = {hour: SignatureTable.build(change.working_set.entries) for hour, change in by_hour.items()}
        copies = self._find_copies(new, signatures)
        self._ledger.touch(by_hour.keys() | copies.keys(), self._generation)
        for hour in by_hour.keys() & copies.keys():
            self._flag(by_hour[hour], copies.pop(hour))
            del signatures[hour]
        self._annotate(new)
        # A saved original is no longer new, so a redo would not look for its copies. Their hours are saved first.
        self._flag_stored(copies)
        for hour in sorted(by_hour, reverse=True):
            self._save(by_hour[hour], signatures.get(hour))

    def _annotate(self, entries: Sequence[Entry]) -> None:
        if unplaced := [entry for entry in entries if not entry.angle]:
            self._give_angles(unplaced, self._now)

    def _find_copies(self, new: list[Entry], unsaved: dict[int, SignatureTable]) -> dict[int, list[RepostLink]]:
        """By hour, each newly found copy with its original, which is from the earliest hour that has one."""
        copies: dict[int, list[RepostLink]] = defaultdict(list)
        if not new:
            return copies
        hours, busy = self._hours_near(new), self._ledger.busy
        whole = (hour for hour in hours if hour not in busy)
        tables = (unsaved[hour] if hour in unsaved else self._ledger.signatures(hour) for hour in whole)
        links = list(RepostSearch(new, self._config).links(filter(None, tables)))
        if (slotted := [hour for hour in hours if hour in busy]) and (signed := signatures_of(new)):
            width = min(self._rounds.width, len(slotted))
            links += self._rounds.run([Search(slotted[first::width], signed) for first in range(width)]).links
        links.sort(key=lambda link: hour_of(link.original_at))
        for link in {link.copy_id: link for link in reversed(links)}.values():
            copies[hour_of(link.copy_at)].append(link)
        return copies

    def _hours_near(self, new: Sequence[Entry]) -> list[int]:
        margin, touched = self._config.settings.reposts.days * DAY, self._ledger.touched
        own_hours = {hour_of(entry.at) for entry in new}
        near = set().union(*(hours_between(own - margin, own + margin) for own in own_hours))
        return sorted(own_hours | (near & touched.keys()))

    def _flag_stored(self, copies: dict[int, list[RepostLink]]) -> None:
        busy = self._ledger.busy
        self._ledger.touch(copies, self._generation)
        for hour in sorted(copies.keys() - busy.keys()):
            self._flag(change := HourChange(self._ledger.working_set(hour)), copies[hour])
            self._save(change)
        self.tally["reposts"] += self._busy.settle([link for hour in copies if hour in busy for link in copies[hour]])

    def _flag(self, change: HourChange, links: Collection[RepostLink]) -> None:
        self.tally["reposts"] += change.flag_reposts({link.copy_id: link.original_id for link in links})

    def _save(self, change: HourChange, signatures: SignatureTable | None = None) -> None:
        hour, entries = change.working_set.hour, change.working_set.entries
        counts = count_hour(hour, entries, self._config) if change.recount else None
        self._ledger.save(change, SignatureTable.build(entries) if signatures is None else signatures, counts)

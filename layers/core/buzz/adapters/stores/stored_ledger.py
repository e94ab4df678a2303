"""The ledger on AWS: fingerprints, counts and baselines in DynamoDB; working sets and the archive in S3."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import cast

from buzz.adapters.aws.sharded_rows import put_sharded
from buzz.adapters.aws.table import VersionedRow
from buzz.adapters.services import Services
from buzz.adapters.stores import archive, slot_files
from buzz.adapters.stores.archive_scan import archived_items
from buzz.adapters.stores.baseline_copies import write_baseline
from buzz.adapters.stores.codec import pack
from buzz.adapters.stores.commit_row import read_commit
from buzz.adapters.stores.damage import Damaged, unpacking
from buzz.adapters.stores.edited_hours import note_edits
from buzz.adapters.stores.hour_cache import HourCache
from buzz.adapters.stores.hour_files import SLOTS, hour_key, pack_hour, read_signatures, read_slot, skim, slot_key
from buzz.adapters.stores.learned_words import read_learned, write_learned
from buzz.adapters.stores.search_index.outdating import outdate
from buzz.adapters.stores.stored_history import BASELINE_KEY, FOLD_KEY, FoldRow, StoredHistory, counts_key
from buzz.adapters.stores.story_book import write_book
from buzz.adapters.stores.story_links import read_links
from buzz.adapters.stores.story_records import recorded_book
from buzz.adapters.stores.upload_register import strike_off
from buzz.alerts.tick import kept_seconds
from buzz.ledger.baseline import Baseline
from buzz.ledger.busy.slots import SlotSummary
from buzz.ledger.counts import HourCounts
from buzz.ledger.hour import HourChange, WorkingSet
from buzz.ledger.reposts_table import SignatureTable
from buzz.models.arrival import Arrival
from buzz.models.clock import CLOCK_SLACK, TrustedTime
from buzz.models.learned import LearnedWord
from buzz.models.times import DAY, hour_of, iso
from buzz.models.version import Fingerprint, Version, time_of
from buzz.stories.book import KnownStory, StoryBook
from buzz.stories.languages.links import Links

# Longer than the detect function may run, and shorter than the gap between ticks.
LEASE_SECONDS = 270
_LATEST_HOURS = 7  # a tick looks no further back for what is new
_CACHED_SIGNATURE_BYTES = 40_000_000


def is_leased(row: VersionedRow[FoldRow] | None, now: int) -> bool:
    """A lease that ends later than any can was taken by a wrong clock."""
    return row is not None and now < row.value.lease_until <= now + LEASE_SECONDS + CLOCK_SLACK


class StoredLedger(StoredHistory):
    """Its caches hold as long as `row` is the stored fold row: any other writer changes that row first."""

    def __init__(self, services: Services, resend: Callable[[int], object] = lambda _hour: None) -> None:
        """`resend` is given each hour whose working set is found damaged, to have its archived items sent again."""
        super().__init__(services)
        self._resend = resend
        self._signatures = HourCache(
            lambda hour: self._table_in(hour_key(hour), hour), _table_size, _CACHED_SIGNATURE_BYTES
        )
        self._unsaved: dict[int, WorkingSet] = {}
        self._learned: Sequence[LearnedWord] | None = None
        self.busy: dict[int, bool] = {}
        self.trusted = TrustedTime()
        self.row: VersionedRow[FoldRow] | None = None

    def take_lease(self, read: VersionedRow[FoldRow] | None) -> None:
        """Raises Conflict if another writer came first."""
        self.row, self.touched = read, dict(read.value.touched) if read else self._found_hours()
        self.busy = dict(read.value.busy) if read else dict.fromkeys(slot_files.summarised_hours(self._bucket), True)
        now = self._services.now()
        unknown = TrustedTime() if self.touched else TrustedTime(now, now)
        self.trusted = (read.value.trusted if read else unknown).after(now)
        self._feedback = None
        self._write_row(now + LEASE_SECONDS)

    def release(self) -> None:
        self._write_row(lease_until=0)

    def times_of(self, ids: Iterable[str]) -> dict[str, int]:
        return {identity: time_of(held) for identity, held in self.fingerprints(ids).items()}

    def fingerprints(self, ids: Iterable[str]) -> dict[str, Fingerprint]:
        by_key = {_fingerprint(identity): identity for identity in ids}
        rows = self._services.fingerprints.get_many(by_key, cast("type[Fingerprint]", Fingerprint))
        return {by_key[key]: row.value for key, row in rows.items()}

    def claim(self, fingerprints: Mapping[str, Fingerprint]) -> None:
        by_expiry: dict[int | None, dict[str, Fingerprint]] = defaultdict(dict)
        expiry = self._expiry(self._services.now())
        for identity, held in fingerprints.items():
            by_expiry[None if isinstance(held, Version) and held.lasting else expiry][_fingerprint(identity)] = held
        for expires, rows in by_expiry.items():
            self._services.fingerprints.put_many(rows, expires)

    def unclaim(self, ids: Collection[str]) -> None:
        self._services.fingerprints.delete_many(map(_fingerprint, ids))
        strike_off(self._services.bucket, ids)

    def working_set(self, hour: int) -> WorkingSet:
        return self._unsaved.get(hour) or super().working_set(hour)

    def signatures(self, hour: int) -> SignatureTable | None:
        return self._signatures.get(hour)

    def begin(self, changes: Sequence[HourChange]) -> None:
        self._unsaved |= {change.working_set.hour: change.working_set for change in changes}

    def touch(self, hours: Iterable[int], generation: int) -> None:
        assert self.row
        self.touched.update(dict.fromkeys(hours, generation))
        if (self.touched, self.busy) != (self.row.value.touched, self.row.value.busy):
            self._write_row(self.row.value.lease_until)

    def save(self, change: HourChange, signatures: SignatureTable, counts: HourCounts | None) -> None:
        """The working set goes last: an entry in it means that the item is archived and counted."""
        bucket, hour = self._services.bucket, change.working_set.hour
        archive.add_items(bucket, change.items, self._services.now())
        archive.add_sightings(bucket, change.sightings, self._services.now())
        if counts:
            self._put_counts(hour, counts)
            self._counts.put(hour, counts if counts.items else None)
        bucket.put(hour_key(hour), pack_hour(change.working_set, signatures.pack()))
        self._working_sets.put(hour, change.working_set)
        self._signatures.put(hour, signatures)
        self._unsaved.pop(hour, None)

    def archive_only(self, arrivals: Sequence[Arrival]) -> int:
        bucket, now = self._services.bucket, self._services.now()
        archive.add_sightings(bucket, [arrival for arrival in arrivals if arrival.sighting], now)
        return archive.add_items(bucket, [arrival for arrival in arrivals if not arrival.sighting], now)

    def archive_hour(self, hour: int, lines: Sequence[bytes]) -> None:
        archive.add_lines(self._services.bucket, archive.hour_key(archive.ITEMS, hour), lines, self._services.now())

    def unarchive(self, times: Mapping[str, int]) -> None:
        bucket, by_hour = self._services.bucket, defaultdict(set)
        for identity, at in times.items():
            by_hour[hour_of(at)].add(identity)
        outdate(bucket, {iso(hour)[:13]: ids for hour, ids in by_hour.items()})
        for hour, ids in by_hour.items():
            archive.remove_lines(bucket, archive.hour_key(archive.ITEMS, hour), ids, self._services.now())

    def note_edits(self, hours: Collection[int]) -> None:
        note_edits(self._services, hours)

    def public_among(self, times: Mapping[str, int]) -> Mapping[str, int]:
        hours = set(map(hour_of, times.values())) & self.touched.keys()
        items = (item for hour in hours for item in archived_items(self._bucket, hour))
        try:
            return {
                one.message_id: times[one.message_id]
                for one in items
                if one.message_id in times and one.channel != "own"
            }
        except Damaged:
            return times

    def sighted_hours(self, ids: Collection[str], since: int) -> list[int]:
        return list(archive.sighted_hours(self._bucket, ids, since))

    def unarchive_sightings(self, ids: Collection[str], hours: Iterable[int]) -> None:
        bucket, now = self._services.bucket, self._services.now()
        for hour in hours:
            archive.remove_lines(bucket, archive.hour_key(archive.SIGHTINGS, hour), ids, now)

    def mark_busy(self, hours: Collection[int], generation: int, *, merged: bool) -> None:
        self.busy.update(dict.fromkeys(hours, merged))
        self.touch(hours, generation)

    def unmark_busy(self, hour: int) -> None:
        del self.busy[hour]
        self.touch((), 0)

    def drop_slots(self, hours: Collection[int]) -> None:
        keys = {key for hour in hours for key in slot_files.slot_keys(hour)}
        self._services.bucket.delete([key for key in self._bucket.keys(SLOTS) if key in keys])

    def slot(self, start: int) -> WorkingSet:
        try:
            return read_slot(self._bucket, start)
        except Damaged as damage:
            self._lose(hour_of(start), damage)
            return WorkingSet(start)

    def slot_signatures(self, start: int) -> SignatureTable | None:
        return self._table_in(slot_key(start), hour_of(start))

    def save_slot(self, slot: WorkingSet) -> None:
        self._services.bucket.put(slot_key(slot.hour), pack_hour(slot, SignatureTable.build(slot.entries).pack()))

    def summary(self, start: int) -> SlotSummary | None:
        return slot_files.read_summary(self._bucket, start, self._services.config())

    def save_summary(self, start: int, summary: SlotSummary) -> None:
        self._services.bucket.put(slot_files.summary_key(start), pack(summary))

    def forget_before(self, hour: int) -> None:
        """Later, while the clock is in doubt. Count rows expire by themselves."""
        doubted = self.trusted.last_read - self.trusted.at
        hours = [old for old in self.touched if old < hour - doubted]
        slots = (key for old in hours if old in self.busy for key in slot_files.slot_keys(old))
        self._services.bucket.delete([*slots, *map(hour_key, hours)])
        self._drop(hours)
        self._signatures.drop(hours)
        for old in hours:
            del self.touched[old]
            self.busy.pop(old, None)

    def save_baseline(self, baseline: Baseline) -> None:
        put_sharded(self._table, BASELINE_KEY, baseline, self._expiry(self._services.now()))
        write_baseline(self._services.bucket, baseline, self._services.config())
        self._baseline = baseline

    def _load_book(self) -> StoryBook:
        return book if (book := super()._load_book()) != StoryBook() else recorded_book(self._bucket)

    def links(self) -> Links:
        return read_links(self._services.bucket)

    def save_stories(self, book: StoryBook) -> None:
        if self.trusted.leapt_to:  # nor is a story forgotten
            before = self.stories().grouped
            gone = {name: known for name, known in before.stories.items() if self._is_spared(known, book)}
            book = book.with_stories(gone, before)
        write_book(self._services.bucket, book)
        self._book = book

    def learned(self) -> Sequence[LearnedWord]:
        if self._learned is None:
            self._learned = read_learned(self._services.bucket)
        return self._learned

    def save_learned(self, words: Sequence[LearnedWord]) -> None:
        write_learned(self._services.bucket, words)
        self._learned = words

    def _write_row(self, lease_until: int) -> None:
        row = FoldRow(lease_until, dict(self.touched), self.trusted, dict(self.busy))
        self.row = self._table.replace(FOLD_KEY, row, self.row)

    def _table_in(self, key: str, hour: int) -> SignatureTable | None:
        try:
            with unpacking(key):
                packed = read_signatures(self._bucket, key)
                return None if packed is None else SignatureTable.unpack(packed)
        except Damaged as damage:
            self._lose(hour, damage)
            return None

    def _lose(self, hour: int, damage: Damaged) -> None:
        """Its items are on their way before the object goes, so a death in between loses nothing."""
        super()._lose(hour, damage)
        self._resend(hour)
        self._services.bucket.delete([damage.key])

    def _replace_book(self, damage: Damaged) -> StoryBook:
        write_book(self._services.bucket, book := super()._replace_book(damage))
        return book

    def _recount(self, hour: int) -> HourCounts | None:
        if counts := super()._recount(hour):
            self._put_counts(hour, counts)
        return counts

    def _is_spared(self, story: KnownStory, book: StoryBook) -> bool:
        too_old = story.fed < self.trusted.last_read - kept_seconds(self._services.config())
        return too_old and all(book.began(angle) is None for angle in story.angles)

    def _put_counts(self, hour: int, counts: HourCounts) -> None:
        if counts.items:
            put_sharded(self._table, counts_key(hour), counts, self._expiry(hour))
        else:
            self._table.delete_many([counts_key(hour)])

    def _found_hours(self) -> dict[int, int]:
        """In place of a fold row that is lost."""
        hours, commit = self.hours(), read_commit(self._table)
        latest = (entry for hour in hours[-_LATEST_HOURS:] for entry in skim(self._bucket, hour))
        known = commit.value.generation if commit else max((entry.whole().generation for entry in latest), default=0)
        return dict.fromkeys(hours, known)

    def _expiry(self, at: int) -> int:
        return at + kept_seconds(self._services.config()) + DAY


def _fingerprint(identity: str) -> str:
    return hashlib.blake2b(identity.encode(), digest_size=12).hexdigest()


def _table_size(table: SignatureTable | None) -> int:
    return 0 if table is None else int(table.nbytes)

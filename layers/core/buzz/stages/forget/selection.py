"""Finds the items that are to go, wherever they are on their way to the archive."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec
from msgspec import structs

from buzz.adapters.aws.bucket import ObjectInfo, ReadableBucket
from buzz.adapters.stores import archive, inbox
from buzz.adapters.stores.damage import Damaged, unpacking
from buzz.adapters.stores.hour_files import entries_of
from buzz.models.order import Order, Wanted
from buzz.models.times import HOUR, from_iso, iso
from buzz.sources.uploads.marks import id_cells


class Found(NamedTuple):
    item: archive.ArchivedItem
    at: int
    line: bytes


@dataclass
class Selection:
    found: list[Found] = field(default_factory=list)
    damaged: list[str] = field(default_factory=list)  # objects that could be read only in part
    clean: set[ObjectInfo] = field(default_factory=set)  # those that need not be read again while they stay the same

    def times(self) -> list[dict[str, int]]:
        """Each id with its time. An id that was archived at several times is in as many of them."""
        rounds: list[dict[str, int]] = []
        for identity, at in sorted({(one.item.message_id, one.at) for one in self.found}):
            if all(identity in times for times in rounds):
                rounds.append({})
            next(times for times in rounds if identity not in times)[identity] = at
        return rounds

    def items(self) -> list[Found]:
        """One for each id, oldest first."""
        return sorted({one.item.message_id: one for one in reversed(self.found)}.values(), key=lambda one: one.at)


def select(
    bucket: ReadableBucket, order: Order, earlier: Selection | None = None, beat: Callable[[], None] = lambda: None
) -> Selection:
    """`beat` is called before each object is read."""
    selection = Selection(clean=set(earlier.clean) if earlier else set())

    def take(line: bytes) -> None:
        item = archive.read_line(line)
        at = from_iso(item.produced_at)
        names = item.message_id, *_export_ids(item, line, order.wanted)
        if any(order.wanted.matches(name, item.source, item.author, at) for name in names) or order.holds(names[0]):
            selection.found.append(Found(item, at, line))

    for listed in _objects(bucket, order):
        if listed not in selection.clean:
            beat()
            before = len(selection.found)
            try:
                with unpacking(listed.key):
                    for line in _lines(bucket, listed.key):
                        take(line)
                if len(selection.found) == before and listed.etag:
                    selection.clean.add(listed)
            except Damaged:
                selection.damaged.append(listed.key)
                for line in _lines_from_entries(bucket, listed.key):
                    take(line)
    return selection


def _export_ids(item: archive.ArchivedItem, line: bytes, wanted: Wanted) -> list[str]:
    """An id column that was not read as `message_id` is a label, which means something only within its source."""
    if not (wanted.id and wanted.source):
        return []
    record = msgspec.json.decode(line)
    del record["message_id"]
    labels = labels if isinstance(labels := record.get("labels"), dict) else {}
    cells, _ = id_cells(structs.replace(item.as_item(), extra=record, labels=labels))
    return [cells, *cells.split()] if cells else []


def _objects(bucket: ReadableBucket, order: Order) -> Iterator[ObjectInfo]:
    wanted = order.wanted
    # A sighting can bear a later time than its item, so by time it goes only with the item.
    for prefix in [archive.ITEMS] if wanted.is_timed else [archive.ITEMS, archive.SIGHTINGS]:
        for listed in bucket.listing(prefix):
            if (hour := archive.hour_of_key(listed.key)) is not None and (
                hour in order.hours or (hour < wanted.end and wanted.start < hour + HOUR)
            ):
                yield listed
    yield from bucket.listing(inbox.PREFIX)


def _lines(bucket: ReadableBucket, key: str) -> Iterator[bytes]:
    if not key.startswith(inbox.PREFIX):
        return archive.each_line(bucket, key)
    return (arrival.line for arrival in inbox.peek(bucket, key))


def _lines_from_entries(bucket: ReadableBucket, key: str) -> Iterator[bytes]:
    """The working set may still hold what a damaged archive file has lost."""
    hour = archive.hour_of_key(key) if key.startswith(archive.ITEMS) else None
    for entry in () if hour is None else entries_of(bucket, hour):
        item = archive.ArchivedItem(
            entry.id,
            entry.source,
            iso(entry.at),
            entry.channel,
            entry.headline,
            entry.snippet,
            (),
            entry.url,
            entry.author,
        )
        yield msgspec.json.encode(item)

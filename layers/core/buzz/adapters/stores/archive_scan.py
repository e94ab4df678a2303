"""A walk through the archive's items, hour by hour."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from buzz.adapters.aws.batches import chunks
from buzz.adapters.aws.bucket import ReadableBucket
from buzz.adapters.stores import archive
from buzz.adapters.stores.damage import unpacking
from buzz.models.entry import Sighting
from buzz.models.times import HOUR, from_iso, iso

_AT_ONCE = 6  # a quiet hour is all waiting for S3, and six busy ones fit in memory while they are packed


def hours_with_items(bucket: ReadableBucket, start: int, end: int) -> list[int]:
    """Those that touch the time from `start` up to `end`, oldest first."""
    first, last = iso(start)[:13], iso(end - 1)[:13]
    return [_hour(stamp) for stamp in archive.hours_of_month(bucket, _shared(first, last)) if first <= stamp <= last]


def archived_sightings(bucket: ReadableBucket, start: int, end: int) -> Iterator[Sighting]:
    """Those with a rank, in time order. Raises Damaged."""
    listed = bucket.keys(f"{archive.SIGHTINGS}date={_shared(iso(start), iso(end - 1))}")
    keys = [key for key in listed if (hour := archive.hour_of_key(key)) is not None and start - HOUR < hour < end]
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        for some in chunks(sorted(keys), _AT_ONCE):
            for sightings in pool.map(partial(archive.read_ranks, bucket), some):
                yield from (seen for seen in sightings if start <= seen.at < end)


def archived_hours(
    bucket: ReadableBucket, start: int, end: int
) -> Iterator[tuple[int, Iterator[archive.ArchivedItem]]]:
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        for hours in chunks(hours_with_items(bucket, start, end), _AT_ONCE):
            yield from zip(hours, pool.map(partial(archived_items, bucket), hours), strict=True)


def own_lines(bucket: ReadableBucket, keys: Iterable[str]) -> Iterator[tuple[archive.ArchivedItem, bytes]]:
    """The user's own items in these objects, each with its line. Raises Damaged."""

    def read(key: str) -> list[tuple[archive.ArchivedItem, bytes]]:
        with unpacking(key):
            lines = archive.each_line(bucket, key)
            return [(item, line) for line in lines if (item := archive.read_line(line)).channel == "own"]

    with ThreadPoolExecutor(_AT_ONCE) as pool:
        for some in chunks(keys, 10 * _AT_ONCE):
            for found in pool.map(read, some):
                yield from found


def archived_items(bucket: ReadableBucket, hour: int) -> Iterator[archive.ArchivedItem]:
    """Raises Damaged, maybe after some items."""
    return archive.each_item(bucket, archive.hour_key(archive.ITEMS, hour))


def first_ranks(bucket: ReadableBucket, hour: int) -> list[Sighting]:
    """Those with which the hour's items came. Raises Damaged."""
    return archive.read_ranks(bucket, archive.hour_key(archive.ITEMS, hour))


def first_archived_hour(bucket: ReadableBucket) -> int | None:
    stamps = (stamp for month in reversed(archive.months(bucket)) for stamp in archive.hours_of_month(bucket, month))
    return next(map(_hour, stamps), None)


def _shared(first: str, last: str) -> str:
    """What the dates of two time stamps begin with alike."""
    return first[: next((n for n in range(10) if first[n] != last[n]), 10)]


def _hour(stamp: str) -> int:
    return from_iso(f"{stamp}:00:00Z")

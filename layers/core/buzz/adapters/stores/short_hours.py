"""Hours whose archive file was written again from the readable start of a damaged one. It looks whole, and is not."""

from contextlib import suppress

from buzz.adapters.aws.bucket import ReadableBucket
from buzz.adapters.stores import archive
from buzz.adapters.stores.archive_scan import archived_items
from buzz.adapters.stores.damage import Damaged
from buzz.adapters.stores.hour_files import entries_of
from buzz.models.times import from_iso, iso


def short_hours(bucket: ReadableBucket, start: int, end: int) -> list[Damaged]:
    """Those from `start` up to `end`. One is whole again once the archive has every item that was counted in it."""
    found = []
    for note in bucket.keys(archive.SHORT):
        stamp = note.removeprefix(archive.SHORT)
        if iso(start)[:13] <= stamp <= iso(end - 1)[:13] and archive.HOUR_STAMP.fullmatch(stamp):
            hour = from_iso(f"{stamp}:00:00Z")
            if not _is_whole(bucket, hour):
                remedy = f"add its lost items with `buzz rebuild COPY`, or delete {note} to count without them"
                found.append(Damaged(archive.hour_key(archive.ITEMS, hour), remedy))
    return found


def refuse_short_hours(bucket: ReadableBucket, start: int, end: int) -> None:
    if found := short_hours(bucket, start, end):
        raise found[0]


def _is_whole(bucket: ReadableBucket, hour: int) -> bool:
    """Without a working set, nothing says what is missing."""
    counted = {entry.id for entry in entries_of(bucket, hour)}
    with suppress(Damaged):
        return bool(counted) and not counted.difference(item.message_id for item in archived_items(bucket, hour))
    return False

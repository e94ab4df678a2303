"""Processed items on their way from the many process workers to the one fold."""

import hashlib
import zlib
from collections.abc import Callable, Iterator, Sequence

import msgspec

from buzz.adapters.aws.bucket import ReadableBucket, S3Bucket
from buzz.adapters.stores.codec import pack, unpack
from buzz.adapters.stores.damage import Damaged
from buzz.adapters.stores.hour_files import share_strings
from buzz.adapters.stores.set_aside import keep_damaged
from buzz.models.arrival import Arrival

PREFIX = "inbox/"
LISTINGS_PREFIX = "work/listings/"
FORMAT = 1
# An object is the least that a fold takes, so these bound the fold's work and memory.
_MAX_ITEMS = 5000
_MAX_HOURS = 24
_PUT_OFF = ".hour-"


def put_arrivals(bucket: S3Bucket, arrivals: Sequence[Arrival], sent_at: int) -> None:
    for part in _parts(arrivals):
        _put_batch(bucket, part, sent_at)


def put_off(bucket: S3Bucket, arrivals: Sequence[Arrival], now: int) -> list[str]:
    """Keeps one hour's arrivals for a later pass. Returns their keys."""
    return [_put_batch(bucket, part, now, f"{_PUT_OFF}{part[0].hour}") for part in _parts(arrivals)]


def put_off_hour(key: str) -> int | None:
    _, mark, hour = key.rpartition(_PUT_OFF)
    return int(hour) if mark and hour.isdecimal() else None


def wake_detect(bucket: S3Bucket, now: int) -> None:
    """A batch of nothing, so that the next tick does not idle."""
    _put_batch(bucket, [], now)


def put_listings(bucket: S3Bucket, envelope: bytes, sent_at: int) -> None:
    bucket.put(_key(LISTINGS_PREFIX, sent_at, envelope) + ".json", envelope)


def _unpack(key: str, body: bytes) -> list[Arrival]:
    arrivals = unpack(key, body, list[Arrival], FORMAT)
    share_strings(arrival.entry for arrival in arrivals)
    return arrivals


def read_arrivals(bucket: S3Bucket, key: str, now: int) -> list[Arrival]:
    """A damaged batch is set aside, so that it holds up no other."""
    if (body := bucket.get(key)) is None:
        return []
    try:
        return _unpack(key, body)
    except Damaged as damage:
        keep_damaged(bucket, "detect", damage, body, now)
        return []


def peek(bucket: ReadableBucket, key: str) -> list[Arrival]:
    """Raises Damaged."""
    return [] if (body := bucket.get(key)) is None else _unpack(key, body)


def keep_only(bucket: S3Bucket, key: str, stays: Callable[[Arrival], bool], now: int) -> None:
    """For the holder of the fold's lease. The batch keeps its place in the order."""
    arrivals = read_arrivals(bucket, key, now)
    if not (kept := list(filter(stays, arrivals))):
        bucket.delete([key])
    elif len(kept) < len(arrivals):
        bucket.put(key, pack((FORMAT, kept)))


def sent_at_of(key: str) -> int | None:
    """None for a file that buzz did not put there."""
    stamp = key.rpartition("/")[2].partition("-")[0]
    return int(stamp) if stamp.isdecimal() else None


def _put_batch(bucket: S3Bucket, arrivals: Sequence[Arrival], sent_at: int, ending: str = "") -> str:
    packed = msgspec.msgpack.encode((FORMAT, arrivals))
    bucket.put(key := _key(PREFIX, sent_at, packed) + ending, zlib.compress(packed, 1))
    return key


def _key(prefix: str, sent_at: int, content: bytes) -> str:
    """Keys sort oldest first, and the same batch always has the same key."""
    return f"{prefix}{sent_at:010}-{hashlib.sha256(content).hexdigest()[:24]}"


def _parts(arrivals: Sequence[Arrival]) -> Iterator[list[Arrival]]:
    part: list[Arrival] = []
    hours: set[int] = set()
    for arrival in sorted(arrivals, key=lambda arrival: arrival.hour):
        hours.add(arrival.hour)
        if len(part) == _MAX_ITEMS or len(hours) > _MAX_HOURS:
            yield part
            part, hours = [], {arrival.hour}
        part.append(arrival)
    if part:
        yield part

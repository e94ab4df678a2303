"""Which segments the index should have. A segment's key says what it was made from, so no list of them is kept.

A period is the start of an hour stamp: `2026-03` is a month, `2026-03-1` ten days, `2026-03-14` a day.
"""

import hashlib
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from buzz.adapters.aws.bucket import ObjectInfo, ReadableBucket
from buzz.models.times import iso

PREFIX = "work/search/"
FORMAT = 1  # raise it when the tables or the tokens change: the index is then made anew
MAX_SEGMENT_BYTES = 20_000_000  # of archive; an hour is never split
BUSY_DAY_BYTES = 500_000  # up to this, today's hours are quicker to read than to index
_PERIOD_LENGTHS = (7, 9, 10, 13)

Hours = Mapping[str, ObjectInfo]  # archive objects by hour stamp, oldest first


class Planned(NamedTuple):
    key: str
    hours: Hours


def planned_segments(hours: Hours, now: int, lengths: tuple[int, ...] = _PERIOD_LENGTHS) -> Iterator[Planned]:
    """The longest periods that are over and not too large, newest first. A quiet stream's month is written once."""
    for period, stamps in groupby(reversed(list(hours)), lambda stamp: stamp[: lengths[0]]):
        part = {stamp: hours[stamp] for stamp in sorted(stamps)}
        size, is_over = sum(found.size for found in part.values()), not iso(now).startswith(period)
        if is_over and (size <= MAX_SEGMENT_BYTES or len(lengths) == 1):
            yield Planned(_key(period, part), part)
        elif len(lengths) > 2 or (len(lengths) == 2 and size > BUSY_DAY_BYTES):
            yield from planned_segments(part, now, lengths[1:])


def stored_segments(bucket: ReadableBucket, month: str = "") -> list[str]:
    """Keys, of any format."""
    return list(bucket.keys(PREFIX + month))


def period_of(key: str) -> str:
    return key.removeprefix(PREFIX).partition("_")[0]


def outdated_key(key: str) -> str:
    """One that is never planned, so that its segment is replaced."""
    return f"{PREFIX}{period_of(key)}_outdated.v{FORMAT}"


def is_readable(key: str) -> bool:
    return key.endswith(f".v{FORMAT}")


def _key(period: str, hours: Hours) -> str:
    # Sizes and not ETags, so that a copy of the bucket in a folder has the same keys.
    digest = hashlib.sha256(repr([(stamp, found.size) for stamp, found in hours.items()]).encode()).hexdigest()
    return f"{PREFIX}{period}_{digest[:12]}.v{FORMAT}"

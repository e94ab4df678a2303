"""What the language model wrote, in a file for each UTC day. Only the holder of the writer's lease adds to it."""

from collections.abc import Callable, Sequence
from datetime import UTC
from itertools import filterfalse

import msgspec

from buzz.adapters.aws.bucket import ReadableBucket, WritableBucket
from buzz.adapters.stores.damage import sound_lines
from buzz.briefing.writing.drafts import Draft
from buzz.models.times import DAY, day_of

_PREFIX = "work/writer/"
_REACH = 2 * DAY  # a story is written up while a briefing shows it, which is up to so long after its items
_DRAFT = msgspec.json.Decoder(Draft)


def read_drafts(bucket: ReadableBucket, start: int, end: int) -> list[Draft]:
    """Those that may be about items of the span, oldest first."""
    wanted = {_key(at) for at in range(start - DAY, end + _REACH + DAY, DAY)}
    return [draft for key in bucket.keys(_PREFIX) if key in wanted for draft in _read(bucket, key)]


def add_drafts(bucket: WritableBucket, drafts: Sequence[Draft]) -> None:
    key = _key(drafts[0].at)
    bucket.put(key, msgspec.json.Encoder().encode_lines([*_read(bucket, key), *drafts]))


def drop_drafts(bucket: WritableBucket, goes: Callable[[Draft], bool]) -> None:
    for key in list(bucket.keys(_PREFIX)):
        drafts = _read(bucket, key)
        if len(kept := list(filterfalse(goes, drafts))) < len(drafts):
            bucket.put(key, msgspec.json.Encoder().encode_lines(kept))


def _read(bucket: ReadableBucket, key: str) -> list[Draft]:
    return sound_lines(key, bucket.get(key), _DRAFT.decode)


def _key(at: int) -> str:
    return f"{_PREFIX}{day_of(at, UTC)}.jsonl"

"""A working set in the bucket: a header, the signature table, then the entries.

The two parts share an object so that they change together. The table comes first, so that the search for reposts
downloads no more than that. A busy hour's slots are packed in the same way.
"""

import struct
import zlib
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from itertools import chain
from typing import IO, Any, Protocol

import msgspec
from msgspec import structs

from buzz.adapters.aws.bucket import ReadableBucket
from buzz.adapters.stores.codec import pack
from buzz.adapters.stores.damage import Damaged, skipping_damage, unpacking
from buzz.ledger.hour import WorkingSet
from buzz.models.entry import Entry, Glimpse
from buzz.models.errors import refuse_newer
from buzz.models.times import iso, slot_of, slots_of

PREFIX = "work/hours/"
SLOTS = "work/slots/"
FORMAT = 1
SAMPLED_FORMAT = 2  # so that a release which would take a sample for the whole hour refuses it
_HEADER = struct.Struct(">HQ")  # the format, and the table's length
_MAX_TABLE_BYTES = 2**31
_FIELDS = Entry.__struct_fields__
_DECODER = msgspec.msgpack.Decoder(WorkingSet)
_ENTRY_DECODER = msgspec.msgpack.Decoder(Entry)


class EntryAngle(Protocol):
    """Where an entry belongs."""

    id: str
    angle: str


class _Named(Protocol):
    id: str


def _decoder_of(view: type) -> msgspec.msgpack.Decoder[Any]:
    """Decodes only those fields of an entry that the view has."""
    kinds = view.__annotations__
    fields = _FIELDS[: max(map(_FIELDS.index, kinds)) + 1]
    shape = [(name, kinds.get(name, msgspec.Raw)) for name in fields]
    return msgspec.msgpack.Decoder(msgspec.defstruct(view.__name__, shape, array_like=True, gc=False))


_GLIMPSE_DECODER: msgspec.msgpack.Decoder[Glimpse] = _decoder_of(Glimpse)
_PLACE_DECODER: msgspec.msgpack.Decoder[EntryAngle] = _decoder_of(EntryAngle)
_NAMED_DECODER: msgspec.msgpack.Decoder[_Named] = _decoder_of(_Named)


class _PackedHour(msgspec.Struct):
    entries: list[msgspec.Raw] = []
    sampled: bool = False


class PackedEntry(msgspec.Struct, gc=False):
    packed: msgspec.Raw

    def identity(self) -> str:
        return _NAMED_DECODER.decode(self.packed).id

    def glimpse(self) -> Glimpse:
        return _GLIMPSE_DECODER.decode(self.packed)

    def place(self) -> EntryAngle:
        return _PLACE_DECODER.decode(self.packed)

    def whole(self) -> Entry:
        return _ENTRY_DECODER.decode(self.packed)


def hour_key(hour: int) -> str:
    return PREFIX + iso(hour)[:13]


def slot_key(slot: int) -> str:
    return SLOTS + iso(slot)[:16].replace(":", "-")


def hour_of_key(key: str) -> int | None:
    """None for a file that buzz did not put there."""
    try:
        return int(datetime.strptime(key, f"{PREFIX}%Y-%m-%dT%H").replace(tzinfo=UTC).timestamp())
    except ValueError:
        return None


def stored_hours(bucket: ReadableBucket) -> list[int]:
    return [hour for hour in map(hour_of_key, bucket.keys(PREFIX)) if hour is not None]


def pack_hour(working_set: WorkingSet, signatures: bytes) -> bytes:
    header = _HEADER.pack(SAMPLED_FORMAT if working_set.sampled else FORMAT, len(signatures))
    return header + signatures + pack(working_set)


def read_signatures(bucket: ReadableBucket, key: str) -> bytes | None:
    """Raises Damaged."""
    if (stream := bucket.open(key)) is None:
        return None
    with stream, unpacking(key):
        return _read_table(stream, key)


def read_working_set(bucket: ReadableBucket, hour: int) -> WorkingSet:
    """Raises Damaged."""
    return _read_whole(bucket, hour_key(hour)) or WorkingSet(hour)


def read_slot(bucket: ReadableBucket, slot: int) -> WorkingSet:
    """Raises Damaged."""
    return _read_whole(bucket, slot_key(slot)) or WorkingSet(slot)


def skim(bucket: ReadableBucket, hour: int) -> list[PackedEntry]:
    """An hour's entries, still packed. A search through them is several times faster than reading them whole."""
    return list(map(PackedEntry, _unread(bucket, hour_key(hour)).entries))


def entries_of(bucket: ReadableBucket, hour: int, times: Mapping[str, int] | None = None) -> Iterator[Entry]:
    """All, or those whose ids `times` has, also where the working set is a sample. Only its own have an angle."""
    unread, given = _unread(bucket, hour_key(hour)), set[str]()
    slots = slots_of(hour) if times is None else sorted(set(map(slot_of, times.values())))
    parts = chain([unread], (_unread(bucket, slot_key(slot)) for slot in slots if unread.sampled))
    for part in parts:
        for packed in map(PackedEntry, part.entries):
            identity = packed.identity()
            if identity not in given and (times is None or identity in times):
                if part.sampled:
                    given.add(identity)
                yield structs.replace(packed.whole(), stands_for=1)


def read_packed(bucket: ReadableBucket, key: str) -> bytes | None:
    """The working set, not yet decoded. Raises Damaged."""
    if (stream := bucket.open(key)) is None:
        return None
    with stream, unpacking(key):
        _read_table(stream, key)
        return zlib.decompress(stream.read())


def share_strings(entries: Iterable[Entry]) -> None:
    """One object per distinct word, which takes a large hour to a third of its size."""
    shared: dict[str, str] = {}
    share = shared.setdefault
    for entry in entries:
        entry.terms = tuple(map(share, entry.terms, entry.terms))
        entry.keywords = tuple(map(share, entry.keywords, entry.keywords))
        entry.source = share(entry.source, entry.source)
        entry.angle = share(entry.angle, entry.angle)


def _read_whole(bucket: ReadableBucket, key: str) -> WorkingSet | None:
    if not (body := read_packed(bucket, key)):
        return None
    with unpacking(key):
        working_set = _DECODER.decode(body)
    del body  # tens of megabytes in a large hour
    share_strings(working_set.entries)
    return working_set


def _unread(bucket: ReadableBucket, key: str) -> _PackedHour:
    with skipping_damage(), unpacking(key):
        if body := read_packed(bucket, key):
            return msgspec.msgpack.decode(body, type=_PackedHour)
    return _PackedHour()


def _read_table(stream: IO[bytes], key: str) -> bytes:
    version, length = _HEADER.unpack(stream.read(_HEADER.size))
    if length > _MAX_TABLE_BYTES:  # garbage, whose first bytes would pass for a later format
        raise Damaged(key)
    refuse_newer(key, version, SAMPLED_FORMAT)
    return stream.read(length) if length else b""

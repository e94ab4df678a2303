"""What a source has brought lately, so that an unchanged item stops at the fetcher."""

import hashlib
import struct
import zlib
from collections.abc import Iterable
from typing import NamedTuple

from buzz.sources.kind import Record
from buzz.sources.reading import FoundRecord

# Keys beside those listed now; each KB costs a write unit. An item that comes back after it is forgotten
# is stopped by the fold's fingerprints.
KEPT_OLD = 150
_MAX_KEYS = 20_000  # fills 70% of a DynamoDB row
_PACKED = struct.Struct(">6sIHH")
# So many changes wait in the status row, which each poll writes anyway, before the whole memory is written again.
MAX_RECENT_BYTES = 32 * _PACKED.size


class SeenItem(NamedTuple):
    produced_at: int
    sighting_checksum: int  # of rank, heat and comments as last sent, and in own data of text and rating
    replies: int  # their number when comments were last read


class SeenItems:
    def __init__(self, packed: bytes = b"", recent: bytes = b"") -> None:
        """`recent` is what has changed since `packed` was stored."""
        self._stored, changed = _unpack(packed), _unpack(recent)
        self._old = changed | {key: seen for key, seen in self._stored.items() if key not in changed}
        self._listed: dict[bytes, SeenItem] = {}

    @property
    def newest(self) -> int:
        """The time of the latest item before this poll; 0 without any."""
        return max((seen.produced_at for seen in self._old.values()), default=0)

    def recall(self, found: FoundRecord) -> SeenItem | None:
        return next((self._old[key] for key in _keys(found) if key in self._old), None)

    def knows_id(self, found: FoundRecord) -> bool:
        return _key(found.id) in self._old

    def knows_alias(self, found: FoundRecord) -> bool:
        return any(_key(alias) in self._old for alias in found.aliases)

    def note(self, found: FoundRecord, seen: SeenItem) -> None:
        self._listed.update(dict.fromkeys(_keys(found), seen))

    def pack(self) -> bytes:
        return b"".join(_PACKED.pack(key, *seen) for key, seen in self._kept())

    def pack_recent(self) -> bytes:
        return b"".join(_PACKED.pack(key, *seen) for key, seen in self._kept() if self._stored.get(key) != seen)

    def _kept(self) -> list[tuple[bytes, SeenItem]]:
        gone = [pair for pair in self._old.items() if pair[0] not in self._listed][: max(KEPT_OLD, len(self._listed))]
        return [*self._listed.items(), *gone][:_MAX_KEYS]


def sighting_checksum(record: Record, with_comments: bool) -> int:
    values = (record.get("rank"), record.get("heat"), record.get("comments") if with_comments else None)
    said = tuple(map(record.get, ("title", "content", "rating"))) if record.get("channel") == "own" else ()
    return zlib.crc32(ascii(values + said).encode()) & 0xFFFF


def reply_count(record: Record) -> int:
    replies = record.get("replies")
    return min(replies, 0xFFFF) if isinstance(replies, int) and replies > 0 else 0


def _unpack(packed: bytes) -> dict[bytes, SeenItem]:
    whole = packed[: len(packed) - len(packed) % _PACKED.size]
    return {key: SeenItem(*rest) for key, *rest in _PACKED.iter_unpack(whole)}


def _keys(found: FoundRecord) -> Iterable[bytes]:
    return map(_key, (found.id, *found.aliases))


def _key(name: str) -> bytes:
    return hashlib.blake2b(name.encode(errors="replace"), digest_size=6).digest()

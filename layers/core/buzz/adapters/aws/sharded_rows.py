"""A value that may outgrow one DynamoDB row."""

import zlib
from collections.abc import Iterable
from typing import TypeVar

import msgspec

from buzz.adapters.aws.table import DynamoTable
from buzz.models.errors import Conflict

T = TypeVar("T")

SHARD_BYTES = 350_000
_READ_ATTEMPTS = 3


class _Head(msgspec.Struct, array_like=True):
    """Written last. Further shards alternate between two sets of keys, so a write that dies harms no reader."""

    checksum: int
    shards: int
    side: int
    first: bytes


def put_sharded(table: DynamoTable, key: str, value: object, expires: int) -> None:
    data = zlib.compress(msgspec.msgpack.encode(value), 4)
    first, *rest = (data[start : start + SHARD_BYTES] for start in range(0, len(data), SHARD_BYTES))
    side = 0
    if rest:
        stored = table.get(key, _Head)
        side = 1 - stored.value.side if stored else 0
        table.put_many({_shard_key(key, side, n): shard for n, shard in enumerate(rest)}, expires)
    table.put(key, _Head(zlib.crc32(data), len(rest), side, first), expires)


def get_sharded(table: DynamoTable, key: str, shape: type[T]) -> T | None:
    """None if it is absent, or damaged: its parts do not fit, although nobody is writing it."""
    head = None
    for _ in range(_READ_ATTEMPTS):
        row = table.get(key, _Head)
        if row is None or row.value == head:
            return None
        head = row.value
        keys = [_shard_key(key, head.side, n) for n in range(head.shards)]
        shards = table.get_many(keys, bytes)
        if len(shards) < len(keys):
            return None  # the value is expiring, shard by shard
        data = b"".join([head.first, *(shards[shard].value for shard in keys)])
        if zlib.crc32(data) == head.checksum:
            return msgspec.msgpack.decode(zlib.decompress(data), type=shape)
    raise Conflict(f"the row {key} kept changing while it was read")


def drop_stale_shards(table: DynamoTable, keys: Iterable[str]) -> None:
    """Deletes those that earlier values left behind. Only the values' one writer may."""
    found: list[tuple[str, int, int]] = []
    wanted = [(key, side, 0) for key in keys for side in (0, 1)]
    while rows := table.get_many((_shard_key(*shard) for shard in wanted), bytes):
        found += (present := [shard for shard in wanted if _shard_key(*shard) in rows])
        wanted = [(key, side, n + 1) for key, side, n in present]
    heads = table.get_many((key for key, _, _ in found), _Head)
    used = {(key, head.value.side, n) for key, head in heads.items() for n in range(head.value.shards)}
    for shard in reversed(found):  # so that what a death leaves can still be found from the first shard on
        if shard not in used:
            table.delete_many([_shard_key(*shard)])


def _shard_key(key: str, side: int, number: int) -> str:
    return f"{key}#{side}#{number}"

"""Decodes stored objects that state their format. A newer format is refused, and damage is named.

`old_formats` turns what earlier releases stored into today's shapes.
"""

import zlib
from typing import TypeVar

import msgspec

from buzz.adapters.stores.damage import skipping_damage, unpacking
from buzz.models.errors import refuse_newer

T = TypeVar("T")


class _Versioned(msgspec.Struct):
    format: int = 1
    schema_version: int = 1  # its name in the public records


def decode_json(key: str, body: bytes, shape: type[T], known: int = 1) -> T:
    """The format is read first, as a later one may have another shape."""
    with unpacking(key):
        stated = msgspec.json.decode(body, type=_Versioned)
        refuse_newer(key, max(stated.format, stated.schema_version), known)
        return msgspec.json.decode(body, type=shape)


def pack(value: object, level: int = 1) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(value), level)


def pack_cached(header: str, value: object) -> bytes:
    """For what only saves time. The header names all that the value depends on."""
    return f"{header}\n".encode() + pack(value)


def unpack_cached(key: str, body: bytes | None, shape: type[T], header: str) -> T | None:
    """None if it is absent or damaged, or has another header."""
    stated, _, packed = (body or b"").partition(b"\n")
    if stated == header.encode():
        with skipping_damage(), unpacking(key):
            return msgspec.msgpack.decode(zlib.decompress(packed), type=shape)
    return None


def unpack(key: str, body: bytes, shape: type[T], known: int) -> T:
    """From a packed struct with a `format` field, or a packed pair of the format and the value."""
    with unpacking(key):
        packed: bytes | msgspec.Raw = zlib.decompress(body)
        stated = msgspec.msgpack.decode(packed, type=_Versioned | tuple[int, msgspec.Raw])
        version, packed = stated if isinstance(stated, tuple) else (stated.format, packed)
        refuse_newer(key, version, known)
        return msgspec.msgpack.decode(packed, type=shape)

"""For each source, the marks of those uploaded rows that a look into their own hours of the archive would not find.

They are the rows whose next version may have another time, and those that a stack may not have folded yet.
A register that is missing or damaged is made again from the archive.
"""

import hashlib
from collections.abc import Collection

import msgspec

from buzz.adapters.aws.bucket import ReadableBucket, WritableBucket
from buzz.adapters.stores.codec import pack, unpack
from buzz.adapters.stores.damage import skipping_damage
from buzz.sources.uploads.marks import Marks

PREFIX = "work/uploads/"
FORMAT = 1


class Register(msgspec.Struct):
    format: int = FORMAT
    surveyed: bool = False  # it has the lasting rows of the whole archive
    marks: list[Marks] = []


def read_register(bucket: ReadableBucket, source: str) -> Register:
    return _read(bucket, _key(source))


def write_register(bucket: WritableBucket, source: str, register: Register) -> None:
    _write(bucket, _key(source), register)


def has_uploads(bucket: ReadableBucket) -> bool:
    return any(bucket.keys(PREFIX))


def strike_off(bucket: WritableBucket, ids: Collection[str]) -> None:
    for key in list(bucket.keys(PREFIX)):
        register = _read(bucket, key)
        if len(kept := [marks for marks in register.marks if marks.id not in ids]) < len(register.marks):
            _write(bucket, key, Register(FORMAT, register.surveyed, kept))


def _read(bucket: ReadableBucket, key: str) -> Register:
    if (body := bucket.get(key)) is not None:
        with skipping_damage():
            return unpack(key, body, Register, FORMAT)
    return Register()


def _write(bucket: WritableBucket, key: str, register: Register) -> None:
    bucket.put(key, pack(register))


def _key(source: str) -> str:
    return PREFIX + hashlib.sha256(source.encode()).hexdigest()[:24]

"""Which rows under `rejected/` go. They could not be read as items, so the filters are tried on what they do show."""

import json
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, tzinfo
from typing import Any

from buzz.adapters.aws.bucket import ReadableBucket
from buzz.adapters.stores import set_aside
from buzz.adapters.stores.set_aside import Rejected
from buzz.dates.moments import parse_time
from buzz.models.errors import BadInput
from buzz.models.order import Order, plain_name
from buzz.models.times import day_span
from buzz.sources.records.items import parse_record
from buzz.stages.forget.quotes import Quotes
from buzz.stages.forget.request import Request

_OF_LISTINGS = f"{set_aside.PREFIX}radar/"
_OF_UPLOADS = f"{set_aside.PREFIX}ingest/"
_OF_MANY_ITEMS = f"{set_aside.PREFIX}fetch/", f"{set_aside.PREFIX}notify/"  # whole replies, and alerts
_DATE = re.compile(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)")
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")
_EDGE = r"""[,;|"'<>\[\]\t\r\n]"""
_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS
_INFLATED_AT_ONCE = 1024  # what a piece gave is lost if the damage is in it


class BadRows:
    def __init__(self, request: Request, order: Order, zone: tzinfo) -> None:
        self._request, self._order, self._zone = request, order, zone

    def sorted_out(
        self, bucket: ReadableBucket, quotes: Quotes | None = None
    ) -> Iterator[tuple[str, list[Rejected], list[Rejected]]]:
        """Each object that holds any: its key, the rows that go and those that stay."""
        rows = {key: set_aside.read_set_aside(bucket, key) for key in bucket.keys(set_aside.PREFIX)}
        wholes = {
            row: _text_of(row.original)
            for key, held in rows.items()
            for row in held
            if key.startswith(_OF_MANY_ITEMS) or row.is_damage
        }
        quoted = quotes.among_phrases(wholes.values()) if quotes else set()
        for key, held in rows.items():
            going = {row for row in held if wholes.get(row) in quoted or self._row_matches(key, row)}
            if going and not key.startswith(_OF_LISTINGS):
                yield key, [row for row in held if row in going], [row for row in held if row not in going]

    def matches(self, original: bytes, day: date, source: str = "", *, any_source: bool = False) -> bool:
        """`day` and `source` stand in for what it does not tell. With `any_source` it may be of whichever is asked."""
        records = _records_in(_text_of(original))
        return any(self._matches(record, text, day, source, any_source) for record, text in records)

    def _row_matches(self, key: str, row: Rejected) -> bool:
        day, is_upload = _first_day(key) or date.min, key.startswith(_OF_UPLOADS)
        source = row.source or (row.origin if plain_name(row.origin) == self._order.wanted.source else "")
        # Earlier releases did not note an upload's source, and a row that may be the customer's must not stay.
        return self.matches(row.original, day, source, any_source=is_upload)

    def _matches(self, record: dict[str, Any], text: str, day: date, source: str, any_source: bool) -> bool:
        request = self._request

        def has(wanted: str, stated: object) -> bool:
            if not wanted:
                return True
            return plain_name(str(stated)) == plain_name(wanted) if stated else _has_cell(text, wanted)

        identity, source = record.get("message_id"), source or record.get("source", "")
        if identity and self._order.holds(str(identity)) and has(request.source, source):
            return True
        return (
            (has(request.source, source) or (any_source and not source))
            and has(request.author, record.get("author"))
            and has(request.id, identity)
            and self._is_in_span(record, text, day)
        )

    def _is_in_span(self, record: dict[str, Any], text: str, day: date) -> bool:
        wanted = self._order.wanted
        if not wanted.is_timed:
            return True
        with suppress(BadInput):
            return wanted.start <= parse_time(record.get("produced_at", ""), self._zone, self._order.at) < wanted.end
        if not (stated := _first_day(text)) and (wanted.author or wanted.id):
            return True
        start, end = day_span(stated or day, self._zone)
        return start < wanted.end and wanted.start < end


def _text_of(original: bytes) -> str:
    """As much as can be read of it, also where it is packed and damaged."""
    unpacker, parts = zlib.decompressobj(_GZIP_OR_ZLIB), []
    with suppress(zlib.error):
        for start in range(0, len(original), _INFLATED_AT_ONCE):
            parts.append(unpacker.decompress(original[start : start + _INFLATED_AT_ONCE]))
    if inflated := b"".join(parts):
        return inflated.decode(errors="replace")
    try:
        return original.decode()
    except UnicodeError:
        return "\n".join(original.decode(encoding, "replace") for encoding in ("utf-8", "gb18030", "cp1252"))


def _records_in(text: str) -> Iterator[tuple[dict[str, Any], str]]:
    """Each record with its text. The lines that are none come last, as one without fields."""
    rest = []
    for line in filter(None, text.split("\n")):
        try:
            record = parse_record(line)
        except BadInput:
            rest.append(line)
            continue
        held = record.get("records") if "buzz_envelope" in record else None
        for one in held if isinstance(held, list) else [record]:
            fields = {name.strip().lower(): value for name, value in one.items()} if isinstance(one, dict) else {}
            yield fields, json.dumps(one, ensure_ascii=False)
    if rest or not text:
        yield {}, "\n".join(rest)


def _has_cell(text: str, value: str) -> bool:
    """Whether it is a whole cell, string or element, so that Ann is not found in Ann Lee."""
    unescaped = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)
    return plain_name(value) in map(plain_name, re.split(_EDGE, unescaped)) or (
        bool(re.search(_EDGE, value)) and plain_name(value) in plain_name(unescaped)
    )


def _first_day(text: str) -> date | None:
    for found in _DATE.finditer(text):
        with suppress(ValueError):
            if 1970 < (day := date(*map(int, found.groups()))).year < 9999:
                return day
    return None

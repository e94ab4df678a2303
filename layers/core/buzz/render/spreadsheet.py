"""Flat records as CSV that a spreadsheet shows as text and never runs."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import IO

import msgspec

from buzz.text.plain import one_line

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def write_csv(file: IO[str], records: Iterable[Mapping[str, object]], columns: Sequence[str]) -> None:
    write_rows(file, chain([columns], (map(record.get, columns) for record in records)))


def write_rows(file: IO[str], rows: Iterable[Iterable[object]]) -> None:
    csv.writer(file).writerows(map(_cell, row) for row in rows)


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if value is None or isinstance(value, int | float):
        return value
    text = one_line("; ".join(map(_text, value)) if isinstance(value, list | tuple) else _text(value))
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text


def _text(value: object) -> str:
    return msgspec.json.encode(value).decode() if isinstance(value, dict) else str(value)

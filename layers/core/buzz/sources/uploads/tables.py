"""CSV, xlsx and JSON Lines as people save them, read by the names of their columns."""

import codecs
import gzip
import io
import json
import re
import unicodedata
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Any

from buzz.models.errors import BadInput
from buzz.sources.decoding import decode_text
from buzz.sources.records.items import parse_record
from buzz.sources.uploads.sheets import SEPARATORS, Line, csv_lines, workbook_sheets

MAX_FILE_MB = 100
MAX_LINES = 3_000_000
_HEADER_WITHIN = 30  # lines; a title and notes may stand above it
_LOST_BYTE = "\ufffd"
_GZIP, _ZIP, _OLD_OFFICE = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class TableRow:
    line: int
    values: dict[str, Any]  # by field, without empty cells
    problem: str | None = None
    original: bytes = b""
    headers: Mapping[str, str] = field(default_factory=dict)  # each field's column
    rest: Mapping[str, Any] = field(default_factory=dict)  # the other keys of a JSON record
    others: Mapping[str, Any] = field(default_factory=dict)  # the other cells of a table's row, by header
    is_json: bool = False
    caption: str = ""  # the cells above a table's header, one a line


class Columns:
    """Finds each field's column: the mapped one, else the first of the field's own name and its synonyms."""

    def __init__(self, columns: Mapping[str, str], known: Collection[str] | Mapping[str, Sequence[str]]) -> None:
        self.mapped = dict(columns)
        taken = set(map(header_key, columns.values()))
        usual = {name: (name, *(known[name] if isinstance(known, Mapping) else ())) for name in known}
        self._keys = {
            name: [key for key in map(header_key, names) if key not in taken] for name, names in usual.items()
        }
        self._keys |= {name: [header_key(header)] for name, header in columns.items()}

    def places(self, headers: Iterable[Any]) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for position, header in enumerate(headers):
            positions.setdefault(header_key(header), []).append(position)
        found = {name: [positions[key] for key in keys if key in positions] for name, keys in self._keys.items()}
        return {name: candidates[0] for name, candidates in found.items() if candidates}


def read_table(
    data: bytes,
    filename: str,
    columns: Mapping[str, str],
    known: Collection[str] | Mapping[str, Sequence[str]],
    encoding: str | None = None,
) -> Iterator[TableRow]:
    """`columns` maps fields to headers. `known` names the fields, with their other usual headers if a mapping."""
    wanted = Columns(columns, known)
    data = _unzipped(data) if data.startswith(_GZIP) else data
    if data.startswith(_OLD_OFFICE):
        raise BadInput("an old or password-protected Excel file; save it as xlsx or CSV")
    if data.startswith(_ZIP):
        return _table_rows(workbook_sheets(data), wanted)
    text = _text(data, encoding)
    rows = _text_rows(text, filename, wanted)
    return map(_refuse_garbled, rows) if _LOST_BYTE in text and _LOST_BYTE.encode() not in data else rows


def _refuse_garbled(row: TableRow) -> TableRow:
    garbled = _LOST_BYTE.encode() in row.original
    return replace(row, problem="holds bytes that are not in the encoding of the rest of the file") if garbled else row


def _text_rows(text: str, filename: str, wanted: Columns) -> Iterator[TableRow]:
    if text.lstrip().startswith(("{", "[{", "[\n", "[ ", "[\r")) or re.search(r"\.(nd)?jsonl?(\.gz)?$", filename, re.I):
        return _json_rows(text, wanted)
    separator = max(SEPARATORS, key=lambda mark: _best_header(islice(csv_lines(text, mark), _HEADER_WITHIN), wanted)[0])
    return _table_rows([csv_lines(text, separator)], wanted)


def guesses_encoding(data: bytes) -> bool:
    """A few words may be text in several legacy encodings, so the user should know that one was chosen."""
    if data.startswith((_GZIP, _ZIP, _OLD_OFFICE, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return False
    return data.decode(errors="ignore").encode() != data


def _unzipped(data: bytes) -> bytes:
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_FILE_MB * 1_000_000 + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise BadInput(f"the gzip file is damaged: {error}") from error
    if len(data) > MAX_FILE_MB * 1_000_000:
        raise BadInput(f"the file unpacks to more than {MAX_FILE_MB} MB; split it")
    return data


def _text(data: bytes, encoding: str | None) -> str:
    try:
        text = data.decode(encoding) if encoding else decode_text(data)
    except (UnicodeError, LookupError) as error:
        raise BadInput(f"not {encoding} text: {error}") from error
    if text[:100].count("\0") > len(text[:100]) // 4:
        raise BadInput("not a text file; save it as UTF-8, or give its encoding")
    if max(text.count("\n"), text.count("\r")) > MAX_LINES or text.count("{") + text.count("[") > MAX_LINES:
        raise BadInput(f"the file has more than {MAX_LINES:,} lines or brackets; split it")
    return text.removeprefix("\ufeff")


def header_key(header: Any) -> str:
    return re.sub(r"[\s_.:*\ufeff\u200b-]+", "", unicodedata.normalize("NFKC", str(header or "")[:200]).casefold())


def _best_header(lines: Iterable[Line], wanted: Columns) -> tuple[tuple[int, int], Line | None]:
    """The first line that names the most fields, with that number and its width."""
    best: tuple[tuple[int, int], Line | None] = (0, 0), None
    for line in lines:
        score = len(wanted.places(line.cells)), sum(map(_filled, line.cells))
        if score[0] > best[0][0] or (not best[0][0] and score > best[0]):
            best = score, line
    return best


def _table_rows(sheets: Iterable[Iterator[Line]], wanted: Columns) -> Iterator[TableRow]:
    """Every sheet that has the fields of the fullest one: a cover page is passed over, and monthly tabs are read."""
    starts = [(list(islice(lines, _HEADER_WITHIN)), lines) for lines in map(_not_blank, sheets)]
    headers = [_best_header(start, wanted) for start, _ in starts]
    (most, _), fullest = max(headers, key=lambda header: header[0], default=((0, 0), None))
    if fullest is None:
        raise BadInput("the file has no rows")
    has = ", ".join(str(cell)[:40] for cell in fullest.cells[:20] if _filled(cell))
    if missing := [header for name, header in wanted.mapped.items() if name not in wanted.places(fullest.cells)]:
        raise BadInput(f"there is no column {missing[0]}; the columns are: {has}")
    if not most:
        raise BadInput(f"no header names a known column; map the columns, which seem to be: {has}")
    for (start, lines), ((count, _), header) in zip(starts, headers, strict=True):
        if header and count >= min(most, 2):
            above = (cell for line in start if line.number < header.number for cell in line.cells if _filled(cell))
            below = (line for line in chain(start, lines) if line.number > header.number)
            yield from _under_header(header, below, wanted, "\n".join(map(str, above)))


def _under_header(header: Line, lines: Iterable[Line], wanted: Columns, caption: str) -> Iterator[TableRow]:
    places = wanted.places(header.cells)
    names = {name: str(header.cells[positions[0]]).strip() for name, positions in places.items()}
    if twice := [names[name] for name, positions in places.items() if len(positions) > 1]:
        raise BadInput(f"line {header.number}: two columns are named {twice[0]}; rename one")
    unread = _other_headers(header.cells, {at for (at,) in places.values()})
    for number, cells, text, problem in lines:
        if tuple(cells) == tuple(header.cells):
            continue  # exports that were joined repeat it
        if text and any(map(_filled, cells[len(header.cells) :])):
            problem = (
                f"{len(cells)} cells under {len(header.cells)} headers; a text that holds the separator needs quotes"
            )
        values = {name: _tidy(cells[at]) for name, (at,) in places.items() if at < len(cells) and _filled(cells[at])}
        original = text or "\t".join("" if cell is None else str(cell) for cell in cells)
        others = {name: _tidy(cells[at]) for name, at in unread.items() if at < len(cells) and _filled(cells[at])}
        yield TableRow(
            number, values, problem, original.encode(errors="replace"), names, others=others, caption=caption
        )


def _other_headers(headers: Sequence[Any], taken: Collection[int]) -> dict[str, int]:
    """The places of the columns that are no field. A header that repeats gets its column's number."""
    places: dict[str, int] = {}
    for at, header in enumerate(headers):
        if at not in taken and _filled(header):
            name = " ".join(str(_tidy(header)).split())
            places[f"{name} ({at + 1})" if name in places else name] = at
    return places


def _json_rows(text: str, wanted: Columns) -> Iterator[TableRow]:
    layouts: dict[tuple[str, ...], dict[str, str]] = {}
    for number, line in _json_lines(text):
        original = line.encode(errors="replace")
        try:
            record = parse_record(original)
        except BadInput as error:
            yield TableRow(number, {}, str(error), original)
            continue
        if (keys := tuple(record)) not in layouts:
            layouts = {keys: {name: keys[at[0]] for name, at in wanted.places(keys).items()}}
        names = layouts[keys]
        values = {name: _tidy(record[key]) for name, key in names.items() if _filled(record[key])}
        rest = {key: value for key, value in record.items() if key not in names.values()}
        yield TableRow(number, values, None, original, names, rest, is_json=True)


def _json_lines(text: str) -> Iterator[tuple[int, str]]:
    """Also takes one JSON array, and then numbers its records in place of lines."""
    if text.lstrip().startswith("["):
        try:
            records = json.loads(text)
            if len(records) > MAX_LINES:
                raise BadInput(f"the file has more than {MAX_LINES:,} records; split it")
            yield from enumerate(map(json.dumps, records), 1)
        except (ValueError, RecursionError) as error:
            raise BadInput(f"not a JSON array or JSON Lines: {error}") from error
    else:
        lines = (line.strip().removeprefix("\ufeff") for line in io.StringIO(text, newline=None))
        yield from ((number, line) for number, line in enumerate(lines, 1) if line)


def _not_blank(lines: Iterator[Line]) -> Iterator[Line]:
    return (line for line in lines if line.problem or any(map(_filled, line.cells)))


def _filled(cell: Any) -> bool:
    return cell is not None and (not isinstance(cell, str) or bool(cell.strip()))


def _tidy(cell: Any) -> Any:
    """Without what a round trip through another program changes, so that two exports of one row are the same."""
    if not isinstance(cell, str):
        return cell
    text = cell.replace("_x000D_", "").replace("\r\n", "\n").replace("\u00a0", " ").replace("\0", "")
    return unicodedata.normalize("NFC", text).strip()

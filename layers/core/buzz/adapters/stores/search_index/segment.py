"""A segment: an SQLite FTS5 database over some hours of the archive, followed by its checksum.

It holds no text. A row stands for a line of an archive object, and its tokens are the item's, then its facets.
"""

import logging
import sqlite3
import zlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import closing
from itertools import groupby
from typing import NamedTuple

import msgspec

from buzz.adapters.aws.bucket import ObjectInfo, ReadableBucket
from buzz.adapters.stores.archive import ArchivedItem, read_line
from buzz.adapters.stores.search_index.analyses import UNKNOWN, Analyses, Analysis
from buzz.text.search import AllOf, AnyOf, Condition, searched_text, tokens

_TABLES = """
    CREATE VIRTUAL TABLE items USING fts5(tokens, content='', columnsize=0, tokenize='ascii');
    CREATE TABLE hours (stamp TEXT PRIMARY KEY, size INTEGER, etag TEXT, first INTEGER, lines INTEGER, analyses BLOB);
"""
_CHECKSUM_BYTES = 4

log = logging.getLogger("buzz")


class Facets(NamedTuple):
    """An empty part lets everything through."""

    sources: Collection[str] = ()  # casefolded
    tones: Collection[str] = ()


class HourToIndex(NamedTuple):
    stamp: str
    listed: ObjectInfo
    lines: Sequence[bytes]
    analyses: Analyses


class IndexedHour(NamedTuple):
    size: int
    etag: str
    first: int  # the row of its first line
    lines: int

    def is_of(self, listed: ObjectInfo) -> bool:
        """False once a late item has changed the archive's object."""
        return self.size == listed.size and (self.etag == listed.etag or not (self.etag and listed.etag))


class Segment:
    """Close it after use."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        rows = database.execute("SELECT stamp, size, etag, first, lines FROM hours")
        self.hours = {stamp: IndexedHour(*rest) for stamp, *rest in rows}

    def candidates(self, wanted: Sequence[Condition], facets: Facets) -> Sequence[int]:
        """The sorted rows of every item that may match, and of a few that do not."""
        if not (expression := _expression(wanted, facets)):
            return range(sum(hour.lines for hour in self.hours.values()))
        rows = self._database.execute("SELECT rowid FROM items WHERE items MATCH ? ORDER BY rowid", (expression,))
        return [row for (row,) in rows]

    def analyses(self, stamp: str) -> Analyses:
        found = self._database.execute("SELECT analyses FROM hours WHERE stamp = ?", (stamp,)).fetchone()
        return msgspec.msgpack.decode(zlib.decompress(found[0]), type=Analyses) if found else {}

    def packed_without(self, changed: Mapping[str, Collection[str]]) -> bytes:
        """With these hours matching no object, and without the analyses of their changed ids."""
        for stamp, ids in changed.items():
            kept = {identity: one for identity, one in self.analyses(stamp).items() if identity not in ids}
            values = zlib.compress(msgspec.msgpack.encode(kept)), stamp
            self._database.execute("UPDATE hours SET size = -1, analyses = ? WHERE stamp = ?", values)
        self._database.commit()
        body = self._database.serialize()
        return body + _checksum(body)

    def close(self) -> None:
        self._database.close()


def pack_segment(hours: Iterable[HourToIndex]) -> bytes:
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(_TABLES)
        first = 0
        for stamp, listed, lines, analyses in hours:
            rows = (_row(item, analyses.get(item.message_id, UNKNOWN)) for item in map(read_line, lines))
            database.executemany("INSERT INTO items (rowid, tokens) VALUES (?, ?)", enumerate(rows, first))
            values = stamp, listed.size, listed.etag, first, len(lines), zlib.compress(msgspec.msgpack.encode(analyses))
            database.execute("INSERT INTO hours VALUES (?, ?, ?, ?, ?, ?)", values)
            first += len(lines)
            del lines, analyses  # a busy hour's take hundreds of megabytes
        database.executescript("INSERT INTO items (items) VALUES ('optimize'); VACUUM;")
        body = database.serialize()
    return body + _checksum(body)


def read_segment(bucket: ReadableBucket, key: str) -> Segment | None:
    """None if it is damaged, or was replaced a moment ago."""
    if (body := bucket.get(key)) is None:
        return None
    content = memoryview(body)[:-_CHECKSUM_BYTES]
    if not content or _checksum(content) != body[-_CHECKSUM_BYTES:]:
        log.info("a segment of the search index is damaged", extra={"key": key})
        return None
    database = sqlite3.connect(":memory:")
    database.deserialize(content)
    return Segment(database)


def _checksum(content: bytes | memoryview) -> bytes:
    return zlib.crc32(content).to_bytes(_CHECKSUM_BYTES)


def _row(item: ArchivedItem, analysis: Analysis) -> str:
    facets = [_facet("s", item.source.casefold()), _facet("t", analysis.tone or "")]
    return " ".join([*tokens(searched_text(item.texts)), *facets])


def _facet(kind: str, value: str) -> str:
    """No token of a text mixes letters and digits. An empty value stands for one that is not known."""
    return f"{kind}{zlib.crc32(value.encode(errors='replace'))}"


def _expression(wanted: Sequence[Condition], facets: Facets) -> str:
    """Empty if any row may match. Unwanted words are left to the text, since a link's tokens are filed too."""
    sources = [_facet("s", source) for source in facets.sources]
    tones = [_facet("t", tone) for tone in (*facets.tones, "")] if facets.tones else []
    return _all_of([*map(_needed_by, wanted), _any_of(sources), _any_of(tones)])


def _needed_by(condition: Condition) -> str:
    if isinstance(condition, AllOf):
        return _all_of(map(_needed_by, condition.parts))
    if isinstance(condition, AnyOf):
        return _any_of(map(_needed_by, condition.parts))
    needs: list[str] = []
    for is_fixed, pieces in groupby(condition.forms, lambda forms: len(forms) == 1):
        if is_fixed:
            needs.append(_phrase(" ".join(forms[0] for forms in pieces)))
        else:
            needs += (_any_of(map(_phrase, forms)) for forms in pieces)
    return _all_of(needs)


def _phrase(text: str) -> str:
    """Tokens hold no quotation mark, so a query cannot reach FTS5's own syntax."""
    return f'"{" ".join(found)}"' if (found := tokens(text)) else ""


def _all_of(expressions: Iterable[str]) -> str:
    return _joined(" AND ", list(filter(None, expressions)))


def _any_of(expressions: Iterable[str]) -> str:
    choices = list(expressions)
    return _joined(" OR ", choices) if all(choices) else ""


def _joined(operator: str, expressions: list[str]) -> str:
    return f"({operator.join(expressions)})" if len(expressions) > 1 else "".join(expressions)

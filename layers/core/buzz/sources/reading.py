"""One reply turned into checked records, whatever its kind."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import msgspec
from msgspec import structs

from buzz.config.config import Config
from buzz.dates.moments import parse_time
from buzz.dates.numbers import amount
from buzz.dates.spelling import DateOrder, date_order
from buzz.models.errors import BadInput, BuzzError
from buzz.models.item import Item
from buzz.models.times import HOUR
from buzz.sources.fields import whole_characters
from buzz.sources.kind import Kind, Page, Record, Reply
from buzz.sources.part_limits import refuse_too_many_parts
from buzz.sources.records.items import item_record, read_item
from buzz.text.publishers import with_publishers
from buzz.text.urls import web_link

MAX_ROWS = 5000
MAX_TITLE = 1000
MAX_CONTENT = 50_000  # characters; with the comments, this stays within the default storage.max_item_kb
_MAX_ID = 200
_OLDEST = 631_152_000  # 1990; an earlier time is a publisher's zero


@dataclass
class FoundRecord:
    id: str
    record: Record
    row: Any = None
    dated: bool = True  # False: its time is only that of the poll
    aliases: tuple[str, ...] = ()  # other keys that it is known again by


@dataclass
class ParsedReply:
    page: Page
    found: list[FoundRecord] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


@contextmanager
def expected_form(kind: Kind) -> Iterator[None]:
    """Kinds index into replies without checks, so a changed format shows as a lookup or type error."""
    try:
        yield
    except BuzzError:
        raise
    except Exception as error:
        cause = f"no {error}" if isinstance(error, KeyError) else f"{type(error).__name__}: {str(error)[:120]}"
        raise BadInput(f"not in the form that the kind {kind.source.kind} reads ({cause})") from error


def read_reply(kind: Kind, reply: Reply, config: Config, conceal: Callable[[str], str] = str) -> ParsedReply:
    """A bad row is left out and named in `faults`. Raises `BadInput` if nothing at all can be read."""
    refuse_too_many_parts(reply.body)
    with expected_form(kind):
        page = kind.parse(reply)
        rows = list(page.rows)
    reading = ParsedReply(page, faults=[page.fault] if page.fault else [])
    if len(rows) > MAX_ROWS:
        reading.faults.append(f"only the first {MAX_ROWS} rows were read")
    drafts: list[tuple[int, Any, Record]] = []
    for number, row in enumerate(rows[:MAX_ROWS], 1):
        with _noting(reading, number), expected_form(kind):
            if (draft := kind.normalise(row)) is not None:
                drafts.append((number, row, {k: _tidy(v, conceal) for k, v in draft.items() if v not in (None, "")}))
    order = kind.source.date_order or date_order(draft.get("produced_at") for *_, draft in drafts)
    cached_at = page.updated if page.updated and _OLDEST < page.updated < kind.now - HOUR else None
    items: list[tuple[Item, Any, bool, tuple[str, ...]]] = []
    for number, row, draft in drafts:
        with _noting(reading, number), expected_form(kind):
            draft |= {"source": kind.source.name, "url": _tidy(web_link(draft.get("url"), reply.url), conceal)}
            if kind.yields == "listings":
                reading.found.append(_listing(draft))
                continue
            at = None
            with _noting(reading, number, "; it was given the time of the poll"):
                at = _stated_time(draft, kind, order)
            at, aliases = at or cached_at, tuple(draft.pop("aliases", ()))
            items.append((_item(draft, at, kind, config), row, at is not None, aliases))
    for item, (_, row, dated, aliases) in zip(with_publishers([one[0] for one in items], config), items, strict=True):
        reading.found.append(FoundRecord(item.message_id, item_record(item), row, dated, aliases))
    if reading.faults and not reading.found:
        raise BadInput(reading.faults[0])
    return reading


@contextmanager
def _noting(reading: ParsedReply, number: int, outcome: str = "") -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        reading.faults.append(f"row {number}: {error}{outcome}")


def _tidy(value: Any, conceal: Callable[[str], str]) -> Any:
    if isinstance(value, list | tuple):
        return [_tidy(part, conceal) if isinstance(part, str) else part for part in value]
    return conceal(whole_characters(value)).strip() if isinstance(value, str) else value


def _stated_time(draft: Record, kind: Kind, order: DateOrder | None) -> int | None:
    if draft.get("produced_at") in (None, "", 0, "0"):
        return None
    at = parse_time(draft["produced_at"], kind.zone, kind.now, order)
    return at if at >= _OLDEST else None


def _item(draft: Record, at: int | None, kind: Kind, config: Config) -> Item:
    for name, limit in (("title", MAX_TITLE), ("content", MAX_CONTENT)):
        if isinstance(draft.get(name), str):
            draft[name] = draft[name][:limit]
    id_name = config.id_name(kind.source.name)
    if "message_id" in draft:
        key = str(draft["message_id"])
        draft["message_id"] = f"{id_name}-{key if len(key) <= _MAX_ID else short_digest(key)}"
    elif kind.source.channel == "own" and at is None:
        # Own data is otherwise told apart by its time, and the time of a poll would make it new at each one.
        draft["message_id"] = f"{id_name}-{short_digest(draft.get('title'), draft.get('content'))}"
    draft |= {"channel": kind.source.channel, "produced_at": at or kind.now, "heat": amount(draft.get("heat"))}
    item = read_item(draft | {"source": id_name}, config, kind.now)  # which may derive an id from the source
    return structs.replace(item, source=kind.source.name.strip())


def _listing(draft: Record) -> FoundRecord:
    record = {name: value for name, value in draft.items() if value is not None}
    identity = (record.get(name) for name in ("source", "url", "title", "start", "date_text", "city"))
    record.setdefault("listing_id", short_digest(*identity))
    return FoundRecord(str(record["listing_id"]), msgspec.to_builtins(record))


def short_digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]

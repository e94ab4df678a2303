"""Which cells of a history hold its figures, and for which place: a long table, a wide one, or a single series."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from buzz.dates.numbers import count
from buzz.events.forecast.figures import Unit, caption_unit, is_gap, split_unit
from buzz.events.places.gazetteer import gazetteer
from buzz.events.places.lookup import named_place
from buzz.models.errors import BadInput
from buzz.sources.uploads.tables import TableRow, header_key

HEADERS = {
    "date": ("day", "日期"),
    "place": ("city", "airport", "location", "iata", "地点", "城市", "机场"),
    "value": (
        "passengers",
        "pax",
        "bookings",
        "demand",
        "count",
        "visitors",
        "数值",
        "旅客量",
        "旅客吞吐量",
        "游客数",
        "客流量",
        "客流",
        "订单量",
        "人数",
    ),
}
UNNAMED = "(unnamed)"  # the place of a single series, unless the user names it
_VALUE_WORDS = "|".join(("value", *HEADERS["value"]))
_VALUE_HEADER = re.compile(rf"(?:{_VALUE_WORDS})(?:\(.*\))?")
_BESIDE_PLACE = re.compile(rf"(?<![a-z])[ _-]*(?:{_VALUE_WORDS})$", re.IGNORECASE)
_TOTAL = re.compile(r"(?:(?:grand ?|sub)?totals?|sum|[合总小]计)[:：]?", re.IGNORECASE)
_NO_SERIES = re.compile(
    r"|#|no|id|index|row|unnamed\d+|year|month|week(?:day|no|number)?|dayofweek|dow|(?:is)?(?:holiday|weekend)"
    r"|notes?|comments?|remarks?|序号|编号|年份?|月份?|周[次几]?|星期几?|备注|.*(?:%|同比|环比).*"
)
_CELLS_JUDGED = 50


class Cell(NamedTuple):
    row: TableRow
    place: Any  # None where the row lacks it
    figure: Any
    unit: Unit


def figure_cells(rows: Sequence[TableRow], place: str | None) -> list[Cell]:
    """Without gaps and totals. `place` names a single series."""
    rows = [row for row in rows if not any(_TOTAL.fullmatch(str(row.values.get(name))) for name in ("date", "place"))]
    if faulty := next((row for row in rows if row.problem), None):
        raise BadInput(f"line {faulty.line}: {faulty.problem}")
    fields = {name for row in rows for name in row.headers}
    if rows and "date" not in fields:
        raise BadInput(
            "no column holds the date; give --map date=COLUMN. Each row must be one day, not a weekly or monthly total"
        )
    if place and "place" in fields:
        raise BadInput("the table names its places, so --place does not apply")
    columns = [] if "value" in fields else _figure_columns(rows, one_only=bool(place) or "place" in fields)
    if rows and "value" not in fields and not (columns and ("place" not in fields or _names_value(columns[0]))):
        raise BadInput("no column holds the value; give --map value=COLUMN")
    places = {header: _BESIDE_PLACE.sub("", split_unit(header)[0]) or header for header in columns}
    if len(columns) == 1 and (place or _names_value(columns[0]) or not _is_known(places[columns[0]])):
        places = dict.fromkeys(columns, place or UNNAMED)
    unit_of = cache(_unit_of)
    return [cell for row in rows for cell in _cells(row, places, place or UNNAMED, unit_of) if not is_gap(cell.figure)]


def _cells(
    row: TableRow, places: Mapping[str, str], single: str, unit_of: Callable[[str, str], Unit]
) -> Iterator[Cell]:
    figures = [(header, places[header], figure) for header, figure in _others(row).items() if header in places]
    if "value" in row.headers:
        figures = [(row.headers["value"], single, row.values.get("value"))]
    for header, place, figure in figures:
        yield Cell(
            row, row.values.get("place") if "place" in row.headers else place, figure, unit_of(header, row.caption)
        )


def _unit_of(header: str, caption: str) -> Unit:
    own = split_unit(header)[1]
    return own if own.name else caption_unit(caption)


def _figure_columns(rows: Sequence[TableRow], one_only: bool) -> list[str]:
    """Those named as values if there are any, or else all that hold numbers. A total counts only if it is alone."""
    cells: dict[str, list[Any]] = defaultdict(list)
    for row in rows:
        for header, cell in _others(row).items():
            if len(cells[header]) < _CELLS_JUDGED and not is_gap(cell):
                cells[header].append(cell)
    numbers = [
        header
        for header, some in cells.items()
        if 2 * sum(map(_is_number, some)) > len(some) and not _NO_SERIES.fullmatch(header_key(header))
    ]
    parts = [header for header in numbers if not _TOTAL.fullmatch(split_unit(header)[0])]
    columns = [header for header in parts if _names_value(header)] or parts or numbers
    if one_only and len(columns) > 1:
        raise BadInput(f"both {columns[0][:40]} and {columns[1][:40]} could hold the value; give --map value=COLUMN")
    return columns


def _names_value(header: str) -> bool:
    return bool(_VALUE_HEADER.fullmatch(header_key(split_unit(header)[0])))


def _is_known(name: str) -> bool:
    return bool(named_place(name)) or name in gazetteer().airports


def _is_number(cell: object) -> bool:
    return bool(re.search(r"\d", str(cell))) and count(str(cell)) is not None


def _others(row: TableRow) -> Mapping[str, Any]:
    return row.rest if row.is_json else row.others

"""The planner's table of daily passengers or bookings."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, date
from functools import cache
from itertools import pairwise

from buzz.dates.moments import parse_moment
from buzz.dates.ranges import day_of
from buzz.dates.spelling import AmbiguousDate, DateOrder, date_order
from buzz.events.demand.areas import Area
from buzz.events.forecast.figures import DecimalMark, Unit, proven_mark, reads_two_ways, value_of
from buzz.events.forecast.layout import HEADERS, figure_cells
from buzz.events.forecast.spacing import absent_weekdays, totals_in, weekday
from buzz.events.places.gazetteer import Place, gazetteer, name_key
from buzz.events.places.lookup import named_place
from buzz.models.errors import BadInput
from buzz.sources.uploads.tables import read_table
from buzz.text.plain import one_line

MIN_DAYS = 28
MIN_DAYS_TO_BACKTEST = 84
MAX_PLACES = 2000
_WEEK_OR_MONTH = re.compile(
    r"\d{4}(?:[-/.年]\d\d?月?份?|[- ]?[WQ]\d\d?|年?第.{1,3}(?:周|季度))"
    r"|\d\d?[/.-]\d{4}|[a-z]{3,9}[ -]\d{4}|week ?\d\d?",
    re.IGNORECASE,
)
_DAYS_ONLY = "A forecast needs daily figures: one row for each day"


@dataclass
class Series:
    label: str  # as the table first spells it
    area: Area
    values: dict[int, float]  # by ordinal, in ones whatever the table's unit
    unit: Unit = field(default_factory=Unit)  # of the table
    guess: tuple[str, float] | None = None  # a figure that could be read two ways, and the value taken for it

    def gaps(self, last: int) -> list[list[int]]:
        """The runs of days without a value, from its first day to `last`. Weekdays that it leaves out are no gaps."""
        absent, days = absent_weekdays(self.values), [*sorted(self.values), last + 1]
        runs = ([n for n in range(before + 1, day) if weekday(n) not in absent] for before, day in pairwise(days))
        return [run for run in runs if run]


def read_history(
    data: bytes,
    filename: str,
    columns: Mapping[str, str],
    order: DateOrder | None,
    now: int,
    *,
    place: str | None = None,
    mark: DecimalMark | None = None,
) -> list[Series]:
    """One series for each place, however it is spelled. A row without a value is a gap; any other fault is refused.

    `place` names a single series, which is otherwise labelled `UNNAMED`.
    """
    cells = figure_cells(list(read_table(data, filename, columns, HEADERS)), place)
    order = order or date_order({day for cell in cells if isinstance(day := cell.row.values.get("date"), str)})
    mark = mark or proven_mark(cell.figure for cell in cells)
    day_number = cache(lambda cell: day_of(parse_moment(cell, UTC, now, order)).toordinal())
    area_named = cache(named_area)
    found: dict[Area, Series] = {}
    lines: dict[Area, dict[int, int]] = defaultdict(dict)
    for row, name, figure, unit in cells:
        try:
            value, when = value_of(figure, unit, mark), row.values.get("date")
            for what, cell in (("date", when), ("place", name)):
                if cell is None or isinstance(cell, list | dict):
                    raise BadInput(f"the row has no {what}")
            if _WEEK_OR_MONTH.fullmatch(str(when)):
                raise BadInput(f"{when} is not one day. {_DAYS_ONLY}")
            day, label = day_number(when), one_line(str(name), 100)
            area = area_named(label)
            series = found.get(area) or found.setdefault(area, Series(label, area, {}, unit))
            if series.values.setdefault(day, value) != value:
                raise BadInput(
                    f"{label} has another value for {date.fromordinal(day)} on line {lines[area][day]}; "
                    "give one total for each place and day" + ", or --map place=COLUMN" * ("place" not in row.headers)
                )
            if not mark and not series.guess and reads_two_ways(figure):
                series.guess = figure, value
            lines[area][day] = row.line
            if len(found) > MAX_PLACES:
                raise BadInput(f"more than {MAX_PLACES:,} places; split the file")
        except BadInput as error:
            hint = ", or give --date-order" if isinstance(error, AmbiguousDate) else ""
            raise BadInput(f"line {row.line}: {error}{hint}") from error
    if not found:
        raise BadInput("no row has a value")
    for series in found.values():
        if totals := totals_in(series.values):
            raise BadInput(
                f"the rows of {series.label} from {totals[1]} look like {totals[0]} totals. {_DAYS_ONLY}. "
                "If they are single days, give the days between them too, with 0 where there was no demand"
            )
    return list(found.values())


def named_area(label: str) -> Area:
    """Three capitals are an airport first, and any other spelling is a city first."""
    place, code = named_place(label), name_key(label).upper()
    if code in gazetteer().airports and (label.isupper() or not place):
        return Area.airport(code)
    return Area(place.city, place) if place and place.city else Area(name_key(label) or label, place or Place())

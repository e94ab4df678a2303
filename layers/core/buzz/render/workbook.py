"""Tables as an xlsx file in which text stays text."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from io import BytesIO
from typing import Any, NamedTuple, TypeVar

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.chart import BarChart, Reference
from openpyxl.chart.data_source import AxDataSource, StrRef
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from buzz.models.day_note import DayNote
from buzz.models.errors import WrongCall
from buzz.models.event import Event
from buzz.text.plain import one_line

MAX_ROWS = 1_048_575  # Excel's, less the header
_MAX_TEXT = 32_767
_MAX_WIDTH = 70
_CHART_ROWS = 18

T = TypeVar("T")


class Column(NamedTuple):
    title: str
    width: int = 12
    format: str = ""  # Excel's code for how a number is shown
    wraps: bool = False


class Sheet(NamedTuple):
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[object]]
    is_charted: bool = False  # as bars on the first sheet: its first column names them, and each other is a series
    dated: Sequence[Event | DayNote] | None = None  # the same rows for a calendar file, if they have days


Lists = Mapping[str, Callable[[], Sheet]]  # by name, so that only the one that is asked for is made


def sheet_of(title: str, records: Iterable[T], columns: Mapping[str, Callable[[T], object]]) -> Sheet:
    """`columns` has each title, and how its cell is read from a record. Each is as wide as its first cells need."""
    rows = [[read(record) for read in columns.values()] for record in records]
    widths = (max(len(str(cell).encode()) for cell in cells) + 4 for cells in zip(columns, *rows[:50], strict=True))
    return Sheet(title, [Column(name, min(n, _MAX_WIDTH)) for name, n in zip(columns, widths, strict=True)], rows)


def workbook_bytes(sheets: Sequence[Sheet]) -> bytes:
    if any(len(sheet.rows) > MAX_ROWS for sheet in sheets):
        raise WrongCall(f"a sheet holds {MAX_ROWS:,} rows at most; take a shorter period, or write .csv")
    book = Workbook(write_only=True)
    chart_row = len(sheets[0].rows) + 3
    for sheet in sheets:
        page = book.create_sheet(sheet.title)
        if sheet.is_charted and sheet.rows:
            book.worksheets[0].add_chart(_chart(page, sheet), f"A{chart_row}")
            chart_row += _CHART_ROWS
        page.freeze_panes = "A2"
        page.auto_filter.ref = f"A1:{get_column_letter(len(sheet.columns))}{len(sheet.rows) + 1}"
        for number, column in enumerate(sheet.columns, 1):
            page.column_dimensions[get_column_letter(number)].width = column.width
        header = [_cell(page, column.title, column) for column in sheet.columns]
        for cell in header:
            cell.font = Font(bold=True)
        page.append(header)
        for row in sheet.rows:
            page.append([_cell(page, value, column) for value, column in zip(row, sheet.columns, strict=True)])
    book.save(file := BytesIO())
    return file.getvalue()


def _chart(page: Any, sheet: Sheet) -> Any:
    chart: Any = BarChart()
    last = len(sheet.rows) + 1
    chart.add_data(Reference(page, 2, 1, len(sheet.columns), last), titles_from_data=True)
    for series in chart.series:  # `set_categories` would declare the names to be numbers
        series.cat = AxDataSource(strRef=StrRef(str(Reference(page, 1, 2, 1, last))))
    chart.title, chart.width, chart.height = sheet.title, 22, 8
    chart.title.overlay, chart.legend.position = False, "b"
    chart.x_axis.delete = chart.y_axis.delete = False  # or Excel hides the axes
    chart.y_axis.number_format = sheet.columns[1].format or "General"
    return chart


def _cell(page: Any, value: Any, column: Column) -> Any:
    if isinstance(value, str):
        cell = WriteOnlyCell(page, one_line(value, _MAX_TEXT))
        if cell.data_type != "s":  # taken for a formula or an error; the prefix keeps it text when it is edited
            cell.data_type, cell.quotePrefix = "s", True
        if column.wraps:
            cell.alignment = Alignment(wrap_text=True, vertical="top")
        return cell
    cell = WriteOnlyCell(page, value.replace(tzinfo=None) if isinstance(value, datetime) else value)
    if column.format:
        cell.number_format = column.format
    return cell

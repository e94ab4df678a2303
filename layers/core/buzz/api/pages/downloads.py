"""A page's lists as files: `format=csv`, `xlsx` or `ics`, with `list=NAME` where a page has several."""

import io
from collections.abc import Callable
from datetime import datetime

from buzz.api.calls import Reply, file_reply
from buzz.models.errors import Reason, WrongCall
from buzz.models.times import iso
from buzz.render.event_calendar import calendar_file
from buzz.render.spreadsheet import write_rows
from buzz.render.workbook import Lists, Sheet, workbook_bytes

MAX_BYTES_IN_FUNCTION = 4_500_000  # in base64, just under the 6 MiB that Lambda lets a reply have

_KINDS = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "ics": "text/calendar; charset=utf-8",
}


def download(lists: Lists, name: str | None, form: str, in_function: bool, now: Callable[[], int]) -> Reply:
    """Without a name, the first."""
    if form not in _KINDS:
        raise WrongCall(Reason("{name} must be one of {known}", name="format", known=", ".join(_KINDS)))
    if (name := name or next(iter(lists), "")) not in lists:
        raise WrongCall(Reason("this page has no such list to download"))
    sheet = lists[name]()
    if form != "ics":
        body = workbook_bytes([sheet]) if form == "xlsx" else _csv_bytes(sheet)
    elif sheet.dated is None:
        raise WrongCall(Reason("that list has no days to put in a calendar"))
    else:
        body = calendar_file(sheet.dated, iso(now()))
    if in_function and len(body) > MAX_BYTES_IN_FUNCTION:
        raise WrongCall(Reason("that list is too long to download; take a shorter period"))
    return file_reply(body, _KINDS[form], f"buzz-{name}.{form}")


def _plain(cell: object) -> object:
    """Excel takes a time with an offset for text."""
    return cell.replace(tzinfo=None) if isinstance(cell, datetime) else cell


def _csv_bytes(sheet: Sheet) -> bytes:
    """With a byte order mark, or Excel would not read it as UTF-8."""
    write_rows(
        file := io.StringIO(), [[column.title for column in sheet.columns], *(map(_plain, row) for row in sheet.rows)]
    )
    return file.getvalue().encode("utf-8-sig", "replace")

"""The latest report, and those of past days."""

from typing import Annotated
from urllib.parse import unquote

from aws_lambda_powertools.event_handler.api_gateway import Router
from aws_lambda_powertools.event_handler.openapi.params import Path, Query
from msgspec import Struct

from buzz.adapters.stores.report_store import reported_days
from buzz.api.calls import Cursor, Limit, Reply, call_of, gives, json_reply
from buzz.briefing.records import Report
from buzz.models.errors import NotFound
from buzz.queries import paging
from buzz.queries.periods import read_day
from buzz.queries.reports import daily_report
from buzz.queries.stored_data import StoredReport

router = Router()

Own = Annotated[bool, Query(description="The report on your own data, in place of the news.")]


class ReportDays(Struct):
    """Newest first."""

    days: list[str]
    next: paging.Cursor


@router.get("/api/report", summary="The latest report", responses=gives(Report))
def latest_report(own: Own = False) -> Reply:
    return _half(call_of(router).data.latest, own)


@router.get("/api/reports", summary="The days that have a report", responses=gives(ReportDays))
def report_days(limit: Limit = 100, cursor: Cursor = None) -> Reply:
    days = [str(day) for day in reversed(reported_days(call_of(router).data.bucket))]
    return json_reply(ReportDays(*paging.page_of(days, limit, cursor)))


@router.get("/api/reports/<day>", summary="A day's report", responses=gives(Report))
def report_of_day(
    day: Annotated[str, Path(description="A date, or a day such as `yesterday`.")], own: Own = False
) -> Reply:
    data = call_of(router).data
    return _half(daily_report(data, read_day(data, unquote(day))), own)


def _half(report: StoredReport, own: bool) -> Reply:
    if own and not report.own:
        raise NotFound("that report's hours hold no data of your own")
    return json_reply(report.own if own else report.document)

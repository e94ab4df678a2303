"""The latest report, and those of past days."""

from typing import Annotated, Unpack
from urllib.parse import unquote

from aws_lambda_powertools.event_handler.api_gateway import Router
from aws_lambda_powertools.event_handler.openapi.params import Path, Query
from msgspec import Struct

from buzz.adapters.stores.report_store import reported_days
from buzz.api.calls import Cursor, Limit, Reply, call_of, filtered, gives, json_reply
from buzz.briefing.records import Report
from buzz.models.errors import NotFound
from buzz.queries import paging
from buzz.queries.reports import answer
from buzz.queries.request import Filters, Request

router = Router()

Own = Annotated[bool, Query(description="The report on your own data, in place of the news.")]


class ReportDays(Struct):
    """Newest first."""

    days: list[str]
    next: paging.Cursor


@router.get("/api/report", summary="The latest report", responses=gives(Report))
@filtered
def latest_report(own: Own = False, **filters: Unpack[Filters]) -> Reply:
    return _report(None, own, filters)


@router.get("/api/reports", summary="The days that have a report", responses=gives(ReportDays))
def report_days(limit: Limit = 100, cursor: Cursor = None) -> Reply:
    days = [str(day) for day in reversed(reported_days(call_of(router).data.bucket))]
    return json_reply(ReportDays(*paging.page_of(days, limit, cursor)))


@router.get("/api/reports/<day>", summary="A day's report", responses=gives(Report))
@filtered
def report_of_day(
    day: Annotated[str, Path(description="A date, or a day such as `yesterday`.")],
    own: Own = False,
    **filters: Unpack[Filters],
) -> Reply:
    return _report(unquote(day), own, filters)


def _report(day: str | None, own: bool, filters: Filters) -> Reply:
    data = call_of(router).data
    reports = answer(data, Request.read(data, day, **filters))
    if own and not reports.own_document:
        raise NotFound("that report's hours hold no data of your own")
    return json_reply(reports.own_document if own else reports.document)

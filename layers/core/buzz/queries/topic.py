"""What is there to say about the items that match a query?"""

from typing import NamedTuple, Unpack

from buzz.briefing.records import Report
from buzz.queries.periods import read_span
from buzz.queries.reports import answer, has_expired_hours
from buzz.queries.request import Filters, Request, read_scope
from buzz.queries.stored_data import StoredData

DEFAULT_SPAN = "48h"


class Topic(NamedTuple):
    report: Report
    is_short: bool  # some of the span is past the retention, and left out


def topic_of(
    data: StoredData, query: str, since: str | None, until: str | None, language: str, **filters: Unpack[Filters]
) -> Topic:
    span = read_span(data, since or DEFAULT_SPAN, until)
    filters["word"] = [query]
    request = Request(data.audience, span, read_scope(data, **filters), language=language, combined=True)
    return Topic(answer(data, request).news, has_expired_hours(data, span))

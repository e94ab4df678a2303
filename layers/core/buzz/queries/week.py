"""What were a week's biggest stories?"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta

from buzz.adapters.stores.report_store import reported_days
from buzz.adapters.stores.story_book import read_book
from buzz.briefing.records import Report
from buzz.briefing.scope import Scope
from buzz.briefing.week import Week, runs_in
from buzz.models.errors import NotFound
from buzz.models.times import day_of, days_between
from buzz.queries.reports import answer, no_report_for
from buzz.queries.request import Request
from buzz.queries.stored_data import StoredData

DAYS = 7
MUTE_DAYS = 2


def week_of(data: StoredData, request: Request, own: bool = False) -> Week:
    """The seven days up to the request's, or else the latest. Raises `NotFound` if none of them has a report."""
    last = request.when if isinstance(request.when, date) else max(reported_days(data.bucket), default=None)
    dates = days_between(last - timedelta(DAYS - 1), last) if last else []
    if not (days := sorted(set(dates).intersection(reported_days(data.bucket)), reverse=True)):
        raise no_report_for(data, last)
    book = read_book(data.bucket)
    muted = {name for mark in request.scope.muted for name in book.marked(mark)}
    reports = dict(_reports(data, request, days, own))
    return Week(list(dates), reports, runs_in(reports, book, muted))


def _reports(data: StoredData, request: Request, days: list[date], own: bool) -> Iterator[tuple[date, Report]]:
    """Ranking anew is slow, so the days share one call's allowance, and only a filter or a fresh mute asks for it."""
    if data.max_ranked:
        data = replace(data, max_ranked=data.max_ranked // len(days))
    plain = replace(request.scope, interests=request.scope.interests.nudged(()), muted=())
    # From the day on which it was set, a mute also covers new stories that carry the muted one on.
    muted_on = [day_of(mark.at, data.config.zone) for mark in request.scope.muted]
    for day in days:
        is_fresh = any(0 <= (day - since).days <= MUTE_DAYS for since in muted_on)
        scope = replace(plain, muted=request.scope.muted) if is_fresh or plain != Scope() else plain
        with suppress(NotFound):  # a day's aggregates can outlast its report
            halves = answer(data, replace(request, when=day, scope=scope))
            if report := halves.own if own else halves.news:
                yield day, report

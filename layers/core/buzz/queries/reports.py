"""What was hot on a day, or within a topic or some sources?"""

from dataclasses import replace
from datetime import date
from functools import partial
from itertools import islice

from buzz.adapters.stores.alert_log import read_alerts
from buzz.adapters.stores.archive_scan import hours_with_items
from buzz.adapters.stores.hour_files import stored_hours
from buzz.adapters.stores.recounted import RecountedHistory
from buzz.adapters.stores.report_store import reported_days
from buzz.adapters.stores.stored_history import StoredHistory
from buzz.briefing.period_reader import MAX_FOUND
from buzz.briefing.records import Covers, Report, Window
from buzz.briefing.scope import Scope
from buzz.config.interests import Interests
from buzz.models.errors import NotFound, WrongCall
from buzz.models.times import DAY, HOUR, from_iso
from buzz.queries.mention_scan import WordScan, as_written
from buzz.queries.periods import Span
from buzz.queries.reporter import MAX_SCOPED_SECONDS, Reporter
from buzz.queries.stored_data import StoredData, StoredReport
from buzz.queries.written import written_for
from buzz.text.watch.watch_list import WatchList


def daily_report(data: StoredData, day: date) -> StoredReport:
    if report := data.report(day):
        return report
    days = reported_days(data.bucket)
    raise NotFound(f"there is no report for {day}" + (f"; they run from {days[0]} to {days[-1]}" if days else ""))


def scoped_report(data: StoredData, span: Span, scope: Scope, language: str = "", covers: Covers = "news") -> Report:
    """Ranked anew from the working sets."""
    if span.end - span.start > MAX_SCOPED_SECONDS + HOUR:
        raise WrongCall(f"a report covers {MAX_SCOPED_SECONDS // DAY} days at most; `buzz history` covers any span")
    check_tags(data, scope)
    _check_categories(data, scope.interests)
    end = min(span.end, max(data.now, span.start) + 1)
    health = [source for source in data.latest.rows("sources") if source["state"] and end > data.now]
    now, live = min(end, data.now), data.services if end > data.now - DAY else None
    history = StoredHistory(live) if live else RecountedHistory(data.bucket, data.config, now)
    history.label_by(WatchList(data.config))
    if scope.words:
        curve_start = end - (data.config.settings.report.curve_hours + 1) * HOUR
        words = tuple(as_written(data, word, span) for word in scope.words)
        items = WordScan(data, words, Span(min(span.start, curve_start), end)).items()
        scope = replace(
            scope, words=words, mentioning=frozenset(item.message_id for item in islice(items, 2 * MAX_FOUND))
        )
    written = partial(written_for, data.bucket, data.config)
    reporter = Reporter(
        partial(read_alerts, data.bucket), history, data.config, language, written=written, covers=covers
    )
    reporter.refresh(now)
    report = reporter.scoped(span.start, end, scope, health)
    if history.damage:  # a count that is short would pass for a true one
        raise history.damage
    return report


def has_expired_hours(data: StoredData, span: Span) -> bool:
    """Whether the span has archived items that a scoped report cannot see, since their working sets are gone."""
    return not set(stored_hours(data.bucket)).issuperset(hours_with_items(data.bucket, *span))


def span_of(data: StoredData, window: Window) -> Span:
    end = from_iso(window.end)
    return Span(from_iso(window.start), end + (end == data.now))


def _check_categories(data: StoredData, interests: Interests) -> None:
    known = data.config.categories
    if unknown := sorted((interests.categories | interests.excluded).difference(known)):
        raise WrongCall(f"there is no category {unknown[0][:60]}; the categories are: {', '.join(known)}")
    if both := sorted(interests.categories & interests.excluded):
        raise WrongCall(f"{both[0]} is both asked for and excluded")


def check_tags(data: StoredData, scope: Scope) -> None:
    config = data.config
    known = {source["name"] for source in data.latest.rows("sources")} | {source.name for source in config.sources}
    for tag in scope.tags:
        if not any(Scope(tags=(tag,)).has_source(name, config) for name in known):
            tags = sorted({tag for source in config.sources for tag in source.tags})
            raise WrongCall(f"no source has the tag or name {tag}; the tags are: {', '.join(tags) or 'none'}")

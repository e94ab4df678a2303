"""What rose and fell between two periods?"""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date, timedelta

from buzz.adapters.stores.hour_files import read_working_set, stored_hours
from buzz.adapters.stores.report_store import reported_days
from buzz.briefing.aggregates import day_hours
from buzz.briefing.comparison import Comparison, Tally, compare
from buzz.briefing.scope import Scope
from buzz.ledger.counts import credible_entries
from buzz.models.entry import Entry
from buzz.models.errors import NotFound
from buzz.models.times import HOUR, day_span, from_iso
from buzz.queries.mention_scan import WordScan
from buzz.queries.periods import TimeSpan
from buzz.queries.reports import report_on
from buzz.queries.stored_data import StoredData


def compare_periods(data: StoredData, periods: Sequence[tuple[date, date]], scope: Scope) -> Comparison:
    """Each period is a first and a last day. A single one is compared with as many days before it."""
    if len(periods) == 1:
        first, last = periods[0]
        periods = [(first - (last - first) - timedelta(1), first - timedelta(1)), *periods]
    tallies = [_tally(data, first, last, scope) for first, last in periods]
    for tally in tallies:
        if not tally.days:
            raise NotFound(f"there is no data from {tally.first} to {tally.last}")
    return compare(*tallies)


def _tally(data: StoredData, first: date, last: date, scope: Scope) -> Tally:
    """From the daily files; for words, from their mentions; within another scope, from the working sets."""
    bucket, config = data.bucket, data.config
    tally, holds = Tally(first, last), scope.test(config)
    kept = set(stored_hours(bucket)) if scope.limits else set()
    for day in reported_days(bucket):
        if first <= day <= last and (report := report_on(data, day)):
            # A day that is under way counts as far as its report goes.
            whole, end = day_hours(day, config), from_iso(report.document["window"]["end"])
            hours = range(whole.start, end, HOUR)
            tally.days += (end - whole.start) / (len(whole) * HOUR)
            if scope.words:
                continue
            if not scope.limits:
                tally.sources.update({source["name"]: source["items"] for source in report.rows("sources")})
                for line in data.aggregates(day):
                    tally.terms[line.term] += sum(line.hourly[: len(hours)])
                    tally.shown.setdefault(line.term, line.word)
            elif kept.isdisjoint(whole):
                raise NotFound(f"{day} is past storage.retention_days; it can only be compared without a scope")
            else:
                for hour in sorted(kept.intersection(hours)):
                    _add_entries(tally, filter(holds, credible_entries(read_working_set(bucket, hour).entries, config)))
    if scope.words:
        _add_mentions(tally, data, scope)
    return tally


def _add_mentions(tally: Tally, data: StoredData, scope: Scope) -> None:
    zone, tally.standings = data.config.zone, Counter()
    span = TimeSpan(day_span(tally.first, zone)[0], day_span(tally.last, zone)[1])
    for _, entry, standing, *_ in WordScan(data, scope.words, span).mentions():
        if scope.has_source(entry.source, data.config):
            tally.standings[standing] += 1
            _add_entries(tally, [] if standing == "spam" else [entry])


def _add_entries(tally: Tally, entries: Iterable[Entry]) -> None:
    for entry in entries:
        tally.sources[entry.source] += entry.stands_for
        if not entry.repost_of:
            tally.terms.update(dict.fromkeys(entry.terms, entry.stands_for))
            tally.shown.update(entry.shown)

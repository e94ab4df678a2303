"""Builds reports and aggregates from stored history. What it keeps while warm only saves time."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from functools import partial
from typing import Any, Protocol

from buzz.adapters.services import Services
from buzz.adapters.stores.alert_log import alerts_between, read_alerts
from buzz.adapters.stores.busy_hours import StoredBusyHours
from buzz.adapters.stores.stored_history import Folded, StoredHistory
from buzz.alerts.desks import once_each
from buzz.briefing.aggregates import DayTotals, WordDay, day_baseline, day_hours
from buzz.briefing.build import build_report
from buzz.briefing.hours import AngleHour
from buzz.briefing.period import Period
from buzz.briefing.period_reader import BusyHours, PeriodReader
from buzz.briefing.records import AlertRow, Report, Written
from buzz.briefing.scope import Scope
from buzz.config.config import Config
from buzz.ledger.bursts import warming_up
from buzz.models.times import DAY, HOUR, hour_of
from buzz.queries.written import written_for
from buzz.render.report_json import add_sentences, alert_row
from buzz.stories.book import StoryBook
from buzz.stories.store import StoryHistory
from buzz.text.watch.watch_list import WatchList

DAILY_CURVE_HOURS = 24
MAX_SCOPED_SECONDS = 8 * DAY

Health = Sequence[Mapping[str, Any]]


class ChangingHistory(StoryHistory, Protocol):
    def refresh(self) -> Folded: ...


class Reporter:
    """Call `refresh` first in each invocation."""

    def __init__(
        self,
        read_alert_log: Callable[[date], list[dict[str, Any]]],
        history: ChangingHistory,
        config: Config,
        language: str = "",
        store: BusyHours | None = None,
        written: Callable[[Report], list[Written]] = lambda report: [],
    ) -> None:
        self.config = config
        self._language = language or config.settings.language
        self._read_alert_log = read_alert_log
        self._history = history
        self._written = written
        self._reader = PeriodReader(self._history, config, store)
        self._configured = Scope(interests=config.settings.report.interests())
        self._watched = WatchList(config).groups
        self._folded = Folded(0, {}, 0)
        self._now = 0
        self._alert_logs: dict[date, list[dict[str, Any]]] = {}
        self._today: tuple[int, DayTotals] | None = None  # its settled hours, and the generation that they were read at

    def refresh(self, now: int) -> Folded:
        self._folded, self._now, self._alert_logs = self._history.refresh(), now, {}
        self._reader.refresh(self._folded.generation, self._folded.touched, now)
        return self._folded

    def latest(self, health: Health) -> Report:
        start = hour_of(self._now) - self.config.settings.report.hours * HOUR
        return self.scoped(start, self._now + 1, self._configured, health)

    def scoped(self, start: int, end: int, scope: Scope, health: Health) -> Report:
        """The items from `start` up to `end`, ranked within the scope. It covers eight days at most."""
        start = min(max(start, end - MAX_SCOPED_SECONDS), end - 1)
        warming = warming_up(self._history, self._now, self.config)
        curve_hours = self.config.settings.report.curve_hours + 1  # the last one is under way
        period = self._reader.period(start, end, curve_hours, self._history.baseline(), warming, scope)
        return self._report(period, health)

    def daily(self, day: date) -> Report:
        """Measured against what was usual before the day. Source health is left out: it is only known for now."""
        hours, baseline = day_hours(day, self.config), self._totals(day).baseline
        warming = baseline.hours < self.config.settings.bursts.warm_up_hours
        end = min(hours[-1] + HOUR, self._now + 1)
        return self._report(
            self._reader.period(hours.start, end, DAILY_CURVE_HOURS, baseline, warming, self._configured), []
        )

    def aggregates(self, day: date) -> list[WordDay]:
        return self._totals(day).extended(self._history, day_hours(day, self.config).stop).words()

    def book(self) -> StoryBook:
        return self._history.stories()

    def angle_hours(self, hours: range) -> list[AngleHour]:
        return [part for hour in hours for part in self._reader.angle_hours(hour)]

    def alert_log(self, day: date) -> list[dict[str, Any]]:
        if day not in self._alert_logs:
            self._alert_logs[day] = self._read_alert_log(day)
        return self._alert_logs[day]

    def _totals(self, day: date) -> DayTotals:
        """The day's totals up to its last settled hour, taken on from the last call unless late items spoil that."""
        generation, touched = self._folded.generation, self._folded.touched
        read, totals = self._today or (0, None)
        if (
            totals is None
            or totals.day != day
            or read > generation
            or any(touched.get(hour, 0) > read for hour in totals.hours_read())
        ):
            totals = DayTotals(day, day_baseline(day, self._history, self.config), self.config)
        totals = totals.extended(self._history, min(hour_of(self._now) - HOUR, day_hours(day, self.config).stop))
        self._today = generation, totals
        return totals

    def _report(self, period: Period, health: Health) -> Report:
        report = build_report(period, self._alerts(period.start, period.end), health, self._watched)
        add_sentences(report, self._language)
        report.written = self._written(report)  # afterwards, so that no other field holds machine-written text
        return report

    def _alerts(self, start: int, end: int) -> list[AlertRow]:
        within = alerts_between(self.alert_log, start, end)
        return [alert_row(record, self._language) for record in once_each(within)]


def warm_reporter(services: Services) -> Reporter:
    """The container's reporter, made anew when a configuration is pushed."""
    config = services.config()
    kept: list[Reporter] = services.warm("reporter", list)
    if not kept or kept[0].config is not config:
        store = StoredBusyHours(services.bucket, config)
        history = StoredHistory(services)
        history.label_by(WatchList(config))
        written = partial(written_for, services.bucket, config)
        kept[:] = [Reporter(partial(read_alerts, services.bucket), history, config, store=store, written=written)]
    return kept[0]

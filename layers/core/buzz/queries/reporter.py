"""Builds reports and aggregates from stored history. What it keeps while warm only saves time."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any, Protocol

from buzz.adapters.aws.bucket import ReadableBucket
from buzz.adapters.services import Services
from buzz.adapters.stores.alert_log import alerts_between, read_alerts
from buzz.adapters.stores.busy_hours import StoredBusyHours
from buzz.adapters.stores.report_store import read_daily
from buzz.adapters.stores.stored_history import Folded, StoredHistory
from buzz.alerts.desks import once_each
from buzz.briefing.aggregates import DayTotals, WordDay, day_baseline, day_hours
from buzz.briefing.build import build_report
from buzz.briefing.hours import AngleHour
from buzz.briefing.outlook import TrackRecord, add_outlooks
from buzz.briefing.period import Period
from buzz.briefing.period_reader import BusyHours, PeriodReader
from buzz.briefing.records import AlertRow, Covers, Report, Written
from buzz.briefing.scope import Scope
from buzz.config.config import Config
from buzz.config.interests import Interests
from buzz.delivery.readers import Reader
from buzz.delivery.schedule import own_scope
from buzz.ledger.bursts import warming_up
from buzz.models.alert import Alert
from buzz.models.audience import EVERYTHING, PUBLIC, Audience
from buzz.models.times import DAY, HOUR, day_of, hour_of, hours_between
from buzz.queries.halves import Half
from buzz.queries.stored_data import Reports
from buzz.queries.written import written_for
from buzz.render.report_json import add_sentences, alert_row
from buzz.stories.store import StoryHistory
from buzz.text.watch.watch_list import WatchList

DAILY_CURVE_HOURS = 24
MAX_SCOPED_SECONDS = 8 * DAY

Health = Sequence[Mapping[str, Any]]


class ChangingHistory(StoryHistory, Protocol):
    def refresh(self) -> Folded: ...


class Reporter:
    """Of the news, the user's own data, or both. Call `refresh` first in each invocation."""

    def __init__(
        self,
        read_alert_log: Callable[[date], list[Alert]],
        history: StoryHistory,
        config: Config,
        language: str = "",
        store: BusyHours | None = None,
        written: Callable[[Report], list[Written]] = lambda report: [],
        covers: Covers = "news",
        track_record: TrackRecord | None = None,
    ) -> None:
        self.config, self.covers = config, covers
        self._language = language or config.settings.language
        self._read_alert_log, self._written = read_alert_log, written
        self._history = history if covers == "all" else Half(history, covers == "own", config)
        self._track_record = track_record or TrackRecord(lambda day: None)
        self._reader = PeriodReader(self._history, config, store)
        self._configured = Scope(
            interests=config.settings.report.interests() if covers == "news" else Interests(routine=True)
        )
        self._watched = WatchList(config).groups
        self._folded, self._now = Folded(0, {}, 0), 0
        self._alert_logs: dict[date, list[Alert]] = {}
        self._today: tuple[int, DayTotals] | None = None  # its settled hours, and the generation that they were read at

    def refresh(self, folded: Folded, now: int) -> None:
        self._folded, self._now, self._alert_logs = folded, now, {}
        self._reader.refresh(folded.generation, folded.touched, now)

    def has_anything(self, start: int, end: int, health: Health = ()) -> bool:
        has_items = any(map(self._history.counts, hours_between(start, end - 1)))
        return has_items or bool(self._alerts(start, end) or self._covered_rows(health))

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
        self._track_record.outdate(day)
        hours, baseline = day_hours(day, self.config), self._totals(day).baseline
        warming = baseline.hours < self.config.settings.bursts.warm_up_hours
        end = min(hours[-1] + HOUR, self._now + 1)
        return self._report(
            self._reader.period(hours.start, end, DAILY_CURVE_HOURS, baseline, warming, self._configured), []
        )

    def aggregates(self, day: date) -> list[WordDay]:
        return self._totals(day).extended(self._history, day_hours(day, self.config).stop).words()

    def angle_hours(self, hour: int) -> Sequence[AngleHour]:
        return self._reader.angle_hours(hour)

    def alert_log(self, day: date) -> list[Alert]:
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
        health = self._covered_rows(health)
        report = build_report(
            period, self._alerts(period.start, period.end, period.scope.audience), health, self._watched
        )
        report.window.covers = self.covers
        if self.covers != "own":
            add_outlooks(report, self._track_record.correction(day_of(period.end - 1, self.config.zone)))
        add_sentences(report, self._language)
        report.written = self._written(report)  # afterwards, so that no other field holds machine-written text
        return report

    def _covered_rows(self, health: Health) -> Health:
        return [row for row in health if self._is_covered(row.get("channel") == "own")]

    def _is_covered(self, own: bool) -> bool:
        return self.covers in ("all", "own" if own else "news")

    def _alerts(self, start: int, end: int, audience: Audience = EVERYTHING) -> list[AlertRow]:
        shown = [
            alert
            for alert in alerts_between(self.alert_log, start, end)
            if self._is_covered(not PUBLIC.sees_alert(alert)) and audience.sees_alert(alert)
        ]
        return [alert_row(alert, self._language) for alert in once_each(shown)]


class Reporters:
    """One for the news and one for own data, on the same history. Call `refresh` first in each invocation."""

    def __init__(
        self,
        bucket: ReadableBucket,
        history: ChangingHistory,
        config: Config,
        language: str = "",
        stores: tuple[BusyHours | None, BusyHours | None] = (None, None),
        corrected: bool = True,
    ) -> None:
        """With `corrected`, outlooks are corrected by the stored daily reports."""
        self.history, self._folded, self._now = history, Folded(0, {}, 0), 0
        self._reporter = partial(
            Reporter,
            partial(read_alerts, bucket),
            history,
            config,
            language,
            written=partial(written_for, bucket, config),
            track_record=TrackRecord(partial(read_daily, bucket)) if corrected else None,
        )
        self.news = self._reporter(store=stores[0], covers="news")
        self.own = self._reporter(store=stores[1], covers="own", track_record=None)

    def refresh(self, now: int) -> Folded:
        self._folded, self._now = self.history.refresh(), now
        self.news.refresh(self._folded, now)
        self.own.refresh(self._folded, now)
        return self._folded

    def halves(self, audience: Audience, start: int, end: int, scope: Scope, of_own: Scope, health: Health) -> Reports:
        """Own data is read only for a reader who may see it, and only from the sources that they may see."""
        news = self.news.scoped(start, end, scope, health)
        if audience == PUBLIC or not self.own.has_anything(start, end, health):
            return Reports.of(news)
        return Reports.of(news, self.own.scoped(start, end, replace(of_own, audience=audience), health))

    def combined(self, start: int, end: int, scope: Scope, health: Health) -> Reports:
        """One report on the news and all own data."""
        both = self._reporter(covers="all")
        both.refresh(self._folded, self._now)
        return Reports.of(both.scoped(start, end, scope, health))

    def for_digest(self, reader: Reader, start: int, end: int, scope: Scope, health: Health) -> list[Report]:
        return self.halves(reader.audience, start, end, scope, own_scope(scope, reader), health).shown

    def angle_hours(self, hours: range) -> list[AngleHour]:
        return [part for hour in hours for half in (self.news, self.own) for part in half.angle_hours(hour)]


def warm_reporters(services: Services) -> Reporters:
    """The container's, made anew when a configuration is pushed."""
    kept: list[Reporters] = services.warm("reporter", list)
    if not kept or kept[0].news.config is not services.config():
        bucket, config = services.bucket, services.config()
        stores = StoredBusyHours(bucket, config, own=False), StoredBusyHours(bucket, config, own=True)
        kept[:] = [Reporters(bucket, StoredHistory(services, WatchList(config)), config, stores=stores)]
    return kept[0]

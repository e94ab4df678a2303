"""Reads the hours of a report from history, one at a time, and keeps their summaries for the next report."""

from collections.abc import Mapping

from buzz.briefing.hours import HourSummary, summarise
from buzz.briefing.period import Period
from buzz.briefing.scope import Scope
from buzz.config.config import Config
from buzz.models.times import HOUR, hour_of, hours_between
from buzz.trends.baseline import Baseline
from buzz.trends.bursts import window_counts
from buzz.trends.counts import HourCounts
from buzz.trends.history import History


class PeriodReader:
    def __init__(self, history: History, config: Config) -> None:
        self.config = config
        self._history = history
        self._summaries: dict[int, tuple[int, HourSummary]] = {}  # each with the generation at which it was read
        self._generation = 0
        self._now = self._keep_from = 0
        self._latest: tuple[int, Mapping[str, int]] | None = None

    def refresh(self, generation: int, touched: Mapping[int, int], now: int) -> None:
        """Forget what changed or is too old for the latest report."""
        settings = self.config.settings.report
        self._keep_from = hour_of(now) - max(settings.curve_hours, settings.hours) * HOUR
        self._summaries = {
            hour: (read, summary)
            for hour, (read, summary) in self._summaries.items()
            if hour >= self._keep_from and touched.get(hour, 0) <= read <= generation
        }
        self._generation, self._now, self._latest = generation, now, None

    def period(
        self, start: int, end: int, curve_hours: int, baseline: Baseline, warming_up: bool, scope: Scope
    ) -> Period:
        """Items from `start` up to `end`."""
        first = min(hour_of(start), hour_of(end - 1) - (curve_hours - 1) * HOUR)
        holds = scope.test(self.config) if scope.limits else None
        hours = []
        for hour in hours_between(first, end - 1):
            entries = self._history.entries(hour) if holds or hour < start < hour + HOUR or end < hour + HOUR else ()
            low = start if hour < start < hour + HOUR else hour
            kept = [entry for entry in entries if low <= entry.at < end and (holds is None or holds(entry))]
            whole = len(kept) == len(entries)
            hours.append(self._summary(hour) if whole else summarise(kept, self._counts(hour), self.config))
        return Period(
            start=start,
            end=end,
            now=self._now,
            hours=hours,
            baseline=baseline,
            latest_counts=self._latest_counts(end),
            warming_up=warming_up,
            scope=scope,
            config=self.config,
        )

    def _summary(self, hour: int) -> HourSummary:
        if hour in self._summaries:
            return self._summaries[hour][1]
        summary = summarise(self._history.entries(hour), self._counts(hour), self.config)
        if hour >= self._keep_from:
            self._summaries[hour] = self._generation, summary
        return summary

    def _counts(self, hour: int) -> HourCounts:
        return self._history.counts(hour) or HourCounts(hour)

    def _latest_counts(self, end: int) -> Mapping[str, int]:
        if self._latest is None or self._latest[0] != end:
            self._latest = end, window_counts(self._history, end, self.config)
        return self._latest[1]

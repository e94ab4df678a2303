"""The daily reports of a backtest, each made at the moment at which a replay would last write it."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date
from itertools import groupby

from buzz.adapters.stores.stored_history import Folded
from buzz.briefing.aggregates import day_hours
from buzz.briefing.outlook import CORRECTING_DAYS, TrackRecord
from buzz.briefing.records import Report
from buzz.config.config import Config
from buzz.models.alert import Alert
from buzz.models.item import Item
from buzz.models.times import HOUR, day_of
from buzz.queries.reporter import Reporter
from buzz.stages.backtest import Backtest, tick_after
from buzz.stages.report.publishing import DayDone, Progress, stale_days


def run_with_reports(
    backtest: Backtest, items: Iterable[Item], config: Config, write: Callable[[date, Report], None]
) -> list[Alert]:
    """As `Backtest.run`. A day is written when it ends, and again after late items."""
    alerts: list[Alert] = []
    progress = Progress()
    written: dict[date, Report] = {}

    def alert_log(day: date) -> list[Alert]:
        return [alert for alert in alerts if day_of(alert.at, config.zone) == day]

    reporter = Reporter(alert_log, backtest.ledger, config, track_record=TrackRecord(written.get))
    for arrived, until in _stretches(items, config):
        alerts.extend(backtest.run(arrived, until))
        touched, now, last = backtest.ledger.touched, backtest.now, until is None
        reporter.refresh(folded := Folded(max(touched.values(), default=0), touched, now), now)
        for day, with_report in list(stale_days(progress, folded, now, config, force=last)):
            if with_report and (last or now >= day_hours(day, config)[-1] + HOUR):
                written[day] = reporter.daily(day)
                write(day, written[day])
            progress.days[day] = DayDone(folded.generation, now if with_report else progress.days[day].reported_at)
        for day in sorted(written)[: -(CORRECTING_DAYS + config.settings.storage.retention_days + 1)]:
            del written[day]  # no report that can still be written is corrected by it
    return alerts


def _stretches(items: Iterable[Item], config: Config) -> Iterator[tuple[list[Item], int | None]]:
    """The items up to each full hour at which a report can fall due. The last stretch has no end."""
    held: list[Item] = []
    until = 0
    for hour, arrived in groupby(items, lambda item: -(-tick_after(item.arrival) // HOUR) * HOUR):
        if held:
            yield held, until
            if until < (day_end := day_hours(day_of(until - HOUR, config.zone), config)[-1] + HOUR) < hour:
                yield [], day_end
        held, until = list(arrived), hour
    if held:
        yield held, None

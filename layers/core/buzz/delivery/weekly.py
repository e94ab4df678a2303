"""When a subscriber's weekly report is due, and which week it covers."""

from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from buzz.brands.periods import Periods, week_before
from buzz.config.config import Config
from buzz.config.delivery import WEEKDAYS
from buzz.delivery.readers import Reader
from buzz.models.times import day_of


class Issue(NamedTuple):
    periods: Periods
    due: int


def next_issue(reader: Reader, weekday: str | None, made_until: int, now: int, config: Config) -> Issue:
    """The first that is still owed, after the one that ended at `made_until`. Missed weeks come down to the latest."""
    today = day_of(now, config.zone)
    last = today - timedelta((today.weekday() - WEEKDAYS.index(weekday or "monday")) % 7)
    issues = [_issue(last + timedelta(weeks=weeks), reader, config) for weeks in (-1, 0, 1)]
    if issues[1].due <= now or not made_until:
        del issues[0]
    return next((issue for issue in issues if issue.periods.end > made_until), issues[-1])


def _issue(day: date, reader: Reader, config: Config) -> Issue:
    """Weeks are those of `buzz brands`, in the stack's zone. The hour is that of the reader's first digest."""
    minute = min(reader.digest_minutes, default=config.settings.delivery.digest_minute)
    periods = week_before(day, config.zone)
    return Issue(
        periods, max(int(datetime.combine(day, time(*divmod(minute, 60)), reader.zone).timestamp()), periods.end)
    )

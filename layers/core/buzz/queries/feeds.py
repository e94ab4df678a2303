"""What does a feed reader get? The bucket and the routes hold the same feeds, under the same paths."""

from itertools import islice

from buzz.adapters.stores.alert_log import alerted_days, read_alerts
from buzz.adapters.stores.report_store import reported_days
from buzz.alerts.desks import once_each
from buzz.models.audience import PUBLIC
from buzz.models.times import day_of
from buzz.queries.stored_data import StoredData
from buzz.render.atom import alerts_atom, briefings_atom

ALERTS_KEY = "feeds/alerts.xml"
BRIEFING_KEY = "feeds/briefing.xml"
MAX_ALERTS = 50
MAX_ALERT_DAYS = 14
MAX_BRIEFINGS = 7


def alerts_feed(data: StoredData, page: str | None) -> bytes:
    days = alerted_days(data.bucket)[-MAX_ALERT_DAYS:]
    alerts = (alert for day in reversed(days) for alert in reversed(once_each(read_alerts(data.bucket, day))))
    return alerts_atom(
        islice(filter(PUBLIC.sees_alert, alerts), MAX_ALERTS), data.config.settings.language, data.config.zone, page
    )


def briefing_feed(data: StoredData, page: str | None) -> bytes:
    """A reader shows an entry once, so a day waits until it is over, unless it is the first."""
    days = reported_days(data.bucket)
    over = [day for day in days if day < day_of(data.now, data.config.zone)]
    stored = {day: data.report(day) for day in reversed((over or days)[-MAX_BRIEFINGS:])}
    reports = {day: report.record for day, report in stored.items() if report}
    return briefings_atom(reports, data.config.settings.language, data.config.zone, page)

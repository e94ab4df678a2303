"""Forecasts each kept place once a day, and again when its history or its events have changed.

One conditional write commits the forecasts with their alerts, which are then queued and cleared.
"""

import logging
import time
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from operator import attrgetter

from buzz.adapters.services import Services
from buzz.adapters.stores.damage import skipping_damage
from buzz.adapters.stores.forecast_store import keep_daily, read_forecasts, remove_forecasts, write_forecasts
from buzz.adapters.stores.kept_history import history_versions, read_series
from buzz.events.demand.areas import EventsByArea
from buzz.events.forecast.history import Series
from buzz.events.listings.rows import short_hash
from buzz.models.errors import BadInput
from buzz.models.event import Event
from buzz.models.forecast import Forecasts
from buzz.models.times import day_of
from buzz.queries.events import Radar
from buzz.queries.stored_data import StoredData
from buzz.sources.records.messages import message_body

_EVENTS_SINCE = timedelta(4 * 366 + 60)  # the model's three years, of a history that may be a year old
_bearing = attrgetter(
    "event_id", "title", "category", "days", "city", "venue", "impact", "attendance", "travellers", "air_share"
)

log = logging.getLogger("buzz")


def renew_forecasts(
    services: Services, versions: Mapping[str, str], generation: int, deadline: float
) -> dict[str, int]:
    """`versions` are those of the kept histories. What is not begun by `deadline` comes first in the next run."""
    bucket, today = services.bucket, day_of(services.now(), services.config().zone)
    forecasts, stored = read_forecasts(bucket)
    states = {name: (one.made_on, one.history, one.checked) for name, one in forecasts.places.items()}
    due = [name for name, version in versions.items() if states.get(name) != (str(today), version, generation)]
    due.sort(key=lambda name: states.get(name, ("", "", 0))[::2])
    made = begun = 0
    if due:
        by_area = EventsByArea(Radar(StoredData.of(services)).events_since(today - _EVENTS_SINCE))
        for name in due:
            if begun and time.monotonic() > deadline:
                break
            begun += 1
            with skipping_damage():
                if series := read_series(bucket, name):
                    made += _renew(services, forecasts, name, versions[name], series, by_area.at(series.area), today)
                    forecasts.places[name].checked = generation
        write_forecasts(bucket, forecasts, stored)
        if removed := forecasts.places.keys() - history_versions(bucket).keys():  # perhaps while this run was at work
            remove_forecasts(bucket, removed)
            forecasts, _ = read_forecasts(bucket)
    if alerts := forecasts.alerts:
        services.outbox.send(message_body({"type": "forecast_alert", "alert": alert}) for alert in alerts)
        forecasts, stored = read_forecasts(bucket)
        forecasts.alerts = [alert for alert in forecasts.alerts if alert not in alerts]
        write_forecasts(bucket, forecasts, stored)
    return {"forecasts": made, "forecasts_waiting": len(due) - begun} if due or alerts else {}


def _renew(
    services: Services,
    forecasts: Forecasts,
    name: str,
    version: str,
    series: Series,
    events: Sequence[Event],
    today: date,
) -> bool:
    """False if the forecast that there is still stands."""
    before, calendar = forecasts.places.get(name), short_hash([_bearing(event) for event in events])
    if before and (before.made_on, before.history, before.calendar) == (str(today), version, calendar):
        return False
    from buzz.events.forecast import renewal  # numpy and the holidays are slow to import, and most runs need neither
    from buzz.queries.forecast import Forecast, forecast

    try:
        found = forecast([series], events, renewal.days_to_forecast(series, today), services.config(), services.now())
    except BadInput as error:
        log.warning("a kept place cannot be forecast", extra={"reason": str(error)})
        found = Forecast()
    made = renewal.renewed(before, series, found.days, next(iter(found.backtests), None), today)
    made.history, made.calendar = version, calendar
    if before and (alert := renewal.take_alert(before, made, services.now())):
        forecasts.alerts.append(alert.record())
    keep_daily(services.bucket, name, made)
    forecasts.places[name] = made
    return True

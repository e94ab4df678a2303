"""Why did a word alert, or not?"""

from functools import partial

from buzz.adapters.stores.alert_log import alerts_between, read_alerts
from buzz.adapters.stores.stored_history import StoredHistory
from buzz.alerts.explain import Explanation, explain
from buzz.models.errors import NotFound, WrongCall
from buzz.models.times import DAY
from buzz.queries.stored_data import StoredData


def why_alerted(data: StoredData, term: str) -> tuple[Explanation, int]:
    """Also gives the last tick, from which it looks back."""
    if not data.services:
        raise WrongCall("a copy of the bucket does not hold the detector's state")
    history = StoredHistory(data.services)
    if not (now := history.refresh().last_tick):
        raise NotFound("the detector has not run yet; `buzz run` collects some items")
    sent = alerts_between(partial(read_alerts, data.bucket), now - 3 * DAY, now + 1)
    return explain(term, history, history.detector_state(), sent, now, data.config), now

"""Why did a word alert, or not?"""

from functools import partial

from buzz.adapters.services import Services
from buzz.adapters.stores.alert_log import alerts_between, read_alerts
from buzz.adapters.stores.stored_history import StoredHistory
from buzz.alerts.explain import Explanation, explain
from buzz.config.config import Config
from buzz.models.errors import NotFound
from buzz.models.times import DAY


def why_alerted(services: Services, term: str, config: Config) -> tuple[Explanation, int]:
    """Also gives the last tick, from which it looks back."""
    history = StoredHistory(services)
    if not (now := history.refresh().last_tick):
        raise NotFound("the detector has not run yet; `buzz run` collects some items")
    sent = alerts_between(partial(read_alerts, services.bucket), now - 3 * DAY, now + 1)
    return explain(term, history, history.detector_state(), sent, now, config), now

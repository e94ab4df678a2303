"""The notify stage: take each alert into the outboxes of those who want it, then send what is due."""

import logging
from collections import Counter
from functools import partial
from typing import Any

from botocore.exceptions import BotoCoreError, ClientError

from buzz.adapters.aws.subscriptions import sync_subscriptions
from buzz.adapters.services import Services
from buzz.adapters.stores.outbox_rows import put_payload, read_outboxes
from buzz.adapters.stores.set_aside import Rejected, set_aside
from buzz.adapters.stores.story_book import read_book
from buzz.delivery.allowance import bar_of
from buzz.delivery.outbox import Outbox
from buzz.delivery.readers import readers
from buzz.models.alert import Alert, AnyAlert, alert_from
from buzz.models.errors import BadInput
from buzz.models.times import HOUR
from buzz.render.messages.alert import alert_message
from buzz.sources.records.items import parse_record
from buzz.stages.notify.sending import send_due

log = logging.getLogger("buzz")


def notify(services: Services, body: str) -> dict[str, Any]:
    """Handle one message of the outbox queue: an alert, or word that digests are waiting."""
    try:
        alert = _alert_in(body, services)
    except BadInput as error:
        log.warning("an outbox message was set aside", extra={"reason": str(error)})
        set_aside(services.bucket, "notify", [Rejected("outbox", str(error), body.encode())], services.now())
        return {"rejected": 1}
    if alert is None:
        return dict(send_due(services, read_outboxes(services)))
    book, now = read_book(services.bucket), services.now()
    boxes = read_outboxes(services, [reader for reader in readers(services.config()) if reader.wants(alert, book)])
    if fresh := [box for box in boxes if not box.value.has_taken(alert)]:
        payload = put_payload(services, {"alert": alert.record()})
        for box in fresh:
            box.update(partial(Outbox.take_alert, alert=alert, payload=payload, reader=box.reader, book=book, now=now))
    return {"subscribers": len(fresh), **send_due(services, boxes)}


def sweep(services: Services) -> dict[str, Any]:
    """Retry what failed or was left by a crash, and keep the email subscriptions in step."""
    now = services.now()
    boxes = read_outboxes(services)
    tally: Counter[str] = send_due(services, boxes)
    try:
        next_check = sync_subscriptions(services)
    except (ClientError, BotoCoreError) as error:
        log.warning("email subscriptions could not be checked", extra={"reason": str(error)})
        next_check = now
    due = [due for box in boxes if (due := box.value.due_at()) is not None]
    return dict(tally) or {"idle_until": min(now + HOUR, next_check, *due)}


def _alert_in(body: str, services: Services) -> AnyAlert | None:
    message = parse_record(body)
    if message.get("type") == "digests":
        return None
    if message.get("type") not in ("alert", "event_alert", "forecast_alert"):
        raise BadInput("not an alert")
    try:
        # One that cannot be shown would block its channels.
        alert = alert_from(message["alert"])
        alert_message(alert, "en", services.config().zone)
        if isinstance(alert, Alert):
            bar_of(alert)
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise BadInput(f"not a whole alert: {error!r}") from error
    return alert

"""Polls one source. What it has seen is stored only after the queue has accepted the items."""

import logging
from functools import cache
from typing import Any

from msgspec import structs

from buzz.adapters.aws.secrets import MissingSecret, read_secret
from buzz.adapters.http.polite_client import PoliteClient
from buzz.adapters.http.robots import Robots
from buzz.adapters.services import Services
from buzz.adapters.stores.host_rows import RequestCounter
from buzz.adapters.stores.set_aside import Rejected, set_aside
from buzz.adapters.stores.source_rows import kept_session, read_memory, read_status, write_memory, write_status
from buzz.config.sources import Source
from buzz.models.errors import BadInput, Conflict, WrongCall
from buzz.models.times import DAY
from buzz.sources.kind import Kind
from buzz.sources.polling.after_poll import Sent, after_poll, not_set_up
from buzz.sources.polling.gaps import find_gap
from buzz.sources.polling.health import SICK, Status, claimed, current, diagnose, is_regular, pace_of
from buzz.sources.polling.hosts import host_of
from buzz.sources.polling.novelty import sort_news
from buzz.sources.polling.poller import Poller, PollResult, Validators
from buzz.sources.polling.seen import MAX_RECENT_BYTES, SeenItems
from buzz.sources.reading import short_digest
from buzz.sources.records.messages import envelopes
from buzz.sources.registry import open_kind
from buzz.text.concealment import Concealer

logger = logging.getLogger("buzz")


def fetch(services: Services, source_name: str, config_version: str | None = None) -> dict[str, Any]:
    """`config_version` is the one that dispatch has just found current."""
    services.confirm_config(config_version)
    config, now = services.config(), services.now()
    source = config.source(source_name)
    if source is None or not source.polled:
        return {"source": source_name, "skipped": "not a polled source"}
    row = read_status(services, source.name)
    status = current(row.value if row else Status(), source)
    if status.due > now:
        return {"source": source.name, "skipped": "not due"} | _turn(source, status)
    try:
        row = write_status(services, source.name, claimed(status, now, config.settings.fetch), row)
        status, sent = _poll(services, source, status, now)
        write_status(services, source.name, status, row)
    except Conflict:
        return {"source": source.name, "skipped": "another invocation has it"}
    state, reason = diagnose(status, now, config.settings.fetch)
    if state in SICK:
        logger.warning(f"the source is {state}", extra={"source": source.name, "reason": reason})
    reply: dict[str, Any] = {"source": source.name, "state": state, "new": sent.new, "sightings": sent.sightings}
    if sent.gap:
        reply["gap"] = reason
    return reply | (_turn(source, status) or ({"failed": True} if status.trouble else {}))


def _turn(source: Source, status: Status) -> dict[str, Any]:
    """For a source that was held back: until when, and with which others it waits."""
    if not status.waiting_since:
        return {}
    reason = "waiting for its turn" if status.trouble else status.last_error
    return {"waiting_until": status.due, "host": host_of(source.url or "") or source.kind, "reason": reason}


def _poll(services: Services, source: Source, status: Status, now: int) -> tuple[Status, Sent]:
    config = services.config()
    settings = config.settings.fetch
    secret = ""
    try:
        secret = read_secret(services, source.secret) if source.secret else ""
        kind = open_kind(source, config, now, secret)
        robots = services.warm("robots", lambda: Robots(services.state))
        regular = is_regular(status, pace_of(source, kind.interval_minutes, settings), now)
        client = PoliteClient(kind, settings, robots, RequestCounter(services, kind.url if regular else None))
    except (BadInput, WrongCall, MissingSecret) as error:
        return not_set_up(status, Concealer(secret).text(str(error)), now), Sent()

    stored = cache(lambda: read_memory(services, source))
    recall = cache(lambda: SeenItems() if (packed := stored()) is None else SeenItems(packed, status.recent))
    refresh = kind.yields == "listings" and now - status.snapshot_at >= DAY
    known = Validators() if refresh else Validators(status.etag, status.modified, status.body_digest)
    with kept_session(services, kind):
        polled = Poller(kind, config, client, recall).run(known, every_page=status.left_out)
    set_aside(services.bucket, "fetch", [Rejected(source.name, *fault) for fault in polled.faults if fault[1]], now)
    if polled.unchanged or (polled.stopped and not polled.found):
        sent = Sent()
    elif kind.yields == "listings":
        sent = _send_listings(services, kind, polled, "" if refresh else status.snapshot)
    else:
        sent = _send_items(services, kind, polled, status, recall(), stored())
        status = structs.replace(status, recent=_remember(services, source, recall(), stored()))
    return after_poll(status, kind, polled, sent, settings), sent


def _send_items(
    services: Services, kind: Kind, polled: PollResult, status: Status, memory: SeenItems, stored: bytes | None
) -> Sent:
    pace = pace_of(kind.source, kind.interval_minutes, services.config().settings.fetch)
    # A first poll that was cut short is finished by the next, whose items are as old.
    first_poll = stored is None or not status.last_success
    after_outage = kind.now - status.last_success > 2 * pace.quiet_cap
    # An interrupted poll misses nothing yet, as the next reads every page.
    gap = None if stored is None or polled.stopped else find_gap(polled.found.values(), memory, kind)
    news = sort_news(polled, memory, kind, first_poll=first_poll, after_outage=after_outage)
    services.items.send(envelopes("items", kind.source.name, news.items + news.edits + news.sightings, kind.now))
    return Sent(len(news.items), len(news.sightings), news.newest, news.usual_gap, gap=gap)


def _remember(services: Services, source: Source, memory: SeenItems, stored: bytes | None) -> bytes:
    """Returns what is left for the status row to keep."""
    if stored is not None and len(recent := memory.pack_recent()) <= MAX_RECENT_BYTES:
        return recent
    write_memory(services, source, memory.pack())
    return b""


def _send_listings(services: Services, kind: Kind, polled: PollResult, last_snapshot: str) -> Sent:
    """All of them or none: the radar takes a listing that has left a complete list as withdrawn."""
    records = [found.record for _, found in sorted(polled.found.items())]
    if (snapshot := short_digest(records, polled.complete)) == last_snapshot:
        return Sent()
    notes: dict[str, Any] = {"kind": kind.source.kind}
    if polled.complete and not polled.faults:
        notes["listed"] = sorted(polled.found)
    services.items.send(envelopes("listings", kind.source.name, records, kind.now, notes))
    return Sent(len(records), newest=kind.now, snapshot=snapshot)

"""The hourly radar: fold new listings, merge and rank, commit, then publish.

One conditional write commits the catalogue with its pending changes and alerts. All that follows can be
repeated, and the `radar` row, written last but for the clean-up, says how far publishing got.
"""

import logging
import time
from collections.abc import Sequence
from itertools import islice
from typing import Any

import msgspec

from buzz.adapters.aws.bucket import Stored
from buzz.adapters.aws.table import VersionedRow
from buzz.adapters.services import Services
from buzz.adapters.stores.codec import pack, unpack
from buzz.adapters.stores.damage import Damaged
from buzz.adapters.stores.event_store import DAILY_PREFIX, DEMAND_KEY, LATEST_KEY, log_changes
from buzz.adapters.stores.inbox import LISTINGS_PREFIX
from buzz.adapters.stores.kept_history import history_versions
from buzz.adapters.stores.past_events import keep_past
from buzz.adapters.stores.set_aside import Rejected, keep_damaged, set_aside
from buzz.adapters.stores.source_rows import source_health
from buzz.config.config import Config
from buzz.events.catalogue import FORMAT, Catalogue, Intake, remember, set_back
from buzz.events.changes import track
from buzz.events.demand.outlook import ahead, demand_document, events_document, over
from buzz.events.listings.rows import short_hash
from buzz.events.listings.when import horizon
from buzz.events.ranking import Merged, merge_listings, rank, unmatched_overrides
from buzz.models.clock import TrustedTime
from buzz.models.errors import Conflict
from buzz.models.times import DAY, day_of, day_span
from buzz.sources.records.messages import Envelope, message_body
from buzz.stages.radar.attention import add_attention
from buzz.stages.radar.forecasting import renew_forecasts
from buzz.stages.radar.news import read_news

CATALOGUE_KEY = "work/radar/catalogue"
ROW = "radar"
MAX_ENVELOPES = 600
FORECAST_SECONDS = 220  # of the function's 300; no forecast is begun later

log = logging.getLogger("buzz")


class Published(msgspec.Struct):
    generation: int
    due: int  # when time alone changes what is published
    config: str
    at: int = 0


def radar(services: Services) -> dict[str, Any]:
    deadline, histories = time.monotonic() + FORECAST_SECONDS, history_versions(services.bucket)
    done = _renew_events(services, has_history=bool(histories))
    if not histories or "overlapped" in done or not (row := services.state.get(ROW, Published)):
        return done
    try:
        forecasts = renew_forecasts(services, histories, row.value.generation, deadline)
    except Conflict:
        return {"overlapped": True}
    return {name: count for name, count in done.items() if name != "idle_until"} | forecasts if forecasts else done


def _renew_events(services: Services, *, has_history: bool) -> dict[str, Any]:
    config, now = services.config(), services.now()
    row = services.state.get(ROW, Published)
    if row or any(subscriber.cities for subscriber in config.subscribers):
        read_news(services)
    keys = list(islice(services.bucket.keys(LISTINGS_PREFIX), MAX_ENVELOPES))
    digest = short_hash(config.zone, sorted(config.files.items()))
    if not (keys or row or has_history):
        return {"idle_until": now + DAY}
    if not keys and row and row.value.at <= now < row.value.due <= now + DAY and row.value.config == digest:
        return {"idle_until": row.value.due}
    try:
        return _rebuild(services, keys, row, digest)
    except Conflict:
        # Two runs overlapped, and the slower one's files may lie over the other's: have the next tick write again.
        if latest := services.state.get(ROW, Published):
            services.state.put(ROW, Published(latest.value.generation, 0, digest))
        return {"overlapped": True}


def current_catalogue(services: Services) -> Catalogue:
    """With the listings that wait for the next run. Nothing is committed."""
    waiting = list(services.bucket.keys(LISTINGS_PREFIX))
    catalogue = _unpacked(services, services.bucket.get_stored(CATALOGUE_KEY))
    _fold(services, catalogue, waiting, services.config())
    return catalogue


def _rebuild(services: Services, keys: list[str], row: VersionedRow[Published] | None, digest: str) -> dict[str, Any]:
    config, now, settings = services.config(), services.now(), services.config().settings.events
    stored = services.bucket.get_stored(CATALOGUE_KEY)
    catalogue = _next_generation(_unpacked(services, stored), row.value.generation if row else 0)
    set_back(catalogue, now)
    rejected = _fold(services, catalogue, keys, config)
    merged = merge_listings(catalogue.listings, config, now)
    upcoming = ahead(merged, config, now)
    add_attention(services, catalogue, upcoming)
    rank(merged, config)
    track(
        catalogue, merged, settings.alert_severity, str(horizon(day_of(now, config.zone), settings.months_ahead)), now
    )
    if unmatched := unmatched_overrides(merged, config):
        log.warning("overrides name no known event or listing", extra={"ids": unmatched[:20]})
    keep_past(services.bucket, over(merged, now), now)  # before the commit, which may forget them
    catalogue.trusted = catalogue.trusted.after(now)
    remember(catalogue, merged, now)
    set_aside(services.bucket, "radar", rejected, now)
    services.bucket.replace(CATALOGUE_KEY, pack(catalogue, 3), stored)

    _publish(services, catalogue, merged, upcoming)
    expiries = (one.ends_at(now) or now for one in upcoming if one.event.category == "weather" and one.event.start)
    due = min(day_span(day_of(now, config.zone), config.zone)[1], *expiries, now + DAY)
    services.state.replace(ROW, Published(catalogue.generation, due, digest, now), row)
    services.bucket.delete(keys)
    counts = {"listings": len(catalogue.listings), "events": len(upcoming), "rejected": len(rejected)}
    return counts | {"changes": len(catalogue.changes), "alerts": len(catalogue.alerts)}


def _unpacked(services: Services, stored: Stored | None) -> Catalogue:
    if stored:
        try:
            return unpack(CATALOGUE_KEY, stored.body, Catalogue, FORMAT)
        except Damaged as damage:
            keep_damaged(services.bucket, "radar", damage, stored.body, services.now())
    return Catalogue(trusted=TrustedTime(services.now(), services.now()))


def _next_generation(catalogue: Catalogue, published: int) -> Catalogue:
    catalogue.generation = max(catalogue.generation, published) + 1
    catalogue.changes = [pending for pending in catalogue.changes if pending[0] > published]
    catalogue.alerts = [pending for pending in catalogue.alerts if pending[0] > published]
    return catalogue


def _fold(services: Services, catalogue: Catalogue, keys: Sequence[str], config: Config) -> list[Rejected]:
    intake = Intake(catalogue)
    rejected = []
    for key in keys:
        if (body := services.bucket.get(key)) is None:
            continue
        try:
            envelope = msgspec.json.decode(body, type=Envelope)
            if not 0 < envelope.sent_at < services.now() + DAY or not envelope.source.strip():
                raise msgspec.ValidationError("it needs a source, and a sent_at that is not in the future")
        except (msgspec.DecodeError, RecursionError) as error:
            rejected.append(Rejected(key, f"not an envelope of listings: {error}", body))
            continue
        refused = intake.take(envelope, config.zone_of(envelope.source))
        rejected += [Rejected(envelope.source, reason, msgspec.json.encode(record)) for reason, record in refused]
    for source, spared in intake.finish().items():
        log.warning(f"{source} no longer lists {spared:,} events; so many at once are not taken as cancelled")
    return rejected


def _publish(services: Services, catalogue: Catalogue, merged: Sequence[Merged], upcoming: Sequence[Merged]) -> None:
    config, now, bucket = services.config(), services.now(), services.bucket
    services.outbox.send(message_body({"type": "event_alert", "alert": alert}) for _, alert in catalogue.alerts)
    log_changes(bucket, (change for _, change in catalogue.changes))
    working = {source["name"] for source in source_health(services) if source["state"] in ("healthy", "quiet")}
    demand = demand_document([one.event for one in merged], catalogue, working, config, now)
    bucket.put(DEMAND_KEY, msgspec.json.encode(demand))
    latest = msgspec.json.encode(events_document([one.event for one in upcoming], config, now))
    bucket.put(f"{DAILY_PREFIX}{day_of(now, config.zone)}.json", latest)
    bucket.put(LATEST_KEY, latest)

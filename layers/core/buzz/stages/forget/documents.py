"""Has the publishing code write again each document that the items had a part in."""

from collections.abc import Callable, Collection, Iterator
from datetime import UTC
from functools import cache, partial
from typing import NamedTuple

from buzz.adapters.services import Services
from buzz.adapters.stores import brand_store, story_records
from buzz.adapters.stores.archive_scan import hours_with_items
from buzz.adapters.stores.damage import Damaged
from buzz.adapters.stores.edited_hours import edited_hours
from buzz.adapters.stores.report_store import OWN, aggregates_key, daily_key, reported_days
from buzz.adapters.stores.search_index.upkeep import Upkeep
from buzz.adapters.stores.stored_history import FOLD_KEY, FoldRow
from buzz.delivery.readers import readers
from buzz.models.errors import WrongCall
from buzz.models.order import Order
from buzz.models.times import DAY, HOUR, day_span, from_iso, iso
from buzz.queries.brands import brand_report
from buzz.queries.feeds import BRIEFING_KEY
from buzz.queries.periods import TimeSpan
from buzz.queries.reporter import Reporters, warm_reporters
from buzz.queries.stored_data import StoredData
from buzz.stages.forget.archived_history import ArchivedHistory
from buzz.stages.forget.quotes import REACH_DAYS, ids_in
from buzz.stages.report.publishing import write_day, write_feeds
from buzz.stages.report.story_days import record_day


class _Day(NamedTuple):
    start: int
    end: int
    keys: list[str]
    write: Callable[[Reporters], None]


def rewrite_days(services: Services, order: Order) -> None:
    """The items' own days, and those that quote them or have them in their baseline."""
    _rewrite(services, order.hours, (max(services.config().settings.bursts.baseline_days, REACH_DAYS) + 1) * DAY)


def rewrite_edited_days(services: Services) -> None:
    """The days past the retention that still show an item as it was before an edit."""
    if notes := edited_hours(services.bucket):
        fold = services.state.get(FOLD_KEY, FoldRow)
        _rewrite(services, set(notes.values()), reach=0)
        if not (fold and fold.value.lease_until):  # a tick that is under way may not have archived the new version yet
            services.bucket.delete(list(notes))


def _rewrite(services: Services, changed: Collection[int], reach: int) -> None:
    """The days of the changed hours, and the reports up to `reach` seconds after them."""
    bucket, config, now = services.bucket, services.config(), services.now()
    live = warm_reporters(services)
    oldest = now - config.settings.storage.retention_days * DAY
    archived = cache(lambda: ArchivedHistory(bucket, config, now))
    kept = live.refresh(now).touched
    for start, end, keys, write in sorted(_days(services, changed, reach), key=lambda day: (day.end, day.start)):
        if not (hours := hours_with_items(bucket, start, end)):
            bucket.delete(keys if _overlaps(changed, start, end) else [])
        elif start >= oldest and kept.keys() >= set(hours):
            write(live)
        else:
            archived().move_to(start, end)
            reporters = Reporters(bucket, archived(), config)
            reporters.refresh(now)
            write(reporters)


def rewrite_feeds(services: Services) -> None:
    try:
        write_feeds(services, new_report=True, new_alerts=True)
    except Damaged:  # of some other day's report; the feed is written again once that is mended
        services.bucket.delete([BRIEFING_KEY])


def rewrite_brand_reports(services: Services, order: Order) -> None:
    audiences = [reader.audience for reader in readers(services.config())]
    for key, old in brand_store.reported_weeks(services.bucket):
        span = TimeSpan(from_iso(old.start), from_iso(old.end))
        # An item that was edited since is quoted in the week of its earlier version.
        if _overlaps(order.hours, from_iso(old.before_start), span.end) or any(map(order.holds, ids_in(old.brands))):
            data = StoredData.of(services, brand_store.audience_of(key, old, audiences))
            try:
                brand_store.put_report(services.bucket, key, brand_report(data, span, tags=old.tags))
            except WrongCall:  # its groups or tags are no longer configured
                services.bucket.delete([key])


def rewrite_index(services: Services, order: Order) -> None:
    for month in sorted({iso(hour)[:7] for hour in order.hours}):
        upkeep = Upkeep(services.bucket, services.now(), month)
        for planned in upkeep.missing():
            upkeep.write(planned)


def _days(services: Services, changed: Collection[int], reach: int) -> Iterator[_Day]:
    for day in reported_days(services.bucket):
        write = partial(write_day, services, day=day, with_report=True)
        # The aggregates say that the day is there, so they go last.
        keys = [half + key for half in (OWN, "") for key in (daily_key(day), aggregates_key(day))]
        reported = _Day(*day_span(day, services.config().zone), keys, write)
        if _overlaps(changed, reported.start - reach, reported.end + DAY):  # it may have been written in another zone
            yield reported
    for day in story_records.recorded_days(services.bucket):
        recorded = _Day(*day_span(day, UTC), [story_records.day_key(day)], partial(record_day, services, day=day))
        if _overlaps(changed, recorded.start, recorded.end):
            yield recorded


def _overlaps(hours: Collection[int], start: int, end: int) -> bool:
    return any(start - HOUR < hour < end for hour in hours)

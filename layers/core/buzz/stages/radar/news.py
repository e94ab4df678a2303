"""Reads the latest headlines for the radar, and leaves what they say among the listings that wait for it."""

from collections import defaultdict

import msgspec

from buzz.adapters.services import Services
from buzz.adapters.stores.damage import skipping_damage
from buzz.adapters.stores.hour_files import skim, stored_hours
from buzz.adapters.stores.inbox import put_listings
from buzz.events.news.reading import listings_in, may_bear_on_plans
from buzz.models.listing import Listing
from buzz.models.times import DAY, HOUR, hour_of
from buzz.sources.records.messages import Envelope

ROW = "radar-news"
LATE = 6 * HOUR  # an item may reach buzz this long after its own time
MAX_BACK = 2 * DAY
MAX_LISTINGS = 2_000  # of one reading; the newest count


class Reading(msgspec.Struct):
    at: int
    found: list[str]  # the listings of the hours that it read


def read_news(services: Services) -> None:
    """The row is written last, and a listing that is sent twice changes nothing."""
    now = services.now()
    if not (hours := [hour for hour in stored_hours(services.bucket) if now - MAX_BACK <= hour <= now]):
        return
    row = services.state.get(ROW, Reading)
    before = row.value if row and row.value.at <= now else Reading(0, [])
    found: list[Listing] = []
    for hour in (hour for hour in hours if hour >= hour_of(before.at - LATE)):
        with skipping_damage():
            entries = (one for one in skim(services.bucket, hour) if may_bear_on_plans(one.glimpse().headline))
            found += [listing for one in entries for listing in listings_in(one.whole())]
    found, sent, by_source = found[-MAX_LISTINGS:], set(before.found), defaultdict(list)
    for listing in found:
        if listing.listing_id not in sent:
            by_source[listing.source or ""].append(listing.record())
    for source, records in by_source.items():
        put_listings(services.bucket, msgspec.json.encode(Envelope("listings", source, now, records)), now)
    services.state.put(ROW, Reading(now, [listing.listing_id for listing in found]))

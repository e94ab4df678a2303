"""What one listing says, worked out: the unit that merging compares."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import tzinfo
from typing import Any
from zoneinfo import ZoneInfo

from msgspec import Struct, structs

from buzz.dates.ranges import day_of
from buzz.events.listings.big_events import BigEvent, BigEvents
from buzz.events.listings.categories import categorise, status_of
from buzz.events.listings.rows import INFERABLE, read_listing
from buzz.events.listings.when import When, read_when, written
from buzz.events.merging.distinctive_names import Name, distinctive_name
from buzz.events.places.gazetteer import Place, gazetteer, name_key
from buzz.events.places.lookup import coded_place, country_code, known_venue, named_place, nearest_city
from buzz.events.places.place_text import latin_place_in, place_in
from buzz.models.event import OCCASIONS, Category, Status
from buzz.models.listing import Listing
from buzz.text.normalise import has_han, normalise

# China's warnings carry one id on every site, and it begins with the district's code.
WARNING_ID = re.compile(r"\d{14}_\d{14}")
_SITS_IN_BEIJING = re.compile("国务院|中央政治局|全国人大|全国人民代表大会|全国政协|中全会")
_NOWHERE = re.compile("线上|在线|全国|海外|其他|online|virtual|various", re.IGNORECASE)
_KEPT_EVERYWHERE = re.compile(r"(?:元宵|七夕|重阳|中元|腊八)节?\W*$")
_PLACE_IN_FIRST = 600  # characters of the text


class KnownListing(Struct, omit_defaults=True):
    """A listing with what buzz remembers of it."""

    listing: Listing
    first_seen: int
    sent_at: int = 0  # of the latest poll that held it
    dated_at: int = 0  # when its dates were last given anew
    gone_at: int | None = None  # when its source, which lists everything, stopped listing it
    listed: bool = False  # it is on the latest list of such a source
    moved_from: str | None = None  # its first day before the source changed that
    event_ids: tuple[str, ...] = ()  # every event that it has been in, the present one last

    @property
    def key(self) -> tuple[str, str]:
        return self.listing.source or "", self.listing.listing_id


@dataclass(slots=True)
class ParsedListing:
    known: KnownListing
    title: str  # normalised
    category: Category
    status: Status
    place: Place
    zone: tzinfo
    when: When
    name: Name
    venue: str  # its key, or ""
    days: tuple[int, int] | None  # the first and last, as ordinals
    evidence: dict[str, str]
    flags: tuple[str, ...]
    big: BigEvent | None = None

    @property
    def listing(self) -> Listing:
        return self.known.listing

    @property
    def order(self) -> tuple[object, ...]:
        """The earliest seen first, then by content, so that the order of rows decides nothing."""
        return self.known.first_seen, len(self.name.text), self.title, str(self.when.start), self.known.key


def parse_listing(known: KnownListing, zone: tzinfo, now: int, big_events: BigEvents | None = None) -> ParsedListing:
    """`zone` is that of the source, for a listing whose place is unknown."""
    listing = known.listing
    if listing.inferred:  # work them out again, with their evidence
        listing = structs.replace(listing, **dict.fromkeys(listing.inferred))
    title = normalise(listing.title)
    category, why_category = categorise(normalise(listing.category or ""), title)
    place, why_place = locate(listing, title, category)
    if big := big_events.find(title, place.city, category) if big_events else None:
        if big.category and category != big.category and (category == "other" or why_category):
            category, why_category = big.category, f"it is {big.name}"
        if big.city and not place.city and (seat := named_place(big.city)):
            place, why_place = seat, f"the seat of {big.name}"
    zone = local_zone(place, title, zone)
    when = read_when(listing, zone, now, traffic=category == "traffic")
    if category == "weather" and not when.start and listing.published_at:
        when = replace(
            read_when(structs.replace(listing, start=listing.published_at), zone, now), evidence="when it was issued"
        )
    evidence = {
        "category": why_category,
        "city": why_place,
        "end" if "end_before_start" in when.flags else "start": when.evidence,
    }
    venue = known_venue(listing.venue) if listing.venue else None
    placed = (
        place.latitude is not None
        or category == "holiday"
        or (category in OCCASIONS and not place.city and place.country)
    )
    place_flags = () if placed else ("unknown_city" if place.city else "no_city",)
    first = day_of(when.start).toordinal() if when.start else None
    return ParsedListing(
        known=known,
        title=title,
        category=category,
        status=status_of(normalise(listing.status or ""), "" if listing.is_from_news else title, category),
        place=place,
        zone=zone,
        when=when,
        name=distinctive_name(title, place),
        venue=name_key(normalise(venue.name if venue else listing.venue or "")),
        days=(first, max(first, day_of(when.end).toordinal() if when.end else 0)) if first else None,
        evidence={field: why for field, why in evidence.items() if why},
        flags=when.flags + place_flags,
        big=big,
    )


def listing_record(raw: Mapping[str, Any], zone: tzinfo, now: int) -> dict[str, Any]:
    """A source's row as a listing record, with its times made local, and its dates and city filled in."""
    listing = read_listing(raw)
    read = parse_listing(KnownListing(listing, now), zone, now)
    found = {"start": written(read.when.start), "end": written(read.when.end), "city": listing.city or read.place.city}
    if listing.end and not read.when.end:
        found["end"] = listing.end  # a bad end is kept, to be flagged
    inferred = tuple(name for name in INFERABLE if found[name] and not getattr(listing, name))
    filled = {name: value for name, value in found.items() if value}
    return structs.replace(listing, **filled, inferred=inferred).record()


def local_zone(place: Place, title: str, fallback: tzinfo) -> tzinfo:
    """Chinese text that names no place is in Beijing time, unless the user has set a zone."""
    if place.zone:
        return ZoneInfo(place.zone)
    return ZoneInfo("Asia/Shanghai") if str(fallback) == "UTC" and has_han(title) else fallback


def locate(listing: Listing, title: str, category: Category) -> tuple[Place, str | None]:
    """The place, with the evidence unless the listing states it."""
    country = country_code(listing.country) or country_code(listing.city) or country_code(listing.venue)
    place, why = _stated_place(listing, country)
    if not (place and place.city) and category != "holiday":
        inferred, why_inferred = _inferred_place(listing, title, category, country)
        if inferred and (not place or inferred.province == place.province):
            place, why = inferred, why_inferred
    if not place and listing.city and not country_code(listing.city) and not _NOWHERE.fullmatch(listing.city):
        place = Place(listing.city.split(",")[0].strip() or None, country=country)
    place = place or Place(country=country or ("CN" if _is_nationwide(title, category) else None))
    if listing.latitude is not None:
        place = replace(place, latitude=listing.latitude, longitude=listing.longitude)
    return place, why


def _is_nationwide(title: str, category: Category) -> bool:
    """Whether a listing that names no place is China's. A temple fair is somewhere, though it may not say where."""
    return bool(_KEPT_EVERYWHERE.search(title)) if category == "festival" else category in OCCASIONS and has_han(title)


def _stated_place(listing: Listing, country: str | None) -> tuple[Place | None, str | None]:
    if WARNING_ID.fullmatch(listing.listing_id) and (place := coded_place(listing.listing_id)):
        return place, f"district code {listing.listing_id[:6]}"
    place = named_place(listing.city, country) if listing.city else None
    if listing.latitude is not None and listing.longitude is not None:
        # A namesake far from the coordinates is not the city that is meant.
        far = (
            place
            and abs((place.longitude or 0) - listing.longitude) + abs((place.latitude or 0) - listing.latitude) > 6
        )
        if not place or far:
            near = nearest_city(listing.latitude, listing.longitude)
            return near, "the nearest to its coordinates" if near else None
    if not place and listing.city and (found := place_in(f"({normalise(listing.city)})")):
        place = found[0]
    return place, None


def _inferred_place(
    listing: Listing, title: str, category: Category, country: str | None
) -> tuple[Place | None, str | None]:
    if listing.latitude is not None or (listing.city and not has_han(listing.city) and not country_code(listing.city)):
        return None, None
    if listing.venue:
        venue = known_venue(listing.venue)
        found = place_in(f"在{normalise(listing.venue)}")
        place = (found[0] if found else None) or named_place(listing.venue, country) or (venue.place if venue else None)
        if place and place.city:
            return place, f"the venue “{listing.venue}”"
    text = normalise((listing.text or "")[:_PLACE_IN_FIRST])
    found = place_in(title, text, passing=category in ("weather", "traffic", "other"))
    if found := found or (latin_place_in(listing.title, country) if category != "concert" else None):
        return found[0], f"“{found[1]}” in the {'title' if found[1].lower() in title else 'text'}"
    if category == "meeting" and (body := _SITS_IN_BEIJING.search(title)):
        return named_place("北京"), f"the seat of “{body[0]}”"
    home = gazetteer().provinces.get(title.split(" ")[0])  # a home team such as Shandong Taishan
    return (home, f"“{title.split(' ')[0]}” in the title") if home else (None, None)

"""One event from the listings that mean it."""

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from typing import TypeVar

from buzz.dates.moments import epoch
from buzz.events.listings.big_events import BigEvent
from buzz.events.listings.categories import is_working_day
from buzz.events.listings.hazards import severity_rank
from buzz.events.listings.parsed import ParsedListing
from buzz.events.listings.when import When, written
from buzz.events.merging.clusters import Group
from buzz.events.merging.warnings import hazard_of, severity_in
from buzz.events.places.airports import airports_of
from buzz.events.profiles.evidence import explain
from buzz.events.profiles.organisers import find_organiser
from buzz.events.profiles.traits import add_traits
from buzz.models.errors import Reason
from buzz.models.event import Event, Status
from buzz.text.normalise import normalise

T = TypeVar("T")

_MAX_TITLES = 8
_ONE_PART = re.compile("闭幕|落幕|决赛|[一二三]期|clos|final|day", re.IGNORECASE)


def profile(group: Group, now: int) -> Event:
    """Everything but the id and the ranking."""
    present = [parsed for parsed in group if parsed.known.gone_at is None] or group
    lead = next((parsed for parsed in present if parsed.category != "other"), present[0])
    listings = [parsed.listing for parsed in present]
    event = Event(
        title=lead.listing.title,
        category=lead.category,
        venue=_first(listing.venue for listing in listings),
        edition=_first(parsed.name.edition for parsed in present),
        working_day=lead.category == "holiday" and is_working_day(lead.title),
        price=_first(listing.price for listing in listings),
        url=_first(listing.url for listing in listings),
        attendance=max((listing.attendance or 0 for listing in listings), default=0) or None,
        effect="disruption" if lead.category in ("weather", "traffic") else "demand",
        listings=tuple(parsed.listing.listing_id for parsed in group),
        sources=tuple(sorted({parsed.listing.source for parsed in group if parsed.listing.source})),
        evidence={field: why for field, why in lead.evidence.items() if field == "category"},
    )
    _add_place(event, present)
    if lead.category == "weather":
        _add_weather(event, group, now)
    else:
        _add_dates(event, present)
        _add_status(event, group, present)
    text = _first(listing.text for listing in listings) or ""
    _add_organiser(event, _first(listing.organiser for listing in listings), text)
    add_traits(event, " ".join(dict.fromkeys(parsed.title for parsed in present[:_MAX_TITLES])), normalise(text[:500]))
    if big := big_event(group):
        _add_what_is_known(event, big)
    if not event.attendance and any(listing.unreadable_attendance for listing in listings):
        event.flags += ("unreadable_attendance",)
    if event.edition:
        explain(event, "edition", Reason("the title"))
    event.flags = tuple(sorted(set(event.flags)))
    return event


def big_event(group: Group) -> BigEvent | None:
    return _first(parsed.big for parsed in group)


def _first(values: Iterable[T | None]) -> T | None:
    return next((value for value in values if value), None)


def _add_what_is_known(event: Event, big: BigEvent) -> None:
    event.known_as, event.evidence["known_as"] = big.name, big.origin
    if big.scope:
        event.scope = big.scope
        explain(event, "scope", Reason("usual for {name}, by {origin}", name=big.name, origin=big.origin))
    if event.days and not event.end and big.days and big.days > 1 and not _ONE_PART.search(event.title):
        event.end = str(date.fromisoformat(event.days[0]) + timedelta(big.days - 1))
        explain(event, "end", Reason("{name} usually lasts {days} days", name=big.name, days=big.days))


def _add_place(event: Event, group: Group) -> None:
    best = max(group, key=lambda s: (bool(s.place.city), s.listing.latitude is not None, bool(s.place.district)))
    place = best.place
    event.city, event.province, event.country = place.city, place.province, place.country
    event.district, event.latitude, event.longitude = place.district, place.latitude, place.longitude
    event.flags += tuple(flag for flag in best.flags if flag.endswith("_city"))
    if why := best.evidence.get("city"):
        event.evidence["city" if place.city else "province"] = why
    if place.latitude is not None and place.longitude is not None:
        event.airports = tuple(airports_of(place.latitude, place.longitude, place.country))
        if best.listing.latitude is None:
            event.evidence["latitude"] = event.evidence["longitude"] = f"the centre of {place.district or place.city}"
        if event.airports:
            explain(event, "airports", Reason("by traffic and distance"))


def _add_dates(event: Event, group: Group) -> None:
    """From the listing whose date moved last, else the fullest one."""

    def worth(parsed: ParsedListing) -> tuple[int, ...]:
        moved = parsed.known.dated_at if parsed.known.moved_from else 0
        length = parsed.days[1] - parsed.days[0] if parsed.days else -1
        return moved, length, isinstance(parsed.when.start, datetime), parsed.when.end is not None

    best = max(group, key=worth)
    event.start, event.end = written(best.when.start), written(best.when.end)
    event.evidence |= {field: best.evidence[field] for field in ("start", "end") if field in best.evidence}
    event.flags += tuple(flag for parsed in group for flag in parsed.when.flags if parsed is best or "end" in flag)
    if best.days and any(
        parsed.days and abs(parsed.days[0] - best.days[0]) > best.days[1] - best.days[0] for parsed in group
    ):
        event.flags += ("sources_disagree",)


def _add_status(event: Event, group: Group, present: Group) -> None:
    ranked: tuple[Status, ...] = ("cancelled", "lifted", "postponed")
    event.status = next((status for status in ranked if any(s.status == status for s in present)), "scheduled")
    if event.category == "traffic" and not event.end and any(parsed.known.listed for parsed in group):
        event.flags += ("open_ended",)
    last = max(group, key=lambda parsed: parsed.known.gone_at or 0)
    gone_at = last.known.gone_at
    if event.status != "scheduled" or not gone_at or not all(parsed.known.gone_at for parsed in group):
        return
    # Calendars drop what has begun, which cancels nothing.
    if not last.when.start or epoch(last.when.start, last.zone) > gone_at:
        event.status, event.evidence["status"] = "cancelled", "its source no longer lists it"
    elif event.category == "traffic" and not (last.when.end and epoch(last.when.end, last.zone, end=True) <= gone_at):
        event.status, event.evidence["status"] = "lifted", "its source no longer lists it"
        event.end = written(datetime.fromtimestamp(gone_at, last.zone))


def _add_weather(event: Event, group: Group, now: int) -> None:
    """A spell lasts from its first warning to the end of its last, and is as severe as the worst in force."""

    def end_of(parsed: ParsedListing) -> int:
        return epoch(parsed.when.end, parsed.zone, end=True) if parsed.when.end else 0

    warnings = [parsed for parsed in group if parsed.when.start != parsed.when.end] or group
    in_force = [parsed for parsed in warnings if end_of(parsed) > now] or warnings
    worst = max(in_force, key=lambda parsed: (severity_rank(severity_in(parsed)[0]), end_of(parsed)))
    last = max(group, key=lambda parsed: (end_of(parsed), parsed.status == "lifted"))
    when = When(group[0].when.start, last.when.end)
    event.title, event.url = worst.listing.title, worst.listing.url or event.url
    event.start, event.end, event.status = written(when.start), written(when.end), last.status
    event.flags += group[0].when.flags
    event.severity, why_severity = severity_in(worst)
    hazard = hazard_of(worst)
    event.hazard = hazard[0] if hazard else None
    found = {
        "start": group[0].evidence.get("start"),
        "end": last.evidence.get("end"),
        "severity": why_severity,
        "hazard": f"“{hazard[1]}”" if hazard else None,
    }
    event.evidence |= {field: why for field, why in found.items() if why}


def _add_organiser(event: Event, stated: str | None, text: str) -> None:
    organiser = find_organiser(stated, event.title, text)
    event.organiser, event.organiser_level, event.organiser_type = organiser.name, organiser.level, organiser.type
    if organiser.named_in_text:
        explain(event, "organiser", Reason("named in the title or text"))
    for field in ("organiser_level", "organiser_type"):
        if getattr(event, field) and organiser.evidence:
            explain(event, field, organiser.evidence)
    if not event.organiser_type and event.price and event.category in ("concert", "other"):
        event.organiser_type = "commercial"
        explain(event, "organiser_type", Reason("a show for which tickets are sold"))

"""From listings to ranked events with stable ids."""

import gc
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from buzz.config.config import Config
from buzz.dates.moments import epoch, exact
from buzz.events.listings.hazards import severity_of
from buzz.events.listings.parsed import KnownListing, parse_listing
from buzz.events.listings.rows import share_of, short_hash
from buzz.events.merging.clusters import Group, area_of, merge
from buzz.events.merging.news import with_news
from buzz.events.merging.warnings import merge_warnings
from buzz.events.profiles.attendance import NO_ATTENDANCE, estimate_attendance, estimate_impact
from buzz.events.profiles.corrections import read_corrections
from buzz.events.profiles.evidence import explain
from buzz.events.profiles.from_news import add_news
from buzz.events.profiles.levels import heat_level, read_levels
from buzz.events.profiles.overrides import Overrides, read_overrides
from buzz.events.profiles.performers import Performers
from buzz.events.profiles.profile import big_event, profile
from buzz.events.profiles.travellers import add_travellers
from buzz.models.errors import Reason
from buzz.models.event import CROWDS, Event
from buzz.models.times import DAY
from buzz.text.normalise import normalise

_OVERRULED = Reason("set in event_overrides.yaml")


@dataclass(slots=True)
class Merged:
    event: Event
    group: Group

    def ends_at(self, now: int) -> int | None:
        """The second at which it is over; None if it has no date."""
        event, zone = self.event, self.group[0].zone
        if "open_ended" in event.flags:
            return now + DAY
        ends = event.end or (event.start or "")[:10], *(one.end for one in event.news if event.category == "weather")
        return max((epoch(last, zone, end=True) for end in ends if end and (last := exact(end))), default=None)

    @property
    def text(self) -> str:
        return next((parsed.listing.text for parsed in self.group if parsed.listing.text), "")


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """Merging makes millions of small objects and no cycles, and each search for cycles would walk them all."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_without_cycle_collection()
def merge_listings(listings: Iterable[KnownListing], config: Config, now: int) -> list[Merged]:
    """Profiled events with their ids, by start. They are not ranked yet."""
    overrides = read_overrides(config)
    big_events = overrides.known_events()
    # A date without a year is read as on the day it was first seen, so that it stays put.
    parsed_listings = [
        parse_listing(known, config.zone_of(known.key[0]), min(now, known.dated_at or now), big_events)
        for known in listings
    ]
    news = [parsed for parsed in parsed_listings if parsed.listing.is_from_news]
    parsed_listings = [parsed for parsed in parsed_listings if not parsed.listing.is_from_news]
    others = [parsed for parsed in parsed_listings if parsed.category != "weather"]
    groups = merge(others, config.settings.events.similarity, overrides.separate)
    groups += merge_warnings([parsed for parsed in parsed_listings if parsed.category == "weather"], now)
    merged = [Merged(_profile(group, now), group) for group in with_news(_joined(groups, overrides), news)]
    _give_ids(merged)
    return sorted(merged, key=lambda one: (one.event.start or "~", one.event.event_id))


def rank(merged: Iterable[Merged], config: Config) -> None:
    """Attendance, travellers, impact and heat level. An event's depend on no other event."""
    levels, overrides, corrections = read_levels(config), read_overrides(config), read_corrections(config)
    performers = overrides.known_performers()
    for one in merged:
        event = one.event
        if event.category == "traffic":
            event.severity = next(
                filter(None, (_stated_severity(parsed.listing.severity) for parsed in one.group)), None
            )
        overruled = _add_crowd(one, overrides, performers)
        event.impact, why = estimate_impact(event, one.text)
        explain(event, "impact", why)
        if not overruled:
            corrections.apply(event)
        event.heat_level, why = heat_level(event, levels)
        explain(event, "heat_level", why)
        event.major = event.category != "weather" and event.impact >= config.settings.events.major_impact
        if event.news:  # a disruption is told by an alert; any other event is big enough to be in the news
            event.major = event.effect == "demand"


def ranked_events(listings: Iterable[KnownListing], config: Config, now: int) -> list[Event]:
    merged = merge_listings(listings, config, now)
    rank(merged, config)
    return [one.event for one in merged]


def _profile(group: Group, now: int) -> Event:
    listed = [parsed for parsed in group if not parsed.listing.is_from_news]
    event = profile(listed or group, now)
    if news := group[len(listed) :]:
        add_news(event, news, now, is_listed=bool(listed))
    return event


def _add_crowd(one: Merged, overrides: Overrides, performers: Performers) -> bool:
    """Returns whether the planner has set a figure for this very event, which nothing learned may then change."""
    event, big = one.event, big_event(one.group)
    performer = None if big else performers.find(event, one.text)
    names = (event.event_id, *_names(one.group)) if overrides.attendance or overrides.out_of_town else ()
    people = next((overrides.attendance[name] for name in names if name in overrides.attendance), None)
    share = next((overrides.out_of_town[name] for name in names if name in overrides.out_of_town), None)
    if people:
        event.attendance = people
        explain(event, "attendance", _OVERRULED)
    elif event.attendance:
        explain(event, "attendance", Reason("as listed"))
    elif crowd := estimate_attendance(event, one.text, big, performer):
        event.attendance = crowd.people
        explain(event, "attendance", crowd.evidence)
    elif event.category in CROWDS:
        explain(event, "attendance", NO_ATTENDANCE)
    stated = [share_of(parsed.listing.out_of_town) for parsed in one.group if parsed.listing.out_of_town]
    if None in stated:
        event.flags += ("unreadable_out_of_town",)
    shares = [(share, _OVERRULED), *((listed, Reason("as listed")) for listed in stated)]
    if known := big or performer:
        shares.append(
            (known.out_of_town, Reason("usual for {name}, by {origin}", name=known.name, origin=known.origin))
        )
    add_travellers(event, next(((share, why) for share, why in shares if share is not None), None))
    return people is not None or share is not None


def unmatched_overrides(merged: Iterable[Merged], config: Config) -> list[str]:
    """The ids in the planner's file that name nothing, or name an event where a listing is needed."""
    overrides = read_overrides(config)
    if not (left := overrides.ids):
        return []
    listings = {name for ids in overrides.separate for name in ids}
    for one in merged:
        left -= {one.event.event_id, *_names(one.group)}
        listings -= set(one.event.listings)
    return sorted(left | listings)


def _stated_severity(stated: str | None) -> str | None:
    return severity_of(normalise(stated or ""), "", "")[0]


def _names(group: Group) -> Iterator[str]:
    """Every id under which the planner may have seen the group."""
    for member in group:
        yield member.listing.listing_id
        yield from member.known.event_ids
        yield _own_id([member])


def _own_id(group: Group) -> str:
    lead = group[0]
    return "e" + short_hash(*area_of(lead), lead.name.text, lead.when.start)[:8]


def _joined(groups: list[Group], overrides: Overrides) -> list[Group]:
    """Join what the planner merges, and keep a listing whose date moved with the ones that have not caught up."""
    wanted = {name for ids in overrides.merge for name in ids}
    named: dict[object, set[int]] = defaultdict(set)
    links: list[Sequence[object]] = list(overrides.merge)
    banned = {name for ids in overrides.separate for name in ids}
    for n, group in enumerate(groups):
        for name in wanted.intersection(_names(group) if wanted else ()):
            named[name].add(n)
        for member in group:
            known = member.known
            if known.event_ids and member.days and member.category != "weather" and known.key[1] not in banned:
                named[known.event_ids[-1], str(member.when.start)[:10], member.place.city].add(n)
                if known.moved_from:
                    named[known.key].add(n)
                    links.append([known.key, (known.event_ids[-1], known.moved_from, member.place.city)])
    joined = {n: [n] for n in range(len(groups))}
    for link in links:
        union = sorted({m for name in link for n in named.get(name, ()) for m in joined[n]})
        joined.update(dict.fromkeys(union, union))
    return [
        groups[n] if len(parts) == 1 else sorted((s for m in parts for s in groups[m]), key=lambda s: s.order)
        for n, parts in joined.items()
        if parts[0] == n
    ]


def _give_ids(merged: list[Merged]) -> None:
    """An id stays with the event that holds its oldest listing. Where two events merge, the older id lives on."""
    claims = sorted(
        (member.order, n, member.known.event_ids[-1])
        for n, one in enumerate(merged)
        for member in one.group
        if member.known.event_ids
    )
    taken: Counter[str] = Counter()
    for _, n, event_id in claims:
        if not taken[event_id] and not merged[n].event.event_id:
            merged[n].event.event_id = event_id
            taken[event_id] += 1
    for one in sorted((one for one in merged if not one.event.event_id), key=lambda one: one.group[0].order):
        own = event_id = _own_id(one.group)
        while taken[event_id]:
            taken[own] += 1
            event_id = "e" + short_hash(own, taken[own])[:8]
        one.event.event_id = event_id
        taken[event_id] += 1

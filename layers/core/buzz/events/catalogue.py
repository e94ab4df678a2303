"""All that the radar remembers between runs, and how a poll's listings are folded into it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, tzinfo
from typing import Any

from msgspec import Struct, structs

from buzz.dates.moments import epoch
from buzz.events.listings.parsed import KnownListing, parse_listing
from buzz.events.listings.rows import read_listing
from buzz.events.ranking import Merged
from buzz.models.clock import TrustedTime, is_ahead, not_ahead
from buzz.models.errors import BadInput
from buzz.models.event import Change, Status
from buzz.models.listing import Listing
from buzz.models.times import DAY, day_of
from buzz.sources.records.messages import Envelope

FORMAT = 1
MAX_LISTINGS = 60_000  # what the function's memory holds with room to spare
KEEP_DAYS = 50  # after an event is over: a surge is judged against the 45 days before it
KEEP_WARNING_DAYS = 3
UPLOAD = "upload"  # in place of a kind, for `buzz events add`
# Kinds whose reply is all that is in force or planned, so that a listing which leaves it is over or called off.
_IN_FORCE = {"nmc", "weathercn", "nws", "open511", "wzdx"}
_CALENDARS = {"ical", "table", "holidaycn", UPLOAD}
_NEXT_EDITION_DAYS = 60
_MANY = 10  # listings


class Poll(Struct, omit_defaults=True):
    kind: str
    listed_at: int = 0
    listed: frozenset[str] = frozenset()
    spared: frozenset[str] = frozenset()  # they left the list in bulk, which is more likely a fault than the truth
    place: str = ""  # a digest of an uploaded file's path


class PublishedEvent(Struct, array_like=True):
    """An event as it was last published."""

    title: str
    status: Status
    start: str | None
    end: str | None
    city: str | None
    venue: str | None
    severity: str | None
    major: bool
    changed_at: int
    alerted: int = 0  # the rank of the worst severity alerted since it was last lifted
    told: tuple[str, ...] = ()  # the disruptions in the news that were alerted, and their ends


class Attention(Struct, omit_defaults=True):
    mentions: dict[str, int] = {}  # by the local day on which the last 24 hours were counted
    results: int | None = None
    searched_at: int = 0


class Catalogue(Struct, kw_only=True):
    format: int = FORMAT
    generation: int = 0
    listings: list[KnownListing] = []
    polls: dict[str, Poll] = {}
    tracked: dict[str, PublishedEvent] = {}
    attention: dict[str, Attention] = {}
    searches: tuple[str, int] = ("", 0)  # a day, and the calls made on it
    # Each with the generation that made it; kept until that generation is known to be published.
    changes: list[tuple[int, Change]] = []
    alerts: list[tuple[int, dict[str, Any]]] = []
    trusted: TrustedTime = TrustedTime()


class Intake:
    """Folds envelopes into a catalogue. Their order, and repeats, make no difference to the listings."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._known = {known.key: known for known in catalogue.listings}
        self._relisted: dict[str, tuple[tzinfo, bool]] = {}  # by source: its zone, and whether to cancel in bulk

    def take(self, envelope: Envelope, zone: tzinfo) -> Iterator[tuple[str, Any]]:
        """Yields each record that it cannot take, after the reason."""
        poll = self._catalogue.polls.setdefault(envelope.source, Poll(""))
        poll.kind = str(envelope.notes.get("kind", poll.kind))
        listed = envelope.notes.get("listed")
        # An empty calendar is more often a site's fault than a year called off.
        complete = isinstance(listed, list) and (poll.kind in _IN_FORCE or (poll.kind in _CALENDARS and listed))
        if complete and envelope.sent_at >= poll.listed_at:
            poll.listed_at, poll.listed = envelope.sent_at, frozenset(map(str, listed or ()))
            self._relisted[envelope.source] = zone, envelope.notes.get("replace") is True
        poll.place = str(envelope.notes.get("place", poll.place))
        for record in envelope.records:
            try:
                if not isinstance(record, dict):
                    raise BadInput("a listing must be a JSON object")
                self._add(read_listing(record | {"source": envelope.source}), envelope.sent_at, zone)
            except BadInput as error:
                yield str(error), record

    def finish(self) -> dict[str, int]:
        """Returns, for each source whose new list lacks too many, how many of its listings were spared."""
        by_source = defaultdict(list)
        for known in self._known.values():
            by_source[known.key[0]].append(known)
        spared = {source: self._spare(source, by_source[source]) for source in self._relisted}
        for known in self._known.values():
            poll = self._catalogue.polls[known.key[0]]
            known.listed = poll.kind in _IN_FORCE and known.key[1] in poll.listed
            gone = _is_unlisted(known, poll) and known.key[1] not in poll.spared
            known.gone_at = (known.gone_at or poll.listed_at) if gone else None
        self._catalogue.listings = [self._known[key] for key in sorted(self._known)]
        return {source: number for source, number in spared.items() if number}

    def _spare(self, source: str, listings: Sequence[KnownListing]) -> int:
        """A calendar's stay until it lists them again or they are over. What was in force ends with the next list."""
        poll, (zone, replacing) = self._catalogue.polls[source], self._relisted[source]
        unlisted = {known.key[1] for known in listings if known.gone_at is None and _is_unlisted(known, poll)}
        earlier, in_force = poll.spared & unlisted, poll.kind in _IN_FORCE
        poll.spared = frozenset() if replacing or in_force else earlier
        if replacing or len(fresh := unlisted - earlier) < 2:
            return 0
        at_stake = {
            known.key[1]
            for known in listings
            if known.key[1] in fresh or (known.key[1] in poll.listed and known.first_seen < poll.listed_at)
            if in_force or _is_ahead(known, zone, poll.listed_at)
        }
        lacking = len(at_stake & fresh)
        most, many = 2 * lacking > len(at_stake), lacking >= _MANY
        if (most and many) if in_force else (most and lacking > 1) or (many and 5 * lacking >= len(at_stake)):
            poll.spared |= at_stake & fresh
            return lacking
        return 0

    def _add(self, listing: Listing, sent_at: int, zone: tzinfo) -> None:
        fresh = KnownListing(listing, sent_at, sent_at, sent_at)
        if not (known := self._known.get(fresh.key)):
            if len(self._known) >= MAX_LISTINGS:
                raise BadInput(f"the radar already holds {MAX_LISTINGS:,} listings")
            self._known[fresh.key] = fresh
        elif sent_at < known.sent_at:
            known.first_seen = min(known.first_seen, sent_at)
        elif _dates(listing) == _dates(known.listing):
            known.listing, known.sent_at = listing, sent_at
        else:
            self._known[fresh.key] = _redated(known, fresh, zone)


def _is_unlisted(known: KnownListing, poll: Poll) -> bool:
    return poll.listed_at >= known.sent_at and known.key[1] not in poll.listed


def _is_ahead(known: KnownListing, zone: tzinfo, now: int) -> bool:
    """Calendars drop what has begun, which cancels nothing."""
    parsed = parse_listing(known, zone, known.dated_at)
    return not parsed.when.start or epoch(parsed.when.start, parsed.zone) > now


def _dates(listing: Listing) -> object:
    return listing.start, listing.end, listing.date_text


def _redated(known: KnownListing, fresh: KnownListing, zone: tzinfo) -> KnownListing:
    old, new = parse_listing(known, zone, known.dated_at), parse_listing(fresh, zone, fresh.sent_at)
    moved_from = known.moved_from
    if old.days and new.days and old.days[0] != new.days[0]:
        was_held = old.status == "scheduled" and old.days[1] < day_of(fresh.sent_at, UTC).toordinal()
        if was_held and new.days[0] - old.days[1] > _NEXT_EDITION_DAYS:
            return fresh  # the site uses the id again for the next edition
        moved_from = str(old.when.start)[:10]
    return structs.replace(fresh, first_seen=known.first_seen, moved_from=moved_from, event_ids=known.event_ids)


def set_back(catalogue: Catalogue, now: int) -> None:
    """What a clock that ran ahead has stamped would win against every later poll."""
    if not is_ahead(catalogue.trusted.last_read, now):
        return
    before = now - DAY  # so that the polls which wait are newer
    for known in catalogue.listings:
        known.sent_at, known.dated_at, known.first_seen = (
            not_ahead(at, now, before) for at in (known.sent_at, known.dated_at, known.first_seen)
        )
    for poll in catalogue.polls.values():
        poll.listed_at = not_ahead(poll.listed_at, now, before)
    for attention in catalogue.attention.values():
        attention.searched_at = not_ahead(attention.searched_at, now)
    for tracked in catalogue.tracked.values():
        tracked.changed_at = not_ahead(tracked.changed_at, now, now)


def remember(catalogue: Catalogue, merged: Sequence[Merged], now: int) -> None:
    """Note each listing's event, and forget what is long over."""
    kept: list[KnownListing] = []
    for one in merged:
        last = one.ends_at(now) or max(member.known.sent_at for member in one.group)
        days = KEEP_WARNING_DAYS if one.event.effect == "disruption" else KEEP_DAYS
        if last + days * DAY < catalogue.trusted.at:
            continue
        for member in one.group:
            known = member.known
            known.event_ids = (
                *(name for name in known.event_ids[-5:] if name != one.event.event_id),
                one.event.event_id,
            )
            kept.append(known)
    catalogue.listings = sorted(kept, key=lambda known: known.key)
    alive = {known.event_ids[-1] for known in kept}
    catalogue.tracked = {name: tracked for name, tracked in catalogue.tracked.items() if name in alive}
    catalogue.attention = {name: attention for name, attention in catalogue.attention.items() if name in alive}

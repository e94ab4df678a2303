"""What becomes of an item whose id is known: a repeat, an edit, an outdated version, or another item altogether."""

from collections.abc import Iterable
from operator import attrgetter

import msgspec
from msgspec import structs

from buzz.models.arrival import Arrival
from buzz.models.times import hour_of
from buzz.models.version import Fingerprint, Version


def latest(held: Fingerprint | None, offers: Iterable[Version]) -> Fingerprint:
    """The id's fingerprint once these versions have come. Its `replaces` says where the losers may be stored."""
    for offer in sorted(offers, key=attrgetter("order")):
        if held is None:
            held = offer
        elif isinstance(held, int):
            held = _after_bare_time(held, offer)
        elif offer.editable and not _is_another(held, offer):
            held = _later(held, offer)
    assert held is not None
    return held


def is_outdated(arrival: Arrival, held: Fingerprint) -> bool:
    offer = arrival.version
    if not (offer and (offer.editable or (isinstance(held, Version) and held.editable))):
        return False
    if isinstance(held, int):
        return offer.at != held
    # A fingerprint without `sent_at` may not know the stored content, which a rebuild must still be able to send.
    return offer.at != held.at or (offer.content != held.content and bool(held.sent_at or not arrival.again))


def under_own_id(arrival: Arrival, held: Fingerprint) -> Arrival | None:
    """If its id belongs to an item of another source or author, the arrival with an id that says whose it is."""
    offer, entry = arrival.version, arrival.entry
    if not (offer and isinstance(held, Version) and _is_another(held, offer)):
        return None
    return renamed(
        arrival, f"{entry.source}-{entry.id}" if offer.source != held.source else f"{entry.id}-{offer.author:x}"
    )


def renamed(arrival: Arrival, identity: str) -> Arrival:
    line = arrival.line and msgspec.json.encode(msgspec.json.decode(arrival.line) | {"message_id": identity})
    return structs.replace(arrival, entry=structs.replace(arrival.entry, id=identity), line=line)


def _is_another(held: Version, offer: Version) -> bool:
    if (held.at, held.content) == (offer.at, offer.content):
        return False
    by_another = held.author and offer.author and held.author != offer.author and not offer.replaces
    return (held.source != offer.source and not (held.named and offer.named and offer.polled)) or bool(by_another)


def _later(held: Version, offer: Version) -> Version:
    if held.content == offer.content and (offer.polled or offer.at == held.at) and (held.sent_at or not offer.replaces):
        return structs.replace(held, sent_at=held.sent_at and max(held.sent_at, offer.sent_at))
    if offer.order > held.order and (offer.sent_at or offer.at > held.at):
        replaces = sorted({*held.replaces, *offer.replaces, held.at})
        return structs.replace(offer, author=held.author, replaces=tuple(replaces))
    # An edit that was overtaken may be alone in knowing of a version whose fingerprint has expired.
    elsewhere = {at for at in offer.replaces if hour_of(at) != hour_of(held.at)}
    return structs.replace(held, replaces=tuple(sorted({*held.replaces, *elsewhere})))


def _after_bare_time(held: int, offer: Version) -> Fingerprint:
    """The fingerprint does not say whose the stored item is, so only an offer that is surely the same replaces it."""
    if offer.editable and offer.at >= held and (held in offer.replaces or (offer.named and offer.at > held)):
        return structs.replace(offer, replaces=tuple(sorted({*offer.replaces, held})))
    if offer.at == held and (offer.named or not offer.sent_at):
        return structs.replace(offer, sent_at=0, replaces=())
    return held

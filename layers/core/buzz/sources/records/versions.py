"""Which items can be edited, and what of an item an edit is noticed by."""

import hashlib

import msgspec

from buzz.models.item import Item
from buzz.models.version import Version
from buzz.sources.records.items import derive_id


def version_of(item: Item, sent_at: int, replaces: int | None = None) -> Version | None:
    """None for a sighting, and for an item that can be neither edited nor mistaken for another source's."""
    editable = replaces is not None or (item.channel == "own" and not has_derived_id(item))
    polled = item.first_seen is not None and replaces is None
    # A polled source that was renamed keeps its first name in its ids.
    named = item.message_id.startswith(f"{item.source}-") or (polled and "-" in item.message_id)
    if item.seen_at or (named and not editable):
        return None
    return Version(
        item.produced_at,
        digest(item.source),
        digest(item.author) if editable and item.author and not polled else 0,
        content_digest(item),
        sent_at and (item.arrival if polled else sent_at),
        named,
        editable,
        polled,
        lasting=editable and item.rating is not None,  # a review may be edited years later
        replaces=() if replaces is None else (replaces,),
    )


def has_derived_id(item: Item) -> bool:
    """Such an id changes with the text, so it cannot show an edit."""
    parts = item.source, item.channel, item.title, item.content, item.url, item.author, item.produced_at
    return item.message_id == derive_id(*parts)


def content_digest(item: Item) -> int:
    """Without rank and heat, which sightings follow, and without what changes from one poll to the next."""
    said = item.channel, item.title, item.content, item.rating
    if item.first_seen is not None:
        return digest(said)
    further = sorted((name, str(value)) for name, value in (item.extra | item.labels).items() if value is not None)
    return digest(said, item.author, item.url, item.comments, further)


def digest(*parts: object) -> int:
    return int.from_bytes(hashlib.blake2b(msgspec.json.encode(parts), digest_size=7).digest())

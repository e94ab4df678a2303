"""Which source a planner's file belongs to. Many files are called `export.csv`, so its name alone cannot say."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import chain, count
from pathlib import Path

from msgspec import structs

from buzz.events.catalogue import UPLOAD, Catalogue
from buzz.events.listings.parsed import KnownListing
from buzz.events.listings.rows import short_hash
from buzz.models.listing import Listing


def place_of(file: Path) -> str:
    """A digest, since the path may name the user."""
    return short_hash(str(file))


def name_of(file: Path) -> str:
    return file.name.partition(".")[0] or file.name


def source_for(file: Path, listings: Iterable[Listing], catalogue: Catalogue, *, replacing: bool) -> str:
    """That of the file which this is a later version of, else a new one. `file` is absolute."""
    stem, rows = name_of(file), set(map(_name, listings))
    held = defaultdict(set)
    for known in catalogue.listings:
        if known.gone_at is None:
            held[known.key[0]].add(_name(known.listing))
    uploads = sorted(source for source, poll in catalogue.polls.items() if poll.kind == UPLOAD)
    namesakes = [source for source in uploads if source == stem or source.startswith(f"{stem} (")]
    namesakes.sort(key=lambda source: (-len(rows & held[source]), source != stem))
    same_place = [source for source in namesakes if catalogue.polls[source].place == place_of(file)]
    versions = chain(
        (source for source in same_place if rows & held[source] or replacing or not held[source]),
        (source for source in namesakes if 2 * len(rows & held[source]) > min(len(rows), len(held[source]))),
        namesakes if replacing and len(namesakes) == 1 else (),
    )
    names = chain([stem, f"{stem} ({file.parent.name})"], (f"{stem} ({number})" for number in count(2)))
    return next(chain(versions, (name for name in names if name not in catalogue.polls)))


def beside_others(listings: Collection[Listing], held: Iterable[KnownListing]) -> list[Listing]:
    """Where most ids were other events' before, they only number the rows, and must overwrite none of those."""
    before = {known.listing.listing_id: known.listing for known in held}
    by_name = {_name(listing): identity for identity, listing in before.items()}
    shared = [listing for listing in listings if listing.listing_id in before]
    others = [listing for listing in shared if _is_another(listing, before[listing.listing_id])]
    if len(others) < 2 or 2 * len(others) <= len(shared):
        return list(listings)
    renumbered, taken = [], set[str]()
    for listing in listings:
        identity = by_name.get(_name(listing))
        if identity is None or identity in taken:
            identity = f"{listing.listing_id}#{short_hash(_name(listing), listing.start)[:6]}"
        taken.add(identity)
        renumbered.append(structs.replace(listing, listing_id=identity))
    return renumbered


def _name(listing: Listing) -> tuple[str, str | None]:
    return listing.title, listing.city


def _is_another(listing: Listing, other: Listing) -> bool:
    return _name(listing) != _name(other) and not (listing.url and listing.url == other.url)

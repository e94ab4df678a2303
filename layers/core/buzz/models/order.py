"""An order to forget items. It outlives them, so it holds names and ids only as hashes."""

import hashlib
import unicodedata

from msgspec import Struct

from buzz.models.arrival import Arrival
from buzz.models.entry import Entry


class Wanted(Struct, frozen=True):
    """The filters, all of which an item must match. An empty one lets everything through."""

    source: str = ""  # as `plain_name` gives it
    author: bytes = b""
    id: bytes = b""
    start: int = 0
    end: int = 2**62  # the first second after the span

    @property
    def is_timed(self) -> bool:
        return (self.start, self.end) != (0, Wanted().end)

    def matches(self, identity: str, source: str, author: str | None, at: int) -> bool:
        return (
            self.start <= at < self.end
            and (not self.source or self.source == plain_name(source))
            and (not self.author or self.author == hashed(plain_name(author or "")))
            and (not self.id or self.id in map(hashed, self._spellings(identity, source)))
        )

    def _spellings(self, identity: str, source: str) -> tuple[str, ...]:
        """An upload puts the source before an export's own id, which means something only within that source."""
        return (identity, identity.removeprefix(f"{source}-")) if self.source else (identity,)

    def matches_entry(self, entry: Entry) -> bool:
        return self.matches(entry.id, entry.source, entry.author, entry.at)


class Order(Struct, frozen=True):
    call: bytes  # a hash of the filters as they were typed, by which the same command finds it again
    wanted: Wanted
    at: int
    tombstones: frozenset[bytes] = frozenset()  # the hashed ids
    hours: frozenset[int] = frozenset()  # of their items
    done_at: int = 0

    def holds(self, identity: str) -> bool:
        return hashed(identity) in self.tombstones

    def bars(self, arrival: Arrival) -> bool:
        """Whether it was on its way when the order was given, or would bring a forgotten item back unasked."""
        if arrival.queued_at < self.at:
            return self.wanted.matches_entry(arrival.entry) or self.holds(arrival.entry.id)
        if arrival.again and 0 < self.done_at < arrival.queued_at:  # by then the archive held only what was sent anew
            return False
        return arrival.unasked and self.holds(arrival.entry.id)


def plain_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def hashed(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest()

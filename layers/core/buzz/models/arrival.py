"""What the process stage hands to the fold."""

from msgspec import Struct

from buzz.models.entry import Entry
from buzz.models.times import hour_of
from buzz.models.version import Version


class Arrival(Struct, array_like=True, gc=False):
    entry: Entry
    line: bytes  # the item as the archive holds it
    seen_at: int  # when its rank and heat were read
    sighting: bool = False  # the sender says that the item is known already
    seed: bool = False  # history from an archive, which raises no alert
    again: bool = False  # a new analysis, which takes the place of the one that is stored
    queued_at: int = 0
    unasked: bool = False  # from a poll or a rebuild, which must not bring a forgotten item back
    version: Version | None = None

    @property
    def hour(self) -> int:
        return hour_of(self.seen_at if self.sighting else self.entry.at)

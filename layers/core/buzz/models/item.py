"""One article, post or hot-list entry, as published."""

from typing import Any, Literal

from msgspec import Struct

Channel = Literal["media", "community", "own"]


class Item(Struct, frozen=True, kw_only=True, omit_defaults=True):
    message_id: str
    source: str
    channel: Channel
    produced_at: int
    title: str = ""
    content: str = ""
    url: str | None = None
    author: str | None = None
    comments: tuple[str, ...] = ()
    rank: int | None = None
    heat: float | None = None
    first_seen: int | None = None
    # Set on a sighting: a known item seen again with another rank, heat or comments. It is never counted.
    seen_at: int | None = None
    # The item came with a source's first poll, or its time is only that of the first poll after an outage.
    backlog: bool = False
    # Fields that buzz does not know. They are kept in the archive.
    extra: dict[str, Any] = {}
    rating: int | float | None = None  # 1 to 5 stars; some sites give halves
    labels: dict[str, Any] = {}  # the user's own further columns, such as version or region
    tags: tuple[str, ...] = ()  # the publisher's own categories and tags
    publisher: str | None = None  # who wrote it, where that is not simply its source

    @property
    def arrival(self) -> int:
        """When it reached buzz, as far as the item tells."""
        return self.seen_at or self.first_seen or self.produced_at

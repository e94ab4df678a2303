"""What one source says about one event."""

from typing import Any

from msgspec import Struct, to_builtins

FROM_NEWS = "news:"  # opens the source of a listing that was read from a headline, before the outlet


class Listing(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Values are as the source gave them, cleaned but not judged."""

    listing_id: str
    title: str
    source: str | None = None
    url: str | None = None
    category: str | None = None
    start: str | None = None
    end: str | None = None
    date_text: str | None = None
    venue: str | None = None
    city: str | None = None
    country: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    organiser: str | None = None
    price: str | None = None
    attendance: int | None = None
    status: str | None = None
    severity: str | None = None
    text: str | None = None
    published_at: str | None = None
    # The ids of the earlier warnings that this one updates or lifts.
    replaces: tuple[str, ...] = ()
    # The fields that buzz filled in from the others.
    inferred: tuple[str, ...] = ()
    out_of_town: str | None = None
    # What stood for the attendance, where that is no number of people.
    unreadable_attendance: str | None = None

    @property
    def is_from_news(self) -> bool:
        return (self.source or "").startswith(FROM_NEWS)

    def record(self) -> dict[str, Any]:
        return dict(to_builtins(self))


FIELDS = Listing.__struct_fields__

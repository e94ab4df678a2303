"""An event: the listings that mean the same thing, merged and profiled."""

from typing import Any, Literal, get_args

from msgspec import Struct

Category = Literal[
    "meeting", "exhibition", "sports", "concert", "weather", "traffic", "holiday", "other",
    "school_holiday", "exam", "festival",
]  # fmt: skip
Status = Literal["scheduled", "postponed", "cancelled", "lifted"]
ChangeKind = Literal["new", "changed", "postponed", "cancelled", "lifted", "merged"]

CATEGORIES: tuple[Category, ...] = get_args(Category)
CROWDS: tuple[Category, ...] = ("meeting", "exhibition", "sports", "concert", "festival", "other")
# Without a city, one of these counts everywhere in its province or country.
OCCASIONS: tuple[Category, ...] = ("holiday", "school_holiday", "exam", "festival")
SEVERITIES = ("minor", "moderate", "severe", "extreme")
FROM_THE_NEWS = "from_the_news"  # the flag of an event, or of its status, that no source has confirmed


class NewsReport(Struct, kw_only=True):
    """What headlines say of one disruption, or of a concert, match or fair."""

    kind: str  # city, flights, trains, transit, ferries or roads; or the event's category
    headline: str
    latest: str  # the headline that gave the status
    status: Status
    start: str | None = None
    end: str | None = None
    urls: tuple[str, ...] = ()
    outlets: tuple[str, ...] = ()


class Event(Struct, kw_only=True):
    """An unknown is None. `evidence` says, for each field that was inferred, from what."""

    event_id: str = ""
    title: str
    category: Category
    status: Status = "scheduled"
    start: str | None = None
    end: str | None = None
    city: str | None = None
    district: str | None = None
    province: str | None = None
    country: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    venue: str | None = None
    airports: tuple[str, ...] = ()
    organiser: str | None = None
    organiser_level: str | None = None
    organiser_type: str | None = None
    scope: str | None = None
    audience: str | None = None
    ages: tuple[str, ...] | None = None
    admission: str | None = None
    edition: int | None = None
    recurrence: str | None = None
    hazard: str | None = None
    severity: str | None = None
    working_day: bool = False
    price: str | None = None
    url: str | None = None
    mentions: int | None = None
    search_results: int | None = None
    attendance: int | None = None
    heat_level: int = 1
    impact: int = 0
    effect: Literal["demand", "disruption"] = "demand"
    major: bool = False
    listings: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    evidence: dict[str, str] = {}
    first_seen: str | None = None
    changed_at: str | None = None
    known_as: str | None = None  # its short name, if it is one of the big recurring events
    out_of_town: float | None = None  # the share of the crowd
    travellers: int | None = None  # people from out of town, over the whole event
    air_share: float | None = None  # of the travellers
    wording: dict[str, tuple[str, dict[str, Any]]] = {}  # the template and values of evidence, for pages to translate
    news: tuple[NewsReport, ...] = ()
    links: tuple[str, ...] = ()  # those of `news`, for flat tables

    @property
    def days(self) -> tuple[str, str] | None:
        """The first and last local day."""
        return (self.start[:10], max(self.start[:10], (self.end or "")[:10])) if self.start else None

    @property
    def size_is_unknown(self) -> bool:
        """Then its impact and heat level are only guesses from its form, by which lists are ordered."""
        return self.category in CROWDS and not self.region and not self.attendance and self.travellers is None

    @property
    def region(self) -> tuple[str, str | None] | None:
        """The country, and the province if it names one, in all of whose cities it counts."""
        is_warning = self.category == "weather" or (self.category == "traffic" and self.news)
        wide = self.category in OCCASIONS or (is_warning and self.province and self.latitude is None)
        return (self.country, self.province) if wide and self.country and not self.city else None


class Change(Struct, kw_only=True):
    change_id: str
    at: str
    change: ChangeKind
    event_id: str
    title: str
    category: Category
    city: str | None
    country: str | None
    start: str | None
    end: str | None
    airports: tuple[str, ...]
    status: Status
    impact: int
    heat_level: int
    major: bool
    url: str | None
    detail: str
    venue: str | None = None
    # What each was before, if it moved: empty if it was unknown.
    old_start: str | None = None
    old_end: str | None = None
    old_city: str | None = None
    old_venue: str | None = None
    size_is_unknown: bool = False

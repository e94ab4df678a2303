"""Reviews and their themes, as `buzz reviews --json` and the API give them."""

from datetime import date
from typing import Annotated, Literal

from msgspec import Meta, Struct

from buzz.briefing.records import Link, Time

Stars = Annotated[float | None, Meta(description="The mean rating. Null if none was rated.")]
Origin = Literal["bundled", "found", "yours"]


class Review(Struct, kw_only=True):
    """An own item, with personal data masked."""

    message_id: str
    source: str
    produced_at: Time
    rating: float | None
    version: str | None
    text: str
    url: Link
    labels: dict[str, str]
    themes: Annotated[dict[str, str], Meta(description="Each theme, with the sentence that is about it.")] = {}


class Quote(Struct, kw_only=True):
    text: str
    message_id: str
    produced_at: Time
    rating: float | None
    version: str | None


class Count(Struct, kw_only=True):
    items: int
    share: Annotated[float, Meta(description="Of all the reviews of the period, or of the day, week or version.")]
    stars: Stars


class DayCount(Count, kw_only=True):
    date: date


class WeekCount(Count, kw_only=True):
    week: Annotated[date, Meta(description="Its Monday.")]


class VersionCount(Count, kw_only=True):
    version: str


class Theme(Count, kw_only=True):
    theme: str
    origin: Origin
    weeks: list[WeekCount]
    versions: list[VersionCount]
    quotes: list[Quote]


class ReviewReport(Struct, kw_only=True):
    """The commonest theme comes first, and the highest version."""

    sources: list[str]
    items: int
    stars: Stars
    without_theme: int
    themes: list[Theme]
    versions: list[VersionCount]
    days: Annotated[list[DayCount], Meta(description="From the first review's to the last one's.")]


class Change(Struct, kw_only=True):
    theme: str
    change: Literal["new", "growing", "gone"]
    items: int
    before: Annotated[float, Meta(description="The reviews a week that it is set against.")]
    stars: Stars
    quotes: list[Quote]


class WeekSummary(Struct, kw_only=True):
    """One source's seven days against the weeks before."""

    source: str
    first: date
    last: date
    items: int
    stars: Stars
    weeks_before: int
    items_before: Annotated[float, Meta(description="A week.")]
    stars_before: Stars
    changes: list[Change]
    commonest: dict[str, int]

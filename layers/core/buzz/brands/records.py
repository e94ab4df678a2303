"""The brand report, as `buzz brands --json` prints it and the bucket holds it."""

from datetime import date

from msgspec import Struct

from buzz.models.entry import Tone
from buzz.models.mention import Standing


class BrandItem(Struct, kw_only=True):
    group: str
    produced_at: str
    source: str
    headline: str
    url: str | None
    tone: Tone | None  # None where the item could not be analysed
    rating: int | None
    standing: Standing
    story: str | None
    message_id: str


class BrandSource(Struct, kw_only=True):
    source: str
    items: int
    neg: int


class BrandStory(Struct, kw_only=True):
    """Its figures count the group's items in the story, not all of the story's."""

    story: str
    headline: str
    url: str | None
    items: int
    neg: int
    message_id: str = ""


class BrandDay(Struct, kw_only=True):
    date: date
    items: int
    neg: int


class Brand(Struct, kw_only=True):
    group: str
    items: int  # every mention: the sum of the next three
    originals: int
    copies: int
    spam: int
    share: float  # of the sum of all groups' items
    neg: int
    pos: int
    neu: int
    unanalysed: int  # items of unknown tone, which count as originals
    before_items: int
    before_originals: int
    before_copies: int
    before_spam: int
    before_share: float
    before_neg: int
    before_pos: int
    before_neu: int
    before_unanalysed: int
    change: float | None  # in items: 0.5 is half as many again. None without items or full data for the period before
    start: str
    end: str  # the first second after the period
    before_start: str
    days: list[BrandDay]
    sources: list[BrandSource]
    stories: list[BrandStory]
    worst: list[BrandItem]


class BrandReport(Struct, kw_only=True):
    start: str
    end: str
    before_start: str  # the period before ends at `start`
    timezone: str
    tags: list[str]
    data_start: str | None  # the hour of the first archived item
    comparable: bool  # the data reaches back to the first day of the period before
    under_way: bool  # the period has not ended
    brands: list[Brand]  # the most items first

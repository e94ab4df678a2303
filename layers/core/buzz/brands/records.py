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
    promotional: bool = False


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
    neg_share: float = 0  # of the group's negative items


class BrandTurn(Struct, kw_only=True):
    at: str
    headline: str
    url: str | None
    message_id: str
    story: str
    sources: int  # outlets that carried it
    weight: float  # from 0 to 1, how likely it is notable or major


class BrandHotList(Struct, kw_only=True):
    source: str
    best_rank: int
    hours: int  # hours of the clock in which the group is known to have been on the list
    entries: int
    at: str  # when the best rank was first seen; the rest is of the entry that had it
    headline: str
    url: str | None
    message_id: str


class BrandShare(Struct, kw_only=True):
    """How a group stands among its rivals."""

    set: str | None  # None for the groups that are in no set
    groups: int
    items: int  # the sum of those groups' items, which the share is of
    before_items: int
    share: float
    before_share: float
    earned_share: float  # with every group's promotional items left out
    leads: bool  # no other has as many items


class BrandDay(Struct, kw_only=True):
    date: date
    items: int
    neg: int
    promotional: int = 0
    partial: bool = False  # the period or the data covers only a part of the day


class Brand(Struct, kw_only=True):
    group: str
    items: int  # every mention: the sum of the next three
    originals: int
    copies: int
    spam: int
    share: float  # of the sum of the items of its set's groups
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
    promotional: int  # of `items`; they count as `neu`
    before_promotional: int
    earned_share: float
    set: str | None  # the one that was asked for, or else the first that has the group
    ours: bool
    days: list[BrandDay]
    sources: list[BrandSource]
    stories: list[BrandStory]
    worst: list[BrandItem]
    shares: list[BrandShare]  # one for each of its sets
    drivers: list[BrandStory]  # the stories with most of its negative items, each under its worst one
    turns: list[BrandTurn] = []  # in time order
    hot_lists: list[BrandHotList] = []  # the best rank first
    verdict: list[str] = []  # the sentences on this group


class BrandReport(Struct, kw_only=True):
    start: str
    end: str
    before_start: str  # the period before ends at `start`
    timezone: str
    tags: list[str]
    data_start: str | None  # the hour of the first archived item
    comparable: bool  # the data reaches back to the first day of the period before
    under_way: bool  # the period has not ended
    brands: list[Brand]  # the user's own first, then the most items first
    set: str | None = None  # the one that was asked for
    verdict: list[str] = []  # the weightiest of the brands' sentences

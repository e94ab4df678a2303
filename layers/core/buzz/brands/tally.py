"""A group's figures while they are counted. Tallies of two stretches of time add up to that of both."""

from collections.abc import Iterable, Mapping
from datetime import date, tzinfo
from heapq import nlargest, nsmallest
from typing import TypeVar

from msgspec import Struct, field
from msgspec.structs import replace

from buzz.briefing.wording import in_brief
from buzz.models.entry import Entry, Tone
from buzz.models.mention import Mention
from buzz.models.times import day_of

MAX_ANGLES = 2000  # past this the smaller half is dropped, so a very busy group's stories are counted short
SAMPLE = 4  # of an angle's entries, to choose a headline from

K = TypeVar("K")


class ToneCount(Struct, array_like=True, gc=False):
    items: int = 0
    neg: int = 0
    promotional: int = 0

    def add(self, other: "ToneCount") -> None:
        self.items += other.items
        self.neg += other.neg
        self.promotional += other.promotional


class Ranked(Struct, array_like=True, gc=False):
    """A hot list's entry, as it was first seen."""

    source: str
    at: int
    rank: int
    headline: str
    url: str | None
    promotional: bool


class AngleTally(Struct, array_like=True):
    count: ToneCount = field(default_factory=ToneCount)
    sample: list[Entry] = []  # the earliest that are no promotion
    worst: Entry | None = None

    def add(self, other: "AngleTally") -> None:
        self.count.add(other.count)
        self.sample = nsmallest(SAMPLE, [*self.sample, *other.sample], key=lambda entry: entry.order)
        self.worst = max(filter(None, (self.worst, other.worst)), key=badness, default=None)


class GroupTally(Struct):
    standings: dict[str, int] = {}
    tones: dict[str, int] = {}
    days: dict[date, ToneCount] = {}
    sources: dict[str, ToneCount] = {}
    angles: dict[str, AngleTally] = {}
    ranked: dict[str, Ranked] = {}  # by message_id

    @property
    def promotional(self) -> int:
        return sum(day.promotional for day in self.days.values())

    @property
    def items(self) -> int:
        return sum(self.standings.values())

    @property
    def own_entries(self) -> list[Entry]:
        """Those of its samples that are the user's own data."""
        return [entry for angle in self.angles.values() for entry in angle.sample if entry.own_source]

    def add(self, other: "GroupTally") -> None:
        for mine, theirs in ((self.standings, other.standings), (self.tones, other.tones)):
            for name, count in theirs.items():
                mine[name] = mine.get(name, 0) + count
        _add_counts(self.days, other.days)
        _add_counts(self.sources, other.sources)
        self.ranked |= other.ranked
        for name, angle in other.angles.items():
            self.angles.setdefault(name, AngleTally()).add(angle)
        if len(self.angles) > MAX_ANGLES:
            self.angles = dict(nlargest(MAX_ANGLES // 2, self.angles.items(), key=_size))


Tallies = dict[str, GroupTally]  # by group


def tally_mentions(mentions: Iterable[Mention], zone: tzinfo, into: Tallies) -> Tallies:
    for mention in mentions:
        into.setdefault(mention.label, GroupTally()).add(_tally_of(mention, zone))
    return into


def add_tallies(into: Tallies, more: Tallies) -> None:
    for label, tally in more.items():
        into.setdefault(label, GroupTally()).add(tally)


def angle_of(mention: Mention) -> str | None:
    """Spam is part of no story."""
    return mention.entry.angle or None if mention.standing != "spam" else None


def stance_of(mention: Mention) -> Tone | None:
    """Bought praise is no praise."""
    return "neu" if mention.promotional else mention.stance


def badness(entry: Entry) -> tuple[bool, int, float, float, int, str]:
    """Among negative items: no copy, the fewest stars, then the highest place on a hot list and the most attention."""
    return not entry.repost_of, -(entry.rating or 2), 1 / (entry.rank or 1000), entry.heat or 0, entry.at, entry.id


def _tally_of(mention: Mention, zone: tzinfo) -> GroupTally:
    entry, stance = mention.entry, stance_of(mention)
    count = ToneCount(1, int(stance == "neg"), int(mention.promotional))
    tones: dict[str, int] = {stance: 1} if stance else {}
    tally = GroupTally({mention.standing: 1}, tones, {day_of(entry.at, zone): count}, {entry.source: count})
    if angle := angle_of(mention):
        kept = replace(in_brief(entry), snippet="", signature=b"", entities=(), runs=(), labels={})
        tally.angles[angle] = AngleTally(count, [] if mention.promotional else [kept], kept if count.neg else None)
    if entry.rank and entry.channel != "own" and mention.standing != "spam":
        ranked = Ranked(entry.source, entry.at, entry.rank, entry.headline, entry.url, mention.promotional)
        tally.ranked[entry.id] = ranked
    return tally


def _add_counts(into: dict[K, ToneCount], more: Mapping[K, ToneCount]) -> None:
    for key, count in more.items():
        into.setdefault(key, ToneCount()).add(count)


def _size(pair: tuple[str, AngleTally]) -> tuple[int, str]:
    """Negative items count twice, since the worst items are chosen from what is kept."""
    return pair[1].count.items + pair[1].count.neg, pair[0]

"""The items that the model is given for one piece of writing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from buzz.briefing.quotes import headline_of, varied
from buzz.briefing.tallies import Tally
from buzz.briefing.writing.drafts import About, Draft
from buzz.config.writer import WriterSettings
from buzz.models.entry import Entry
from buzz.models.times import HOUR
from buzz.stories.headlines import best_first
from buzz.text.personal_data import mask
from buzz.text.plain import one_line

MAX_ITEMS = 12
MAX_COMPLAINTS = 20
_WIDEST, _LATEST = 6, 3  # angles; those of a single source get the rest of the room
_WIDE_SOURCES = 3  # in a smaller story, every angle is one that few have taken
_NEW_SECONDS = 6 * HOUR
_SNIPPET = 160


@dataclass(frozen=True)
class Quote:
    entry: Entry
    new: bool = False  # among the story's latest, and later than its start
    rare: bool = False  # its angle has one source, where the story has many

    @property
    def headline(self) -> str:
        return self._masked(headline_of(self.entry))

    @property
    def text(self) -> str:
        return " — ".join(filter(None, (self.headline, one_line(self._masked(self.entry.snippet), _SNIPPET))))

    def _masked(self, text: str) -> str:
        """Analysis masks own items too, but formats 1 and 2 stored them as they came."""
        return mask(text) if self.entry.own_source else text


@dataclass(frozen=True)
class Material:
    about: About
    key: str  # empty for headlines, each of which goes by its item's id
    language: str
    quotes: Sequence[Quote]

    def adds_to(self, draft: Draft) -> bool:
        """Whether an item has come since. Older ones that only move up, as others age out, are no change."""
        unread = (quote.entry for quote in self.quotes if quote.entry.id not in draft.read)
        return any(entry.at > draft.newest or entry.generation > draft.generation for entry in unread)


def may_send(entry: Entry, settings: WriterSettings) -> bool:
    return settings.own or entry.channel != "own"


def story_quotes(story: Tally, settings: WriterSettings) -> list[Quote]:
    """Oldest first: the best item of its widest, latest and rarest angles. Empty if a headline says it all."""
    angles = [
        (angle, best_first(entries))
        for angle in story.angles
        if (entries := [entry for entry in angle.read if may_send(entry, settings) and not entry.repost_of])
    ]
    wide = settings.angles and len(story.sources) >= _WIDE_SOURCES and len(angles) > 1
    rare = {ranked[0].id: ranked[0] for angle, ranked in angles[1:] if wide and len(angle.sources) == 1}
    leads = [ranked[0] for _, ranked in angles]
    latest = sorted(leads, key=lambda entry: entry.order)[-_LATEST:]
    others = (entry for _, ranked in angles[:_WIDEST] for entry in varied(ranked, _WIDEST)[1:])
    entries = _distinct([*leads[:_WIDEST], *latest, *rare.values(), *others], MAX_ITEMS)
    if len(entries) < 2 and not any(entry.snippet for entry in entries):
        return []
    new_from = max(entries[-1].at - _NEW_SECONDS, entries[0].at + HOUR)
    return [Quote(entry, new=entry.at >= new_from, rare=entry.id in rare) for entry in entries]


def complaint_quotes(complaints: Iterable[Entry], settings: WriterSettings) -> list[Quote]:
    """An even sample of those that say something."""
    worded = [entry for entry in complaints if may_send(entry, settings) and entry.terms]
    step = max(len(worded) / MAX_COMPLAINTS, 1)
    sample = (worded[int(number * step)] for number in range(min(len(worded), MAX_COMPLAINTS)))
    return [Quote(entry) for entry in _distinct(sample, MAX_COMPLAINTS)]


def _distinct(entries: Iterable[Entry], limit: int) -> list[Entry]:
    by_text: dict[tuple[str, str], Entry] = {}
    for entry in entries:
        by_text.setdefault((entry.headline, entry.snippet), entry)
    return sorted(list(by_text.values())[:limit], key=lambda entry: entry.order)

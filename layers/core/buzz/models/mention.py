"""An item that mentions a word or a watch group."""

from typing import Literal, NamedTuple

from buzz.models.entry import Entry, Tone

# Spam is a suspected flood or a blacklisted item. Each item has one standing, so the three add up to all items.
Standing = Literal["original", "copy", "spam"]


class Mention(NamedTuple):
    label: str
    entry: Entry
    standing: Standing
    has_tone: bool = True  # not if its analysis has expired and cannot be made again
    corrected: Tone | None = None  # by a reader

    @property
    def tone(self) -> Tone | None:
        return self.corrected or (self.entry.tone if self.has_tone else None)

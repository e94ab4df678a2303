"""What the index keeps of each item's analysis, since working sets expire."""

import sys
from collections.abc import Mapping

from msgspec import Struct

from buzz.adapters.aws.bucket import ReadableBucket
from buzz.adapters.stores.hour_files import entries_of
from buzz.models.entry import Entry, Tone
from buzz.models.times import from_iso
from buzz.stories.book import day_of_id


class Analysis(Struct, frozen=True, array_like=True, gc=False):
    """The default is that of an item which was never analysed, or whose analysis is lost."""

    angle: str = ""
    tone: Tone | None = None
    category: str | None = None
    categorised: bool = False  # so a missing category means "unsure"
    further_categories: tuple[str, ...] = ()

    @property
    def categories(self) -> tuple[str, ...]:
        return (self.category, *self.further_categories) if self.category else ()


Analyses = dict[str, Analysis]  # by message_id
UNKNOWN = Analysis()


def analyses_in_working_set(bucket: ReadableBucket, stamp: str, times: Mapping[str, int] | None = None) -> Analyses:
    """Of all its items, or of those whose ids `times` has."""
    entries = entries_of(bucket, from_iso(f"{stamp}:00:00Z"), times)
    return {entry.id: _analysis(entry) for entry in entries}


def _analysis(entry: Entry) -> Analysis:
    # Angle ids without a day were made before there were categories, or busy hours with entries that have none.
    categorised = bool(entry.category or not entry.angle or day_of_id(entry.angle))
    category = entry.category and sys.intern(entry.category)
    return Analysis(entry.angle, entry.tone, category, categorised, entry.further_categories)

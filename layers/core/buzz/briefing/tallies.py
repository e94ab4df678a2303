"""Angles' hours, joined into stories as the story book has them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from buzz.briefing.hours import FLOOD, AngleHour, add_up
from buzz.models.entry import Entry
from buzz.stories.book import StoryBook

MAX_READ = 400
_FLOOD_ID = re.compile(rf"{FLOOD}(.+?)(?:-\d+)?")  # in older reports a number follows


@dataclass(frozen=True)
class Tally:
    """A story or an angle over some hours. Its counts are exact, and its entries a sample on busy streams."""

    id: str
    parts: Sequence[AngleHour]

    @cached_property
    def items(self) -> int:
        return sum(part.items for part in self.parts)

    @cached_property
    def sources(self) -> Counter[str]:
        return add_up(part.sources for part in self.parts)

    @cached_property
    def outlets(self) -> Counter[str]:
        return add_up(part.outlets for part in self.parts)

    @cached_property
    def channels(self) -> Counter[str]:
        return add_up(part.channels for part in self.parts)

    @cached_property
    def first_at(self) -> dict[str, int]:
        """When each source first had it, the earliest first."""
        return earliest(pair for part in self.parts for pair in part.first_at.items())

    @cached_property
    def entries(self) -> list[Entry]:
        """Oldest first."""
        return sorted((entry for part in self.parts for entry in part.sample), key=lambda entry: entry.order)

    @cached_property
    def read(self) -> list[Entry]:
        """As many of its entries as are worth reading closely."""
        return self.entries[:: 1 + (len(self.entries) - 1) // MAX_READ]

    @cached_property
    def angles(self) -> list["Tally"]:
        """The widest first."""
        parts = defaultdict(list)
        for part in self.parts:
            parts[part.angle].append(part)
        angles = (Tally(angle, own) for angle, own in parts.items())
        return sorted(angles, key=lambda one: (-len(one.outlets), -one.items, one.entries[0].order))

    @property
    def best_rank(self) -> int | None:
        return min((entry.rank for entry in self.entries if entry.rank), default=None)


def by_story(parts: Iterable[AngleHour], book: StoryBook) -> dict[str, Tally]:
    found = defaultdict(list)
    for part in parts:
        found[present_id(part.angle, book)].append(part)
    return {story: Tally(story, own) for story, own in found.items()}


def present_id(name: str, book: StoryBook) -> str:
    """What a story or a flood is called now, from any id that it has had."""
    return FLOOD + book.story_of(angle_in(name)) if name.startswith(FLOOD) else book.story_of(name)


def angle_in(name: str) -> str:
    """A flood is named after the angle of its first item.

    >>> angle_in("flood-0a1b2c3d4e5f-2"), angle_in("flood-012345678901"), angle_in("0a1b2c3d4e5f")
    ('0a1b2c3d4e5f', '012345678901', '0a1b2c3d4e5f')
    """
    return found[1] if (found := _FLOOD_ID.fullmatch(name)) else name


def earliest(times: Iterable[tuple[str, int]]) -> dict[str, int]:
    """Each name's first time, the earliest first."""
    first: dict[str, int] = {}
    for name, at in sorted(times, key=lambda pair: pair[::-1]):
        first.setdefault(name, at)
    return first

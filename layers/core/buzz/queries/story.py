"""How did one story unfold, and to which story does an archived item belong?"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, date, timedelta
from typing import NamedTuple

from buzz.adapters.stores.archive import ITEMS, each_item, hour_key
from buzz.adapters.stores.hour_files import skim, stored_hours
from buzz.adapters.stores.story_book import read_book
from buzz.adapters.stores.story_records import read_timelines, recorded_days
from buzz.briefing.hours import AngleHour
from buzz.briefing.tallies import Tally, angle_in
from buzz.briefing.timelines import Timeline, angle_hours, joined, timeline_of
from buzz.models.audience import EVERYTHING
from buzz.models.errors import NotFound, WrongCall
from buzz.models.times import DAY, day_of, from_iso, hour_of
from buzz.queries.stored_data import StoredData
from buzz.stories.book import StoryBook, day_of_id
from buzz.text.plain import one_line

MAX_SEARCHED = 300_000  # entries of the working sets; the days before come from their records
QUIET_DAYS = 3  # no story goes on after so long without an item
_ID = re.compile(r"[0-9a-f]{12}|[0-9a-f]{14}")


class _Sought(NamedTuple):
    story: str
    angles: Collection[str]
    days: Collection[date]


def whole_story(data: StoredData, name: str) -> Timeline:
    """By its id or any alias. Raises `NotFound`, or `WrongCall` for what can be no id."""
    angle = angle_in(name.strip().lower())
    if not _ID.fullmatch(angle):
        raise WrongCall(
            f"“{one_line(name, 60)}” is no story id; digests, alerts and `buzz search WORD --stories` give ids"
        )
    book, recorded = read_book(data.bucket), recorded_days(data.bucket)
    kept = defaultdict(list)
    for hour in stored_hours(data.bucket):
        kept[day_of(hour, UTC)].append(hour)
    sought = _from_book(angle, book) or _from_records(data, angle, book, recorded) or _alone(angle, kept, recorded)
    story = joined(sought.story, sought.angles, _pieces(data, sought, book, kept, recorded))
    if story is None:
        raise NotFound(f"there is no story {angle}")
    if not (story.aliases or day_of_id(angle) or book.began(angle)) and (sought_again := _from_report(data, story)):
        story = (
            joined(sought_again.story, sought_again.angles, _pieces(data, sought_again, book, kept, recorded)) or story
        )
    if not _is_seen(data, story):
        raise NotFound(f"there is no story {angle}")
    return story


def stories_of_items(data: StoredData, book: StoryBook, day: date, angles: Mapping[str, str]) -> dict[str, str]:
    """The story of each item of one UTC day. `angles` has each `message_id`'s, or "" where that is not known.

    An item that was never counted has none. Nor has one without an angle that is in no busy day's sample.
    """
    stories = {key: book.story_of(angle) for key, angle in angles.items() if angle}
    if unlisted := [key for key, angle in angles.items() if book.began(angle) is None]:
        for line in read_timelines(data.bucket, day, unlisted[0] if len(unlisted) == 1 else ""):
            forgotten = book.began(line.story) is None
            for item in line.items:
                if item.message_id in angles:
                    listed = book.began(item.angle) is not None
                    stories[item.message_id] = line.story if forgotten and not listed else book.story_of(item.angle)
    return stories


def _is_seen(data: StoredData, story: Timeline) -> bool:
    """A story's record does not give channels, so the archive is asked for one item of each source."""
    if data.audience == EVERYTHING:
        return True
    asked = {item.source: item for item in story.items}.values()
    ids, hours = {item.message_id for item in asked}, {hour_of(from_iso(item.at)) for item in asked}
    items = (item for hour in hours for item in each_item(data.bucket, hour_key(ITEMS, hour)) if item.message_id in ids)
    # Where the archive has lost the item, only the configuration can show that its source is public.
    channels: dict[str, str] = {source.name: source.channel for source in data.config.sources}
    channels |= {item.source: item.channel for item in items}
    return all(data.audience.sees(channels.get(item.source, "own"), item.source) for item in asked)


def _from_book(angle: str, book: StoryBook) -> _Sought | None:
    story = book.story_of(angle)
    if known := book.stories.get(story):
        first = _first_day(known.began, known.angles)
        # The book is saved after the working sets, so it can be a tick behind them.
        return _Sought(story, set(known.angles), _days(first, day_of(known.fed + DAY, UTC)))
    return None


def _from_records(data: StoredData, angle: str, book: StoryBook, recorded: Sequence[date]) -> _Sought | None:
    """The last line that names the angle knows best, since a story goes on merging while it is fed."""
    hinted = day_of_id(angle)
    last: tuple[date, Timeline] | None = None
    for day in recorded:
        if hinted and day < hinted - timedelta(1):
            continue
        if (since := last[0] if last else hinted) and (day - since).days > QUIET_DAYS:
            break
        lines = (line for line in read_timelines(data.bucket, day, angle) if angle in line.names)
        last = next(((day, line) for line in lines), last)
    if last is None or book.began(last[1].story) is not None:  # then the book has parted it from that story since
        return None
    day, line = last
    return _Sought(line.story, line.names, _days(_first_day(from_iso(line.began), line.names), day + timedelta(1)))


def _first_day(began: int, angles: Iterable[str]) -> date:
    """A stray item can be older than its story."""
    return min([day_of(began, UTC), *filter(None, map(day_of_id, angles))])


def _from_report(data: StoredData, lone: Timeline) -> _Sought | None:
    """Before there was a book, only reports said which ids were one story."""
    first, last = from_iso(lone.began), from_iso(lone.items[-1].at)
    days = _days(day_of(first - QUIET_DAYS * DAY, UTC), day_of(last + QUIET_DAYS * DAY, UTC))
    for day in (None, *reversed(_days(day_of(first, data.config.zone), day_of(last, data.config.zone)))):
        for told in report.rows("stories") if (report := data.report(day)) else ():
            if told["merged"] and lone.story in (names := {told["story"], *told["merged"]}):
                return _Sought(told["story"], names, days)
    return None


def _alone(angle: str, kept: Collection[date], recorded: Collection[date]) -> _Sought:
    """A story of an item or two, or one from before there was a book."""
    if hinted := day_of_id(angle):
        return _Sought(angle, {angle}, _days(hinted - timedelta(1), hinted + timedelta(QUIET_DAYS)))
    return _Sought(angle, {angle}, {*set(kept).difference(recorded), *sorted(kept)[-QUIET_DAYS:]})


def _pieces(
    data: StoredData, sought: _Sought, book: StoryBook, kept: Mapping[date, Sequence[int]], recorded: Collection[date]
) -> Iterator[Timeline]:
    """The working sets are current and complete, so they come first. Those of the oldest day may be partly gone."""
    parts: list[AngleHour] = []
    searched, oldest = 0, min(kept, default=None)
    for day in sorted(sought.days, reverse=True):
        lines = []
        if day in recorded:
            lines = [line for line in read_timelines(data.bucket, day) if not line.names.isdisjoint(sought.angles)]
        live: list[AngleHour] = []
        if searched < MAX_SEARCHED or day not in recorded:
            for entries in (skim(data.bucket, hour) for hour in kept.get(day, ())):
                live += angle_hours([one.whole() for one in entries if one.place().angle in sought.angles], data.config)
                searched += len(entries)
        if live and (day != oldest or sum(part.items for part in live) >= _items_in(lines, sought.angles)):
            parts += live
        else:
            yield from lines
    if parts:
        yield timeline_of(Tally(sought.story, parts), book, data.config)


def _items_in(lines: Iterable[Timeline], angles: Collection[str]) -> int:
    return sum(angle.items for line in lines for angle in line.angles if angle.angle in angles)


def _days(first: date, last: date) -> list[date]:
    return [first + timedelta(number) for number in range((last - first).days + 1)]

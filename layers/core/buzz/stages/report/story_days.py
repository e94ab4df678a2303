"""Writes each UTC day's stories down for good, before the working sets and the story book forget them."""

import logging
from collections.abc import Iterator, Mapping
from datetime import UTC, date

from msgspec import Struct

from buzz.adapters.services import Services
from buzz.adapters.stores.story_records import read_timelines, recorded_days, write_timelines
from buzz.briefing.recorded_stories import book_of
from buzz.briefing.tallies import by_story
from buzz.briefing.timelines import timeline_of
from buzz.models.errors import BuzzError
from buzz.models.feedback import Feedback
from buzz.models.times import DAY, HOUR, day_of, day_span
from buzz.queries.reporter import Reporters
from buzz.stories.book import StoryBook

TODAYS_RECORD_SECONDS = 6 * HOUR  # readers have the working sets in between
# An angle can change its story for a day. Any later, and the day's hours would have to be summarised anew.
SETTLED_AFTER = 23 * HOUR

log = logging.getLogger("buzz")


class DayRecorded(Struct, array_like=True):
    generation: int
    at: int
    corrections: str = ""


def stale_records(
    services: Services, done: Mapping[date, DayRecorded], touched: Mapping[int, int], feedback: Feedback, force: bool
) -> Iterator[date]:
    """Newest first, since an upgrade brings weeks of them."""
    now = services.now()
    changed: dict[date, int] = {}
    for hour, generation in touched.items():
        day = day_of(hour, UTC)
        changed[day] = max(generation, changed.get(day, 0))
    for day in sorted(changed, reverse=True):
        (start, end), last = day_span(day, UTC), done.get(day)
        if start < now - services.config().settings.storage.retention_days * DAY:
            # Part of it may have expired, and its record would lose that part.
            due = last is None and day not in recorded_days(services.bucket)
        elif last is None or last.corrections != feedback.stamp(end) or (force and last.at < end + SETTLED_AFTER):
            due = True
        elif now < end:
            due = changed[day] > last.generation and now >= last.at + TODAYS_RECORD_SECONDS
        else:
            due = changed[day] > last.generation or last.at < end + SETTLED_AFTER <= now
        if due:
            yield day


def record_day(services: Services, reporters: Reporters, day: date) -> None:
    start, end = day_span(day, UTC)
    book = reporters.history.stories()
    if services.now() > end + SETTLED_AFTER + HOUR:
        book = _with_forgotten(book, services, day)
    stories = by_story(reporters.angle_hours(range(start, end, HOUR)), book).values()
    largest_first = sorted(stories, key=lambda story: (-story.items, story.id))
    write_timelines(services.bucket, day, (timeline_of(story, book, services.config()) for story in largest_first))


def _with_forgotten(book: StoryBook, services: Services, day: date) -> StoryBook:
    """A late item must not take apart the day's stories that the book no longer holds."""
    try:
        return book_of(read_timelines(services.bucket, day), book)
    except BuzzError as error:
        log.warning("a story record is written anew", extra={"reason": str(error)})
        return book

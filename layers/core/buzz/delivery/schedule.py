"""Which digest is due, and what time it covers."""

from dataclasses import replace

from buzz.briefing.scope import Scope
from buzz.config.config import Config
from buzz.config.interests import Interests
from buzz.delivery.channel_queue import Coverage
from buzz.delivery.readers import Reader
from buzz.models.times import DAY, HOUR, day_of
from buzz.stories.book import StoryBook

LONGEST_SPAN = 7 * DAY
LATE_ITEM_SECONDS = 6 * HOUR
# A run by hand, this long after the last one, is today's visit: it brings a digest that is nearly due.
LONG_ABSENCE = 12 * HOUR
NEARLY_DUE = 4 * HOUR


def due_time(reader: Reader, made_for: int, now: int, last_run: int | None = None) -> int | None:
    """The scheduled time whose digest is owed. Times that were missed all come down to the latest."""
    upcoming = reader.next_digest_time(now)
    if upcoming and last_run is not None and now - last_run >= LONG_ABSENCE and upcoming - now <= NEARLY_DUE:
        return upcoming if upcoming > made_for else None
    latest = reader.last_digest_time(now)
    if latest is None or latest <= made_for:
        return None
    # A new subscriber is not owed yesterday's.
    return latest if made_for or day_of(latest, reader.zone) == day_of(now, reader.zone) else None


def first_coverage(now: int) -> Coverage:
    """As if a new subscriber's last digest had been a day ago."""
    return Coverage(until=now - DAY, changes_until=now - DAY)


def covered(delivered: Coverage, now: int) -> Coverage:
    return delivered if delivered.until else first_coverage(now)


def news_scope(reader: Reader, since: Coverage, generation: int, book: StoryBook, config: Config) -> Scope:
    """What their next digest is about, when the fold has come to `generation`."""
    wishes = reader.subscriber
    interests = config.settings.report.interests(reader.interests(book))
    scope = Scope(tags=wishes.tags, watch=wishes.watch, muted=reader.mutes(book), interests=interests)
    if wishes.digest != "incremental":
        return scope
    after = since.generation if since.generation <= generation else 0  # a rebuild starts the generations again
    return replace(scope, generations=(after, generation))


def own_scope(news: Scope, reader: Reader) -> Scope:
    """Their own sources are chosen by name, so the tags and categories of their news do not apply."""
    return replace(news, tags=(), interests=Interests(routine=True), audience=reader.audience)


def news_start(reader: Reader, since: Coverage, now: int, config: Config) -> int:
    match reader.subscriber.digest:
        case "current":
            return now - config.settings.delivery.current_hours * HOUR
        case "incremental":
            # An item can be published before a digest and arrive after it.
            start = since.until - (LATE_ITEM_SECONDS if since.generation else 0)
        case "daily":
            start = min(since.until, now - DAY)
    return max(start, now - LONGEST_SPAN)

"""Matches gathered by the stories that they belong to."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Annotated

from msgspec import Meta, Struct, structs

from buzz.briefing.records import Link, Stage, Time
from buzz.models.alert import Verdict
from buzz.models.times import DAY, from_iso
from buzz.queries.paging import page_of, skipped_by
from buzz.queries.search.items import FoundItem, Results, found_items
from buzz.queries.search.matches import warnings_of
from buzz.queries.search.request import SearchRequest
from buzz.queries.search.totals import Count
from buzz.queries.stored_data import StoredData
from buzz.queries.story import accounts_of

_QUIET_SECONDS = 3 * DAY  # a listed story is not followed back across a longer gap


class FoundStory(Struct, kw_only=True):
    """A story as its own page tells it. An item whose story is not known stands alone, with a null `story`."""

    story: str | None
    headline: str
    message_id: str
    url: Link
    category: str | None
    items: Annotated[int, Meta(description="Those that match, which `first_at` and `last_at` date.")] = 0
    sources: list[str] = []
    first_at: Time
    last_at: Time
    began: Time | None = None
    origin_known: bool = False
    stage: Stage | None = None
    outlook: float | None = None
    advice: str = ""
    verdict: Verdict | None = None
    categories: list[str] = []


_FROM_ACCOUNT = [name for name in FoundStory.__struct_fields__ if name not in ("story", "items", "first_at", "last_at")]


class StoryPage(Results, kw_only=True):
    """By their newest matching item."""

    stories: list[FoundStory]


def story_page(
    data: StoredData,
    search: SearchRequest,
    limit: int,
    cursor: str | None = None,
    in_time: Callable[[], bool] = lambda: True,
) -> StoryPage:
    count = Count(data, search, in_time)
    stories = stories_of(found_items(data, search, count.matches), skipped_by(cursor) + limit + 1)
    page, following = page_of(stories, limit, cursor)
    stopped = count.walk.stopped_at
    late = [f"the time ran out at {stopped[0]}; give that as `until` for older stories"] if stopped else []
    return StoryPage(
        total=None if cursor else count.total(),
        stories=list(accounted(data, page)),
        next=following,
        warnings=warnings_of([count.walk]) + late,
        read_as=search.query.reading,
        sources=list(search.sources),
    )


def stories_of(items: Iterable[FoundItem], limit: int | None) -> list[FoundStory]:
    """Of items that come newest first. Once there are enough stories, it reads on only to count their items."""
    stories: dict[str, FoundStory] = {}
    last_taken = 0
    for item in items:
        key, at = item.story or item.message_id, from_iso(item.produced_at)
        if key not in stories and len(stories) != limit:
            stories[key] = _begun_by(item)
        if story := stories.get(key):
            story.items, story.first_at, last_taken = story.items + 1, item.produced_at, at
            story.sources += [] if item.source in story.sources else [item.source]
        elif at < last_taken - _QUIET_SECONDS:
            break
    return list(stories.values())


def accounted(data: StoredData, stories: Sequence[FoundStory]) -> Iterator[FoundStory]:
    for story, account in zip(stories, accounts_of(data, [story.story for story in stories]), strict=True):
        yield structs.replace(story, **{name: getattr(account, name) for name in _FROM_ACCOUNT}) if account else story


def _begun_by(item: FoundItem) -> FoundStory:
    return FoundStory(
        story=item.story,
        headline=item.title,
        message_id=item.message_id,
        url=item.url,
        category=item.category,
        first_at=item.produced_at,
        last_at=item.produced_at,
    )

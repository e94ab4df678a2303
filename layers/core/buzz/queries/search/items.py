"""Matches as items, a page at a time or all of them."""

import base64
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from itertools import groupby, islice
from typing import Annotated

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from buzz.adapters.aws.batches import chunks
from buzz.adapters.stores.story_book import read_book
from buzz.briefing.records import Link, Time
from buzz.models.entry import Tone
from buzz.models.errors import WrongCall
from buzz.queries.paging import Cursor
from buzz.queries.search.matches import Match, Matches, Place
from buzz.queries.search.request import SearchRequest
from buzz.queries.stored_data import StoredData
from buzz.queries.story import stories_of_items
from buzz.text.markup import strip_html
from buzz.text.personal_data import mask
from buzz.text.plain import one_line
from buzz.text.search import SearchQuery
from buzz.text.urls import web_link
from buzz.text.watch.folding import folded

TITLE_LENGTH = 200
SNIPPET_LENGTH = 200
_BEFORE_THE_MATCH = 60
_LOOKED_UP_TOGETHER = 5000


class FoundItem(Struct, kw_only=True):
    """An archived item that matches."""

    message_id: str
    produced_at: Time
    source: str
    channel: str
    title: Annotated[str, Meta(description="The title, or the start of the text where there is none.")]
    snippet: Annotated[str, Meta(description="The body or a comment, around the first word that matches.")]
    url: Link
    author: str | None
    story: str | None
    category: str | None
    tone: Tone | None
    rating: float | None
    content: Annotated[str | UnsetType, Meta(description="The whole body. Only on the command line.")] = UNSET


class ItemPage(Struct, kw_only=True):
    """Newest first. A page may be short, or empty, and still have a `next`: the time for one call ran out."""

    items: list[FoundItem]
    next: Cursor
    warnings: list[str]


def item_page(
    data: StoredData,
    search: SearchRequest,
    limit: int,
    cursor: str | None = None,
    in_time: Callable[[], bool] = lambda: True,
) -> ItemPage:
    matches = Matches(data, search, _read_cursor(cursor) if cursor else None, in_time)
    found = list(found_items(data, search, islice(matches, limit + 1)))
    last = (found[limit - 1].produced_at, found[limit - 1].message_id) if len(found) > limit else matches.stopped_at
    return ItemPage(items=found[:limit], next=_cursor(last) if last else None, warnings=matches.warnings)


def found_items(
    data: StoredData, search: SearchRequest, matches: Iterable[Match], *, with_content: bool = False
) -> Iterator[FoundItem]:
    for (item, analysis), story in _with_stories(data, matches):
        texts = map(strip_html, item.texts)
        whole_title, content, *comments = map(mask, texts) if data.masks and item.channel == "own" else texts
        title, snippet = one_line(whole_title or content, TITLE_LENGTH), _snippet([content, *comments], search.query)
        yield FoundItem(
            message_id=item.message_id,
            produced_at=item.produced_at,
            source=item.source,
            channel=item.channel,
            title=title,
            snippet="" if snippet == title else snippet,
            url=web_link(item.url),
            author=item.author,
            story=story,
            category=analysis.category,
            tone=analysis.tone,
            rating=item.rating,
            content=content if with_content else UNSET,
        )


def _with_stories(data: StoredData, matches: Iterable[Match]) -> Iterator[tuple[Match, str | None]]:
    """A day's story records are read once for many matches."""
    book = read_book(data.bucket)
    for day, of_day in groupby(matches, lambda match: date.fromisoformat(match.item.produced_at[:10])):
        for batch in chunks(of_day, _LOOKED_UP_TOGETHER):
            stories = stories_of_items(data, book, day, {item.message_id: analysis.angle for item, analysis in batch})
            yield from ((match, stories.get(match.item.message_id)) for match in batch)


def _snippet(texts: list[str], query: SearchQuery) -> str:
    for text in texts:
        if (place := query.first_place(searched := folded(text))) is not None:
            # Folding changes a length here and there, so the place is near the word rather than on it.
            start = min(place * len(text) // len(searched) - _BEFORE_THE_MATCH, len(text) - SNIPPET_LENGTH + 1)
            if start <= 1:
                return one_line(text, SNIPPET_LENGTH)
            start = text.find(" ", start, start + 15) + 1 or start
            return one_line(f"…{text[start : start + 2 * SNIPPET_LENGTH]}", SNIPPET_LENGTH)
    return one_line(texts[0], SNIPPET_LENGTH)


def _cursor(place: Place) -> str:
    return base64.urlsafe_b64encode(msgspec.json.encode(place)).decode().rstrip("=")


def _read_cursor(cursor: str) -> Place:
    try:
        return msgspec.json.decode(base64.urlsafe_b64decode(cursor + "=="), type=tuple[Time, str])
    except (ValueError, msgspec.DecodeError) as error:
        raise WrongCall("cursor must be the `next` of the page before") from error

"""Search."""

from typing import Annotated

from aws_lambda_powertools.event_handler.api_gateway import Router
from aws_lambda_powertools.event_handler.openapi.params import Query

from buzz.api.calls import (
    SEARCH_SECONDS,
    Cursor,
    Labels,
    Limit,
    Names,
    Reply,
    Since,
    Until,
    call_of,
    gives,
    json_reply,
    rejoined,
)
from buzz.queries.paging import within
from buzz.queries.search.items import ItemPage, item_page
from buzz.queries.search.request import QUERY_HELP, SearchRequest
from buzz.queries.search.stories import StoryPage, story_page

router = Router()

Words = Annotated[str, Query(description=QUERY_HELP)]


@router.get("/api/search", summary="Archived items that match, exact ones first", responses=gives(ItemPage))
def search_items(
    q: Words = "",
    since: Since = None,
    until: Until = None,
    source: Names = None,
    category: Names = None,
    tone: Names = None,
    channel: Names = None,
    watch: Names = None,
    label: Labels = None,
    limit: Limit = 20,
    cursor: Cursor = None,
) -> Reply:
    data = call_of(router).data
    search = SearchRequest.read(
        data, q, since, until, source or (), category or (), tone or (), channel or (), watch or (), rejoined(label)
    )
    return json_reply(item_page(data, search, limit, cursor, within(SEARCH_SECONDS)))


@router.get("/api/search/stories", summary="The stories of the items that match", responses=gives(StoryPage))
def search_stories(
    q: Words = "",
    since: Since = None,
    until: Until = None,
    source: Names = None,
    category: Names = None,
    tone: Names = None,
    channel: Names = None,
    watch: Names = None,
    label: Labels = None,
    limit: Limit = 20,
    cursor: Cursor = None,
) -> Reply:
    data = call_of(router).data
    search = SearchRequest.read(
        data, q, since, until, source or (), category or (), tone or (), channel or (), watch or (), rejoined(label)
    )
    return json_reply(story_page(data, search, limit, cursor, within(SEARCH_SECONDS)))

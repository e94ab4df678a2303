"""The search page."""

from contextlib import suppress

from aws_lambda_powertools.event_handler.api_gateway import Router

from buzz.api.calls import SEARCH_SECONDS, Reply
from buzz.api.pages.visit import Visit, page
from buzz.models.errors import NotFound, WrongCall
from buzz.queries.paging import within
from buzz.queries.search.items import ItemPage, item_page
from buzz.queries.search.request import SearchRequest
from buzz.queries.search.stories import StoryPage, story_page

RESULTS = 25

router = Router()


@page(router, "/search", "search")
def search_page(visit: Visit) -> Reply:
    """A search that cannot be read keeps its form, so that it can be corrected."""
    found, reason, sources, year = None, "", [], ""
    try:
        found = _found(visit) if visit.asked.keys() & {"q", "source", "category", "tone"} else None
    except WrongCall as error:
        reason = str(error)
    with suppress(NotFound):  # an archive can be searched before its first report
        latest = visit.data.latest
        sources, year = (
            [row["name"] for row in latest.rows("sources") if row["items"]],
            latest.document["window"]["end"][:4],
        )
    categories = [(name, visit.words.category(name)) for name in visit.data.config.categories]
    return visit.show(
        "search", 400 if reason else 200, found=found, reason=reason, sources=sources, categories=categories, year=year
    )


def _found(visit: Visit) -> ItemPage | StoryPage:
    asked = visit.asked
    sources, categories, tones = ([asked[name]] if name in asked else [] for name in ("source", "category", "tone"))
    search = SearchRequest.read(
        visit.data, asked.get("q", ""), asked.get("since"), asked.get("until"), sources, categories, tones
    )
    find = story_page if asked.get("view") == "stories" else item_page
    return find(visit.data, search, RESULTS, asked.get("cursor"), within(SEARCH_SECONDS))

"""Upcoming events, and the demand that they bring."""

from datetime import date
from typing import Annotated
from urllib.parse import unquote

from aws_lambda_powertools.event_handler.api_gateway import Router
from aws_lambda_powertools.event_handler.openapi.params import Query
from msgspec import Struct

from buzz.api.calls import Cursor, Limit, Names, Reply, call_of, gives, json_reply
from buzz.models.errors import WrongCall
from buzz.models.event import CATEGORIES, Event
from buzz.queries import paging
from buzz.queries.events import DemandDay, EventFilter, Radar

router = Router()

Day = Annotated[str | None, Query(max_length=120, description="A date, or a length such as 30d.")]


class EventPage(Struct):
    events: list[Event]
    next: paging.Cursor


class DemandPage(Struct):
    days: list[DemandDay]
    next: paging.Cursor
    no_data: dict[str, date]  # by city, the day from which a missing row does not mean that nothing is listed


@router.get("/api/events", summary="Upcoming events", responses=gives(EventPage))
def events(
    city: Names = None,
    airport: Names = None,
    category: Names = None,
    since: Day = None,
    until: Day = None,
    min_impact: Annotated[int, Query(ge=0, le=100)] = 0,
    limit: Limit = 50,
    cursor: Cursor = None,
) -> Reply:
    radar = Radar(call_of(router).data)
    listed = radar.listed(_select(radar, city, airport, category, since, until), min_impact)
    return json_reply(EventPage(*paging.page_of(listed, limit, cursor)))


@router.get("/api/events/<event_id>", summary="An event, by its own id or a listing's", responses=gives(EventPage))
def event(event_id: str) -> Reply:
    return json_reply(EventPage(Radar(call_of(router).data).with_id(unquote(event_id)), None))


@router.get(
    "/api/demand", summary="Demand and disruption by day, in cities or at airports", responses=gives(DemandPage)
)
def demand(
    city: Names = None,
    airport: Names = None,
    category: Names = None,
    since: Day = None,
    until: Day = None,
    limit: Limit = 50,
    cursor: Cursor = None,
) -> Reply:
    radar = Radar(call_of(router).data)
    selection = _select(radar, city, airport, category, since, until)
    return json_reply(DemandPage(*paging.page_of(radar.calendar(selection), limit, cursor), radar.no_data(selection)))


def _select(radar: Radar, cities: Names, airports: Names, categories: Names, first: Day, last: Day) -> EventFilter:
    chosen = [name.lower() for name in categories or ()]
    if unknown := [name for name in chosen if name not in CATEGORIES]:
        raise WrongCall(f"{unknown[0][:40]!r} is not a category of event; there are {', '.join(CATEGORIES)}")
    return radar.select(cities or (), airports or (), chosen, first, last)

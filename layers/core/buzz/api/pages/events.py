"""The events ahead, and those of one city or day."""

from datetime import date
from functools import partial

from aws_lambda_powertools.event_handler.api_gateway import Router

from buzz.adapters.stores.event_store import read_demand, read_events
from buzz.api.calls import Reply
from buzz.api.pages.visit import Visit, page
from buzz.events.places.lookup import city_key
from buzz.models.errors import NotFound, Reason, WrongCall
from buzz.queries.events import EventFilter
from buzz.render.dashboard.events import NO_CITY, Outlook, PlaceView
from buzz.render.dashboard.sheets import demand_sheet, event_lists, event_sheet

router = Router()


@page(router, "/events", "events")
def events_page(visit: Visit) -> Reply:
    say, asked = visit.say, visit.asked
    if (outlook := _outlook(visit)) is None:
        hint = say("Set `events: {{enabled: true}}` in buzz.yaml, or use `buzz events add FILE`.")
        return visit.show("problem", section="events", heading=say("No events are listed yet"), reason=hint, detail="")
    heat_map = outlook.heat_map(_day(visit, "since"))
    table = asked.get("view") == "table"
    lists = event_lists(outlook, heat_map, visit.words)
    return visit.show("events", lists=lists, outlook=outlook, maps=[heat_map], cities=outlook.cities, table=table)


@page(router, "/events/place", "events")
def place_page(visit: Visit) -> Reply:
    if "city" not in visit.asked:
        raise WrongCall(Reason("give a city"))
    outlook, key = _outlook(visit), city_key(visit.asked["city"])
    city = next((city for city in (NO_CITY, *(outlook.cities if outlook else ())) if city_key(city) == key), None)
    if outlook is None or city is None:
        raise NotFound(Reason("no event is listed for that city"))
    day = _day(visit, "date")
    days = [row for row in outlook.days_in(city) if day is None or row["date"] == str(day)]
    # A day's travellers also come for the events of the next day, and leave those of the last.
    causes, selection = (
        {name for row in days for name in row["event_ids"]},
        EventFilter(frozenset([key]), first=day, last=day),
    )
    events = [event for event in outlook.events if event.event_id in causes or selection.holds(event)]
    events = outlook.events_in[NO_CITY] if city == NO_CITY else events
    events.sort(key=lambda event: (-event.impact if day else 0, event.start or "~"))
    place = PlaceView(
        city, str(day) if day else None, days, events, len(events), not day or outlook.covers(city, str(day))
    )
    lists = {"events": partial(event_sheet, events, visit.words), "demand": partial(demand_sheet, days, visit.words)}
    return visit.show("place", lists=lists, place=place, paging=visit.listing(events))


def _day(visit: Visit, name: str) -> date | None:
    try:
        return date.fromisoformat(visit.asked[name]) if name in visit.asked else None
    except ValueError as error:
        raise WrongCall(Reason("{name} must be a date such as 2026-03-10", name=name)) from error


def _outlook(visit: Visit) -> Outlook | None:
    events = read_events(visit.data.bucket)
    demand = events and read_demand(visit.data.bucket)
    return Outlook(events, demand) if events and demand and events["events"] else None

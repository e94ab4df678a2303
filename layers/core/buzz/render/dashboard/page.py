"""`dashboard.html`: the views of the latest report in one file, each behind a fragment."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any
from zoneinfo import ZoneInfo

from buzz.briefing.records import Report
from buzz.render.dashboard.briefing import BriefingView, source_rows
from buzz.render.dashboard.events import MAX_CITIES, NO_CITY, Outlook, PlaceView
from buzz.render.dashboard.links import FileLinks, anchor
from buzz.render.dashboard.story import reported_story_view
from buzz.render.dashboard.templating import TABS, Pages, View
from buzz.render.sentences import Sentences

EVENTS_PER_PLACE = 20
MAPS = 2


def dashboard_page(
    report: Report, language: str, events: Mapping[str, Any] | None = None, demand: Mapping[str, Any] | None = None
) -> str:
    """`events` and `demand` are the radar's files. Without them the page has no events view."""
    words = Sentences(report, language, ZoneInfo(report.window.timezone))
    pages, briefing = Pages(words, FileLinks()), BriefingView(words)
    views = [replace(pages.view("briefing", briefing=briefing, choices=None, own=None), id="briefing")]
    for story in words.report.stories:
        shown = reported_story_view(story, briefing)
        view = pages.view("story", story=shown, reported=story, told=words, machine=words.machine, listing=None)
        views.append(replace(view, id=anchor(story=story.story), aliases=[anchor(story=one) for one in story.merged]))
    views.append(replace(pages.view("sources", told=words, rows=source_rows(report)), id="sources"))
    if events and demand and events["events"]:
        views += _event_views(pages, Outlook(events, demand))
    return pages.document(views, [tab for tab in TABS if any(view.tab == tab for view in views)])


def _event_views(pages: Pages, outlook: Outlook) -> Iterator[View]:
    maps = [outlook.heat_map()]
    while maps[-1].later and len(maps) < MAPS:
        maps.append(outlook.heat_map(maps[-1].later))
    cities = list(dict.fromkeys([*outlook.cities[:MAX_CITIES], *(city for one in maps for city in one.rows)]))
    for name, table in (("events", False), ("events-table", True)):
        yield replace(pages.view("events", outlook=outlook, maps=maps, cities=cities, table=table), id=name)
    mapped, busiest = {str(day) for one in maps for day in one.dates}, outlook.busiest(cities)
    for city in (*cities, NO_CITY):
        events = outlook.events_in[city]
        largest = sorted(events, key=lambda event: (-event.impact, event.event_id))[:EVENTS_PER_PLACE]
        days = [day for day in outlook.days_in(city) if day["date"] in mapped or day in busiest]
        place = PlaceView(city, None, days, sorted(largest, key=lambda event: event.start or "~"), len(events))
        yield replace(pages.view("place", place=place, paging=None), id=anchor(city=city))

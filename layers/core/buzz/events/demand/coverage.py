"""Which sources speak for each city and category, so that no data is never taken for a quiet day."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date, timedelta
from typing import Any

from buzz.config.config import Config
from buzz.events.catalogue import UPLOAD, Poll
from buzz.events.places.gazetteer import Place
from buzz.events.places.lookup import city_key
from buzz.models.event import CROWDS, Event
from buzz.models.listing import FROM_NEWS

COVERED = ("meeting", "exhibition", "sports", "concert", "weather", "traffic", "holiday")
# These list every warning in their country, so their silence about a city is news too.
_NATIONWIDE = {"nmc": "CN", "weathercn": "CN", "nws": "US"}


def coverage(
    events: Sequence[Event],
    cities: Mapping[str, Place],
    polls: Mapping[str, Poll],
    working: Collection[str],
    config: Config,
    today: str,
) -> dict[str, list[dict[str, Any]]]:
    """`working` names the sources whose polls succeed. An area is a city or, for all of its cities, a country."""
    sources: dict[tuple[str | None, str], set[str]] = defaultdict(set)
    reach: dict[tuple[str | None, str], list[str]] = defaultdict(list)
    for event in events:
        if not (listed_by := [name for name in event.sources if not name.startswith(FROM_NEWS)]):
            continue  # the news tells of few events, so its silence says nothing
        area = event.city or (event.country if event.category == "holiday" else None)
        sources[area, event.category].update(listed_by)
        if event.days:
            reach[area, event.category].append(event.days[1])
    for name, poll in polls.items():
        options = source.options if (source := config.source(name)) else {}
        if poll.kind in _NATIONWIDE:
            sources[_NATIONWIDE[poll.kind], "weather"].add(name)
        elif options.get("city") and options.get("category"):
            sources[city_key(str(options["city"])), str(options["category"]).lower()].add(name)
    live = {*working, *(name for name, poll in polls.items() if poll.kind == UPLOAD)}

    def cover(category: str, *areas: str | None) -> dict[str, Any]:
        speaking = {name for area in areas if area for name in sources.get((area, category), ())}
        ends = [end for area in areas if area for end in reach.get((area, category), ())]
        return {
            "category": category,
            "state": "covered" if speaking & live else "stale" if speaking else "none",
            "sources": len(speaking),
            "events": sum(end >= today for end in ends),
            "until": max(ends, default=None),
        }

    countries = sorted((area, category) for area, category in sources if area and len(area) == 2 and area.isupper())
    return {
        "coverage": [
            {"city": city, **cover(category, city, place.country)}
            for city, place in sorted(cities.items())
            for category in COVERED
        ],
        "nationwide": [{"country": country, **cover(category, country)} for country, category in countries],
    }


def no_data_from(covers: Iterable[Mapping[str, Any]], first: date) -> date:
    """The first day, from `first` on, that no working source of crowds reaches. `covers` are one city's rows.

    A holiday calendar or a weather feed says nothing of whether a city has events.
    """
    ends = (row["until"] for row in covers if row["category"] in CROWDS and row["state"] == "covered" and row["until"])
    return max([first, *(date.fromisoformat(end) + timedelta(1) for end in ends)])

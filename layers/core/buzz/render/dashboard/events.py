"""What the events pages show of the radar's files: the busiest days, a heat map of some weeks, and one place."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

import msgspec

from buzz.models.event import CROWDS, Event

MAX_CITIES = 25
BUSIEST_DAYS = 10
MAP_DAYS = 35
NO_CITY = "-"  # in an address, for nationwide events and those of an unknown place
SHADES = (1, 40, 55, 70, 85)  # the impact at which each shade of the heat map begins

Day = Mapping[str, Any]  # a row of the demand calendar; those of earlier releases have fewer figures


@dataclass(frozen=True)
class Cell:
    date: date
    figures: Day | None
    covered: bool  # a source of crowds lists the city this far ahead

    @property
    def style(self) -> str:
        if not (day := self.figures):
            return "quiet" if self.covered else "no-data"
        shade = max(sum(day["impact"] >= least for least in SHADES), 1)
        kind = "disruption" if day["disruption"] > day["demand"] else "demand"
        both = " both" if kind == "demand" and day["disruption"] else ""
        return f"{kind} s{shade}{both}{' surge' if day['surge'] else ''}"


@dataclass(frozen=True)
class HeatMap:
    dates: list[date]
    rows: dict[str, list[Cell]]
    days: list[Day]  # of every city, by date
    cities_left_out: int
    earlier: date | None  # where the maps before and after it begin
    later: date | None


@dataclass(frozen=True)
class PlaceView:
    city: str
    date: str | None
    days: Sequence[Day]
    events: Sequence[Event]
    total: int  # more than `events` where only the largest are shown
    covered: bool = True


class Outlook:
    """`events` and `demand` are the radar's files."""

    def __init__(self, events: Mapping[str, Any], demand: Mapping[str, Any]) -> None:
        self.events = msgspec.convert(events["events"], list[Event])
        self.today = date.fromisoformat(demand["start"])
        self._days: list[Day] = sorted(
            (day for day in demand["cities"] if day["impact"] or day.get("unknown")), key=lambda day: day["date"]
        )
        self.events_in: dict[str, list[Event]] = defaultdict(list)
        for event in self.events:
            self.events_in[event.city or NO_CITY].append(event)
        self._covers: dict[str, dict[str, Mapping[str, Any]]] = defaultdict(dict)
        for cover in demand["coverage"]:
            self._covers[cover["city"]][cover["category"]] = cover
        self.categories = list(dict.fromkeys(cover["category"] for cover in demand["coverage"]))
        self.cities = _busiest_first(self._days, {*self.events_in, *self._covers} - {NO_CITY})
        self._own = {event.event_id for event in self.events if event.city}

    def coverage(self) -> dict[str, Mapping[str, Mapping[str, Any]]]:
        """By city and category."""
        return {city: self._covers[city] for city in self.cities[:MAX_CITIES]}

    def busiest(self, cities: Sequence[str]) -> list[Day]:
        """Each cause once, on its busiest day: else one holiday or a long fair would fill the list."""
        among, causes = set(cities), dict[tuple[str, str], Day]()
        for day in sorted(self._days, key=lambda day: (-day["demand"], -day["arrivals"] - day["departures"])):
            if day["demand"] and day["city"] in among:
                cause = (day["city"], day["event_ids"][0]) if self._is_local(day) else ("", day["reason"])
                causes.setdefault(cause, day)
        return list(causes.values())[:BUSIEST_DAYS]

    def heat_map(self, first: date | None = None) -> HeatMap:
        """It ends with the last day that has something, and the next one begins with a city's next own event."""
        local = sorted({date.fromisoformat(day["date"]) for day in self._days if self._is_local(day)})
        starts = [self.today if not local or (local[0] - self.today).days < MAP_DAYS else local[0]]
        for one in local:
            starts += [one] if (one - starts[-1]).days >= MAP_DAYS else []
        first = max(first or starts[0], self.today)
        days = [day for day in self._days if 0 <= (date.fromisoformat(day["date"]) - first).days < MAP_DAYS]
        length = (date.fromisoformat(days[-1]["date"]) - first).days + 1 if days else 0
        dates = [first + timedelta(n) for n in range(length)]
        cities = _busiest_first(days, self.cities) if days else []
        figures = {(day["city"], day["date"]): day for day in days}
        return HeatMap(
            dates=dates,
            rows={
                city: [Cell(one, figures.get((city, str(one))), self.covers(city, str(one))) for one in dates]
                for city in cities[:MAX_CITIES]
            },
            days=days,
            cities_left_out=max(len(cities) - MAX_CITIES, 0),
            earlier=max((start for start in starts if start < first), default=None),
            later=next((one for one in local if (one - first).days >= MAP_DAYS), None),
        )

    def days_in(self, city: str) -> list[Day]:
        return [day for day in self._days if day["city"] == city]

    def covers(self, city: str, day: str) -> bool:
        """A holiday calendar or a weather feed says nothing of whether a city has events."""
        listed = (cover for category, cover in self._covers.get(city, {}).items() if category in CROWDS)
        return any(cover["state"] == "covered" and day <= (cover["until"] or "") for cover in listed)

    def _is_local(self, day: Day) -> bool:
        return bool(day["event_ids"]) and day["event_ids"][0] in self._own


def _busiest_first(days: Iterable[Day], cities: Iterable[str]) -> list[str]:
    impact: Counter[str] = Counter()
    for day in days:
        impact[day["city"]] += day["impact"] or 1
    return sorted(cities, key=lambda city: (-impact[city], city))

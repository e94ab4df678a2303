"""What the events pages show of the radar's files: the busiest days, a heat map of some weeks, and one place."""

from calendar import monthrange
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Any

import msgspec

from buzz.events.demand.calendar import demand_score
from buzz.events.demand.coverage import no_data_from
from buzz.events.forecast.leading import forecast_in, led_demand
from buzz.events.places.lookup import city_key
from buzz.events.profiles.travellers import up_to_date
from buzz.models.event import Event
from buzz.models.forecast import KeptForecast

MAX_CITIES = 25
BUSIEST_DAYS = 10
MAP_DAYS = 35
NO_CITY = "-"  # in an address, for nationwide events and those of an unknown place
SHADES = (1, 40, 55, 70, 85)  # the impact at which each shade of the heat map begins

Day = Mapping[str, Any]  # a row of the demand calendar, with `covered`: whether a source lists that day's crowds
NoData = Mapping[str, date]  # each city whose data ends, and its first day without any
_NOTHING: Day = {
    **dict.fromkeys(("impact", "demand", "disruption", "arrivals", "departures", "unknown", "events"), 0),
    **{"surge": False, "reason": None, "holiday": None, "event_ids": (), "causes": ()},
}


@dataclass(frozen=True)
class Cell:
    date: date
    figures: Day | None
    covered: bool  # a source of crowds lists the city this far ahead

    @property
    def style(self) -> str:
        if (day := self.figures) and "forecast" in day and not day["impact"]:
            return "quiet"
        if not day or not (day["impact"] or day["unknown"]):
            return "quiet" if self.covered else "no-data"
        if not day["impact"]:
            return "unsized surge" if day["surge"] else "unsized"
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
    month: date | None = None  # its first day, if the map is of one month


@dataclass(frozen=True)
class PlaceView:
    city: str
    date: str | None
    days: Sequence[Day]
    events: Sequence[Event]
    total: int  # more than `events` where only the largest are shown
    no_data: NoData  # of this city, by the day shown


class Outlook:
    """`events` and `demand` are the radar's files, and `kept` the forecasts that the reader may see, by place."""

    def __init__(
        self, events: Mapping[str, Any], demand: Mapping[str, Any], kept: Mapping[str, KeptForecast] | None = None
    ) -> None:
        self.kept = kept or {}
        demand = led_demand(demand, self.kept.values())
        self.events = list(map(up_to_date, msgspec.convert(events["events"], list[Event])))
        self.today = date.fromisoformat(demand["start"])
        self.last = date.fromisoformat(demand["end"])
        self.events_in: dict[str, list[Event]] = defaultdict(list)
        for event in self.events:
            self.events_in[event.city or NO_CITY].append(event)
        self._covers: dict[str, dict[str, Mapping[str, Any]]] = defaultdict(dict)
        for cover in demand["coverage"]:
            self._covers[cover["city"]][cover["category"]] = cover
        self.categories = list(dict.fromkeys(cover["category"] for cover in demand["coverage"]))
        self._data_ends = {city: no_data_from(covers.values(), self.today) for city, covers in self._covers.items()}
        self._data_ends |= {name: self._data_ends.get(one.city, self.today) for name, one in self.kept.items()}
        self._days = sorted(map(self._shown, demand["cities"]), key=lambda day: day["date"])
        self.cities = _busiest_first(self._days, {*self.events_in, *self._covers, *self.kept} - {NO_CITY})
        self._own = {event.event_id for event in self.events if event.city}
        self._impacts = {event.event_id: event.impact for event in self.events}

    def coverage(self) -> dict[str, Mapping[str, Mapping[str, Any]]]:
        """By city and category."""
        return {city: self._covers[city] for city in self.cities[:MAX_CITIES] if city in self._covers}

    def busiest(self, cities: Sequence[str], month: date | None = None) -> list[Day]:
        """Each cause once, on its busiest day: else one holiday or a long fair would fill the list.

        Days whose causes all lack a figure come last. Each day has its largest cause of demand as its `reason`.
        """
        among, found = set(cities), list[tuple[tuple[int, int, int], object, Day]]()
        for day in self._days:
            if day["city"] not in among or not _is_in(day, month):
                continue
            if forecast := forecast_in(day):
                if day["demand"]:
                    found.append(((day["demand"], travellers_of(day), 0), (day["city"], forecast.reason), day))
            elif day["demand"] or day["unknown"]:
                crowds = (cause for cause in day["causes"] if not cause["disruption"])
                lead = next(crowds, None) or {"event_id": day["event_ids"][0], "title": day["reason"]}
                size = day["demand"], travellers_of(day), self._impacts.get(lead["event_id"], 0)
                cause = lead["event_id"] if lead["event_id"] in self._own else lead["title"]
                found.append((size, cause, {**day, "reason": lead["title"]}))
        causes: dict[object, Day] = {}
        for _, cause, day in sorted(found, key=lambda one: one[0], reverse=True):
            causes.setdefault(cause, day)
        return list(causes.values())[:BUSIEST_DAYS]

    def months(self) -> list[date]:
        """The first day of each month of the horizon."""
        days = (self.today + timedelta(n) for n in range((self.last - self.today).days + 1))
        return sorted({day.replace(day=1) for day in days})

    def month_map(self, month: date) -> HeatMap:
        dates = (month + timedelta(n) for n in range(monthrange(month.year, month.month)[1]))
        return replace(self._map([one for one in dates if self.today <= one <= self.last]), month=month)

    def heat_map(self, first: date | None = None) -> HeatMap:
        """It ends with the last day that has something, and the next one begins with a city's next own event."""
        local = sorted(
            {date.fromisoformat(day["date"]) for day in self._days if self._is_local(day) or "forecast" in day}
        )
        starts = [self.today if not local or (local[0] - self.today).days < MAP_DAYS else local[0]]
        for one in local:
            starts += [one] if (one - starts[-1]).days >= MAP_DAYS else []
        first = max(first or starts[0], self.today)
        days = [day for day in self._days if 0 <= (date.fromisoformat(day["date"]) - first).days < MAP_DAYS]
        length = (date.fromisoformat(days[-1]["date"]) - first).days + 1 if days else 0
        return replace(
            self._map([first + timedelta(n) for n in range(length)]),
            earlier=max((start for start in starts if start < first), default=None),
            later=next((one for one in local if (one - first).days >= MAP_DAYS), None),
        )

    def place_named(self, name: str) -> str | None:
        """An airport's code may also be read as its city, so it is no spelling of that."""
        airports = {place for place, kept in self.kept.items() if kept.is_airport}
        cities = (city for city in (NO_CITY, *self.cities) if city not in airports and city_key(city) == city_key(name))
        return name if name in airports else next(cities, None)

    def days_in(self, city: str) -> list[Day]:
        return [day for day in self._days if day["city"] == city]

    def every_day(self, heat_map: HeatMap, cities: Sequence[str]) -> list[Day]:
        """A row for each of these cities on each of the map's days, with a cause or without."""
        figures = {(day["city"], day["date"]): day for day in heat_map.days}
        return [
            figures.get((city, day)) or {**_NOTHING, "city": city, "date": day, "covered": self.covers(city, day)}
            for day in map(str, heat_map.dates)
            for city in cities
        ]

    def covers(self, city: str, day: str) -> bool:
        return str(self.today) <= day < str(self._data_ends.get(city, self.today)) and day <= str(self.last)

    def no_data(self, cities: Iterable[str], last: date | None = None) -> NoData:
        """Those of the cities whose data ends by the day `last`, each with its first day without any."""
        ends = {city: self._data_ends.get(city, self.today) for city in cities if city != NO_CITY}
        return {city: end for city, end in ends.items() if end <= (last or self.last)}

    def _map(self, dates: list[date]) -> HeatMap:
        shown = set(map(str, dates))
        days = [day for day in self._days if day["date"] in shown]
        cities = _busiest_first(days, self.cities) if dates else []
        figures = {(day["city"], day["date"]): day for day in days}
        rows = {
            city: [Cell(one, figures.get((city, str(one))), self.covers(city, str(one))) for one in dates]
            for city in cities[:MAX_CITIES]
        }
        return HeatMap(dates, rows, days, max(len(cities) - MAX_CITIES, 0), None, None)

    def _shown(self, row: Day) -> Day:
        """An earlier release's row has no causes, and its own scale, until the radar next runs."""
        day = {**_NOTHING, **row, "covered": self.covers(row["city"], row["date"])}
        if "causes" not in row:
            demand = demand_score(travellers_of(day))
            unknown = day["unknown"] or int(bool(day["demand"] and not demand))
            day |= {"demand": demand, "impact": max(demand, day["disruption"]), "unknown": unknown}
        return day

    def _is_local(self, day: Day) -> bool:
        return not self._own.isdisjoint(day["event_ids"])


def travellers_of(day: Day) -> int:
    """Those beyond the usual."""
    return int(forecast.extra if (forecast := forecast_in(day)) else day["arrivals"] + day["departures"])


def _is_in(day: Day, month: date | None) -> bool:
    return month is None or str(day["date"]).startswith(str(month)[:7])


def _busiest_first(days: Iterable[Day], cities: Iterable[str]) -> list[str]:
    impact: Counter[str] = Counter()
    forecast = set()  # the planner's own places come first
    for day in days:
        impact[day["city"]] += day["impact"] or 1
        if "forecast" in day:
            forecast.add(day["city"])
    return sorted(cities, key=lambda city: (city not in forecast, -impact[city], city))

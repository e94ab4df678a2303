"""The demand calendar: what each day brings to each city and airport."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import accumulate
from typing import Any

from msgspec import structs

from buzz.events.demand.areas import Area, EventsByArea, day_numbers
from buzz.events.demand.causes import Cause, event_causes, holiday_causes
from buzz.events.demand.holidays import HolidayDay, holiday_days
from buzz.events.places.gazetteer import Place
from buzz.events.profiles.attendance import impact_of, rounded
from buzz.models.event import Event

BASELINE_DAYS = 45  # on each side
MIN_SURGE_TRAVELLERS = 1000
_MIN_RISE = 1.2  # where every day is alike, the deviation is nothing
_SURGE_EVENTS = 0.03  # the least share of an area's usual travellers
_RANGE_FACTOR = 2.5
_MAX_LISTED = 5


@dataclass(slots=True)
class Day:
    events: list[tuple[Event, Cause]] = field(default_factory=list)
    holidays: Sequence[HolidayDay] = ()

    @property
    def event_travellers(self) -> int:
        return sum(cause.travellers for _, cause in self.events)


Calendar = dict[int, Day]  # by ordinal


def demand_score(travellers: float) -> int:
    """The one scale that ranks and colours days, from their extra arrivals plus departures.

    >>> [demand_score(people) for people in (0, 1_000, 8_100, 100_000, 308_219)]
    [0, 50, 68, 90, 100]
    """
    return max(impact_of(travellers), 1) if travellers > 0 else 0


def demand_calendar(
    events: Sequence[Event], cities: Mapping[str, Place], first: date, last: date, deviations: float
) -> dict[str, list[dict[str, Any]]]:
    """Rows for the days on which something is known, in `cities`, at their airports and at those of the events."""
    by_area = EventsByArea(events)
    areas = [Area(name, place) for name, place in sorted(cities.items())]
    codes = {code for area in areas for code in area.airports} | {code for event in events for code in event.airports}

    def rows(some: Sequence[Area]) -> list[dict[str, Any]]:
        return [row for area in some for row in area_rows(by_area.at(area), area, first, last, deviations)]

    airports = rows([Area.airport(code) for code in sorted(codes)])
    for row in airports:
        del row["causes"]  # they would repeat the cities' for each airport, and treble the file
    return {"cities": rows(areas), "airports": airports}


def area_rows(
    events: Sequence[Event], area: Area, first: date, last: date, deviations: float, today: date | None = None
) -> Iterator[dict[str, Any]]:
    """`events` are those that reach the area. A closure without an end counts until the day after `today`."""
    window = range(first.toordinal() - BASELINE_DAYS, last.toordinal() + BASELINE_DAYS + 1)
    calendar: Calendar = defaultdict(Day)
    for event in events:
        if event.category not in ("holiday", "school_holiday"):
            for day, cause in event_causes(event, area, window, today or first):
                calendar[day].events.append((event, cause))
    for day, holidays in holiday_days(events, area).items():
        calendar[day].holidays = holidays
    usual, place = area.usual_travellers, area.place
    surges = _surges(calendar, deviations, usual)
    for ordinal in sorted(day for day in calendar if first.toordinal() <= day <= last.toordinal()):
        row = _row(ordinal, calendar[ordinal], area, usual, ordinal in surges)
        if area.is_airport:
            yield {"airport": area.name, **row}
        else:
            yield {"city": area.name, **row, "latitude": place.latitude, "longitude": place.longitude}


def _row(ordinal: int, day: Day, area: Area, usual: float | None, surge: bool) -> dict[str, Any]:
    holidays = sorted(day.holidays, key=lambda one: -abs(one.lift))
    felt = zip((one.event for one in holidays), holiday_causes(ordinal, holidays, usual), strict=True)
    causes = _largest_first([*day.events, *felt])
    arrivals = sum(cause.arrivals or 0 for cause in causes)
    departures = sum(cause.departures or 0 for cause in causes)
    unknown = sum(cause.arrivals is None for cause in causes)
    demand, worst = demand_score(arrivals + departures), max(causes, key=lambda cause: cause.disruption)
    if worst.disruption > demand:
        causes.sort(key=lambda cause: cause is not worst)
    listed = [one for one in holidays if ordinal in day_numbers(one.event)]
    days_off = (one.event.title for one in listed if one.event.category == "holiday" and not one.event.working_day)
    flying = sum(cause.travellers * (event.air_share or 0) for event, cause in day.events)
    return {
        "date": date.fromordinal(ordinal).isoformat(),
        "impact": max(demand, worst.disruption),
        "demand": demand,
        "disruption": worst.disruption,
        "arrivals": arrivals,
        "departures": departures,
        "surge": surge or any(one.is_peak for one in holidays),
        "events": len(causes),
        "event_ids": [cause.event_id for cause in causes[:_MAX_LISTED]],
        "reason": causes[0].title,
        "holiday": next(days_off, None),
        "working_day": any(one.event.working_day and one.event.country == area.place.country for one in listed),
        "unit": "air passengers" if area.is_airport else "travellers",
        **_ranges(arrivals, departures, known=bool(arrivals or departures or not unknown)),
        "unknown": unknown,
        "air_share": round(flying / day.event_travellers, 2) if day.event_travellers else None,
        "holiday_lift": round(sum(one.lift for one in holidays), 2),
        "direction": next((one.direction for one in holidays if one.direction), None),
        "causes": list(map(structs.asdict, causes)),
    }


def _largest_first(parts: Sequence[tuple[Event, Cause]]) -> list[Cause]:
    """By travellers. A holiday without a figure still comes first, since it moves a whole city."""

    def size(event: Event, cause: Cause) -> tuple[bool, int, bool, int]:
        unknown = cause.arrivals is None
        return unknown and event.category == "holiday", cause.travellers, unknown, event.impact

    by_id = sorted(parts, key=lambda part: part[1].event_id)
    return [cause for _, cause in sorted(by_id, key=lambda part: size(*part), reverse=True)]


def _ranges(arrivals: float, departures: float, *, known: bool) -> dict[str, int | None]:
    return {
        f"{way}_{bound}": rounded(people * factor) if known else None
        for way, people in (("arrivals", arrivals), ("departures", departures))
        for bound, factor in (("low", 1 / _RANGE_FACTOR), ("high", _RANGE_FACTOR))
    }


def _surges(calendar: Calendar, deviations: float, usual: float | None) -> set[int]:
    """The days whose known travellers stand out from the 90 days around them, and from the area's usual traffic."""
    travellers = {day: cell.event_travellers for day, cell in calendar.items()}
    least = max(MIN_SURGE_TRAVELLERS, _SURGE_EVENTS * (usual or 0))
    if not (busy := [day for day, count in travellers.items() if count >= least]):
        return set()
    first = min(busy) - BASELINE_DAYS
    series = [travellers.get(day, 0) for day in range(first, max(busy) + BASELINE_DAYS + 1)]
    sums, squares = [0, *accumulate(series)], [0, *accumulate(count**2 for count in series)]
    width = 2 * BASELINE_DAYS + 1
    surges = set()
    for day in busy:
        left = day - BASELINE_DAYS - first
        mean = (sums[left + width] - sums[left]) / width
        variance = max((squares[left + width] - squares[left]) / width - mean**2, 0)
        if travellers[day] > max(mean + deviations * variance**0.5, mean * _MIN_RISE):
            surges.add(day)
    return surges

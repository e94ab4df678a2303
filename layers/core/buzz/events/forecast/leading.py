"""The figure of a place on a day. Where there is a kept forecast it leads, and decides whether the day is a surge."""

from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from typing import Any

from buzz.events.demand.areas import Area
from buzz.events.demand.calendar import demand_score
from buzz.events.places.gazetteer import Place
from buzz.events.places.lookup import named_place
from buzz.models.forecast import DayForecast, KeptForecast

Row = Mapping[str, Any]

FORECAST_FIELDS = ("forecast", "forecast_low", "forecast_high", "forecast_usual")
_NOTHING_LISTED: Row = {
    **dict.fromkeys(("disruption", "arrivals", "departures", "events", "unknown", "holiday_lift"), 0),
    **{"event_ids": [], "causes": [], "reason": "", "holiday": None, "working_day": False},
}
_SOON = timedelta(28)
_MOST_TOLD = 5


def area_of(kept: KeptForecast) -> Area:
    return Area.airport(kept.place) if kept.is_airport else Area(kept.place, named_place(kept.place) or Place())


def led_rows(rows: Iterable[Row], kept: KeptForecast | None, first: date, last: date) -> list[Row]:
    """One place's rows of the calendar, by date, with one for every day that is forecast."""
    if not kept:
        return list(rows)
    area, by_date = area_of(kept), {row["date"]: row for row in rows}
    where: Row = {"city": area.name, "latitude": area.place.latitude, "longitude": area.place.longitude}
    if kept.is_airport:
        where = {"airport": area.name, "unit": "air passengers"}
    for when, day in kept.days.items():
        if str(first) <= when <= str(last):
            by_date[when] = _led(by_date.get(when) or {**where, "date": when, **_NOTHING_LISTED}, day)
    return [by_date[when] for when in sorted(by_date)]


def led_demand(demand: Row, forecasts: Iterable[KeptForecast]) -> Row:
    """The radar's calendar as the pages show it, where an airport with a forecast stands among the cities."""
    first, last = date.fromisoformat(demand["start"]), date.fromisoformat(demand["end"])
    places = {kept.place: kept for kept in forecasts}
    own: dict[str, list[Row]] = {name: [] for name in places}
    rows: list[Row] = []
    for row in demand["cities"]:
        own.get(row["city"], rows).append(row)
    for row in demand["airports"]:
        own.get(row["airport"], []).append({"causes": [], **row})
    rows += ({**row, "city": name} for name, kept in places.items() for row in led_rows(own[name], kept, first, last))
    return {**demand, "cities": rows}


def forecast_in(row: Row) -> DayForecast | None:
    """Of a row that `led_rows` gave."""
    if row.get("forecast") is None:
        return None
    return DayForecast(row["forecast"], row["forecast_low"], row["forecast_high"], row["forecast_usual"], row["reason"])


def days_to_tell(kept: KeptForecast, today: date) -> dict[str, DayForecast]:
    """By date: the next day that is forecast, and the most unusual of the coming four weeks."""
    soon = [when for when in kept.days if str(today) <= when <= str(today + _SOON)]
    unusual = sorted(
        (when for when in soon if kept.days[when].is_unusual), key=lambda when: -abs(kept.days[when].extra)
    )
    return {when: kept.days[when] for when in sorted({*soon[:1], *unusual[:_MOST_TOLD]})}


def _led(row: Row, day: DayForecast) -> Row:
    demand = demand_score(day.extra)
    return {
        **row,
        **dict(zip(FORECAST_FIELDS, (day.expected, day.low, day.high, day.usual), strict=True)),
        "demand": demand,
        "impact": max(demand, row["disruption"]),
        "surge": day.is_surge,
        "reason": day.reason or row["reason"],
    }

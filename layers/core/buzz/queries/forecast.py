"""What demand will the coming days bring, given the planner's own history?"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

from buzz.config.config import Config
from buzz.events.demand.areas import EventsByArea
from buzz.events.forecast.history import MIN_DAYS, Series
from buzz.events.forecast.learning import Sighting, sightings_in
from buzz.events.forecast.place_forecast import MAX_HISTORY_DAYS, Backtest, ForecastDay, PlaceForecast
from buzz.events.forecast.public_holidays import with_holidays
from buzz.models.errors import BadInput
from buzz.models.event import Event


@dataclass
class Forecast:
    days: list[ForecastDay] = field(default_factory=list)
    backtests: list[Backtest] = field(default_factory=list)
    sightings: list[Sighting] = field(default_factory=list)
    too_short: list[Series] = field(default_factory=list)


def days_used(history: Sequence[Series]) -> tuple[date, date]:
    last = max(max(series.values) for series in history)
    first = max(min(min(series.values) for series in history), last + 1 - MAX_HISTORY_DAYS)
    return date.fromordinal(first), date.fromordinal(last)


def forecast(history: Sequence[Series], events: Sequence[Event], days: int, config: Config, now: int) -> Forecast:
    """For every place, the `days` after the last date of the whole history."""
    first, last = (day.toordinal() for day in days_used(history))
    ahead = range(last + 1, last + 1 + days)
    areas = [series.area for series in history]
    by_area = EventsByArea(with_holidays(events, areas, range(first, ahead.stop), config, now))
    result = Forecast()
    for series in history:
        if sum(day >= first for day in series.values) < MIN_DAYS:
            result.too_short.append(series)
            continue
        place = PlaceForecast(series, by_area.at(series.area), ahead)
        result.days += place.days()
        result.backtests += filter(None, [place.backtest()])
        result.sightings += sightings_in(place)
    if len(result.too_short) == len(history):
        longest = max(history, key=lambda series: len(series.values))
        raise BadInput(
            f"the history is too short: a place needs at least {MIN_DAYS} days, and the longest, "
            f"{longest.label}, has {len(longest.values)}"
        )
    return result

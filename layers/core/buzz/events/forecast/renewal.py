"""A kept place's new forecast beside its last: what has moved, and how the earlier ones did."""

from collections.abc import Mapping
from datetime import date, timedelta

from buzz.events.forecast.history import Series
from buzz.events.forecast.place_forecast import Backtest, ForecastDay
from buzz.events.listings.rows import short_hash
from buzz.models.alert import ForecastAlert, Move
from buzz.models.forecast import Accuracy, DayForecast, Figure, KeptForecast

DAYS_AHEAD = 180
MAX_DAYS_AFTER_HISTORY = 366
_SHOWN_DAYS = 120  # of actuals
_LEAD = timedelta(7)  # how long before a day the forecast that is judged was made
_JUDGED_DAYS = 365
_LEAST_JUDGED = 7
_LEAST_REASON = 0.02  # of the usual
_MUCH = 0.15
_NEAR = timedelta(28)
_MOST_MOVES = 5


def days_to_forecast(series: Series, today: date) -> int:
    last = max(series.values)
    return min(max(today.toordinal() - last, 0) + DAYS_AHEAD, MAX_DAYS_AFTER_HISTORY)


def renewed(
    before: KeptForecast | None, series: Series, ahead: list[ForecastDay], backtest: Backtest | None, today: date
) -> KeptForecast:
    days = {day.date: DayForecast(day.expected, day.low, day.high, day.usual, _reason(day)) for day in ahead}
    actuals = {str(date.fromordinal(day)): _plain(value) for day, value in sorted(series.values.items())}
    last, city = date.fromordinal(max(series.values)), series.area.place.city or series.label
    earlier = (before.earlier if before else {}) | {day: one for day, one in days.items() if day >= str(today + _LEAD)}
    earlier = {day: earlier[day] for day in sorted(earlier) if day > str(last - timedelta(_JUDGED_DAYS))}
    # Small moves of a near day add up. A far day's drift would be told again and again, so only a jump counts there.
    near = {day: told for day, told in (before.told if before else {}).items() if day <= str(today + _NEAR)}
    return KeptForecast(
        place=series.area.name if series.area.is_airport else city,
        is_airport=series.area.is_airport,
        city=city,
        made_on=str(today),
        days=days,
        actuals={day: value for day, value in actuals.items() if day > str(last - timedelta(_SHOWN_DAYS))},
        earlier=earlier,
        accuracy=_accuracy(earlier, actuals, backtest),
        told={day: near.get(day, one.expected) for day, one in days.items() if day >= str(today)},
    )


def take_alert(before: KeptForecast, made: KeptForecast, now: int) -> ForecastAlert | None:
    """One for all the coming days that have moved by much. Later moves are then measured from today's figures."""
    moves = [
        Move(day, before.told[day], one.expected, one.low, one.high, one.usual, one.reason)
        for day in made.told
        if day in before.told and _is_much(before.told[day], one := made.days[day])
    ]
    if not moves:
        return None
    made.told = {day: made.days[day].expected for day in made.told}
    moves.sort(key=lambda move: -abs(move.expected - move.before))
    return ForecastAlert(
        alert_id=short_hash(made.place, now, moves),
        at=now,
        kind="update",
        place=made.place,
        city=made.city,
        days=len(moves),
        moves=moves[:_MOST_MOVES],
    )


def _is_much(told: Figure, day: DayForecast) -> bool:
    """In a small or noisy series, a move must also be large beside the day's range."""
    return abs(day.expected - told) > max(_MUCH * max(told, day.usual), (day.high - day.low) / 5)


def _reason(day: ForecastDay) -> str:
    """The largest of the drivers that pull the way the day goes."""
    way = 1 if day.expected >= day.usual else -1
    return next((one.name for one in day.drivers if way * one.effect >= _LEAST_REASON * day.usual), "")


def _accuracy(
    earlier: Mapping[str, DayForecast], actuals: Mapping[str, Figure], backtest: Backtest | None
) -> Accuracy | None:
    judged = [(one, actuals[day]) for day, one in earlier.items() if day in actuals]
    if len(judged) < _LEAST_JUDGED:
        return Accuracy(backtest.error, same_weekday=backtest.same_weekday) if backtest else None
    missed, total = sum(abs(one.expected - real) for one, real in judged), sum(real for _, real in judged)
    inside = sum(one.low <= real <= one.high for one, real in judged) / len(judged)
    return Accuracy(round(100 * missed / (total or 1), 2), len(judged), round(inside, 2))


def _plain(value: float) -> Figure:
    return int(value) if value == int(value) else value

"""A forecast, what is wrong with its history, and what its backtest showed."""

from collections.abc import Iterator, Sequence
from datetime import date

from rich.table import Table

from buzz.events.forecast.history import MIN_DAYS, MIN_DAYS_TO_BACKTEST, Series
from buzz.events.forecast.layout import UNNAMED
from buzz.events.forecast.spacing import absent_weekdays
from buzz.render.dashboard.labels import weekdays
from buzz.render.phrases import Phrases
from buzz.render.terminal.events import Row, plain_table

_DRIVERS_SHOWN = 3
_CLEAR_CHANGE = 0.01  # of the error
_A_YEAR = 365


def forecast_table(days: Sequence[Row], say: Phrases) -> Table:
    rows = (
        (
            day["date"],
            day["place"],
            day["expected"],
            f"{day['low']:,}–{day['high']:,}",
            day["usual"],
            drivers(day, _DRIVERS_SHOWN),
        )
        for day in days
    )
    where = say.pgettext("forecast", "Place")
    usual, expected = say.pgettext("forecast", "Usual"), say.pgettext("forecast", "Expected")
    return plain_table([say("Date"), where, expected, say("80% range"), usual, say("Why")], rows, 5)


def drivers(day: Row, most: int | None = None) -> str:
    return "; ".join(f"{driver['name']} {driver['effect']:+,}" for driver in day["drivers"][:most])


def history_notes(history: Sequence[Series], too_short: Sequence[Series], say: Phrases) -> Iterator[str]:
    last = max(max(series.values) for series in history)
    left_out = {series.label for series in too_short}
    yield from _reading_notes(history, say)
    for series in history:
        about = {"place": series.label, "days": len(series.values)}
        if series.label in left_out:
            yield say(
                "{place}: left out. Its history of {days} days is too short; it needs {least} recent ones.",
                least=MIN_DAYS,
                **about,
            )
            continue
        if series.label == UNNAMED:
            yield say("The history names no place, so no holiday or event counts. Name it with --place.")
        elif not series.area.place.country:
            yield say("{place} is not a city or an airport that buzz knows, so no holiday counts there.", **about)
        if absent := absent_weekdays(series.values):
            yield say(
                "{place}: no forecast for {weekdays}, for which the history has few or no recent rows. "
                "If there is no demand on those weekdays, give them as 0.",
                weekdays=say.join(weekdays(say)[n] for n in sorted(absent)),
                **about,
            )
        if gaps := series.gaps(last):
            longest = max(gaps, key=len)
            yield say(
                "{place}: the history has gaps. {missing:,} day(s) are missing, the longest run from {first} "
                "to {last}. They count as unknown, not as zero.",
                missing=sum(map(len, gaps)),
                first=date.fromordinal(longest[0]),
                last=date.fromordinal(longest[-1]),
                **about,
            )
        if len(series.values) < MIN_DAYS_TO_BACKTEST:
            yield say(
                "{place}: {days} days are too short for a backtest, which needs {least}.",
                least=MIN_DAYS_TO_BACKTEST,
                **about,
            )
    if any(len(series.values) < _A_YEAR for series in history if series.label not in left_out):
        yield say("With under a year of history the season is unknown, and unseen holidays follow rules of thumb.")


def _reading_notes(history: Sequence[Series], say: Phrases) -> Iterator[str]:
    for unit in sorted({series.unit for series in history if series.unit.name}):
        if unit.scale == 1:
            yield say("The forecast is in {unit}, as the history is.", unit=unit.name)
        else:
            yield say(
                "The history's unit is {unit}. The forecast is in ones: 1 in the history is {scale:,} here.",
                unit=unit.name,
                scale=unit.scale,
            )
    if guess := next((series.guess for series in history if series.guess), None):
        yield say(
            "{figure} could be read two ways: its point may mark decimals or thousands. It was taken as {value:.0f}. "
            "Settle it with --decimal-mark . or --decimal-mark ,",
            figure=guess[0],
            value=guess[1],
        )


def verdicts(backtests: Sequence[Row], say: Phrases) -> Iterator[str]:
    for test in backtests:
        gain = test["without_events"] - test["error"]
        if not test["events"]:
            events = say("No event is listed in its history, so events could not be tested.")
        elif abs(gain) < max(_CLEAR_CHANGE * test["without_events"], 0.02):
            events = say("Events made no clear difference: {without_events:.2f}% without them.", **test)
        elif gain > 0:
            events = say("Events helped by {gain:.2f} points: {without_events:.2f}% without them.", gain=gain, **test)
        else:
            events = say("Events did not help: {without_events:.2f}% without them.", **test)
        error = say("{place}: off by {error:.2f}% in {forecasts} backtest(s) of four weeks.", **test)
        others = say(
            "Without holidays either, {without_holidays:.2f}%; by the last four same weekdays, {same_weekday:.2f}%.",
            **test,
        )
        yield say.sentences([error, events, others])

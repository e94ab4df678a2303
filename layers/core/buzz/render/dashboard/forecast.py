"""A kept place's chart and tables: its actuals, its forecast with the range, and what was forecast before."""

from collections.abc import Sequence
from datetime import date, timedelta
from itertools import groupby
from math import ceil, floor, log10
from typing import NamedTuple

from buzz.events.forecast.leading import days_to_tell
from buzz.models.day_note import DayNote
from buzz.models.forecast import DayForecast, Figure, KeptForecast
from buzz.render.dashboard.charts import Series, day_axis
from buzz.render.forecast import accuracy_text, forecast_text, range_line
from buzz.render.wording import Wording
from buzz.render.workbook import Lists, Sheet, sheet_of

_DAYS_BEFORE, _DAYS_AFTER = 56, 56  # today, in the chart
_MOST_JUDGED = 14


class Judged(NamedTuple):
    date: str
    actual: Figure
    forecast: DayForecast

    @property
    def miss(self) -> float | None:
        return self.forecast.expected / self.actual - 1 if self.actual else None


class ForecastView:
    def __init__(self, kept: KeptForecast, today: date, words: Wording) -> None:
        self.kept, self._words, say = kept, words, words.say
        self.until = date.fromisoformat(max(kept.actuals))
        self.coming = days_to_tell(kept, today)
        self.accuracy = accuracy_text(kept.accuracy, say)
        self.judged = [
            Judged(when, real, kept.earlier[when]) for when, real in kept.actuals.items() if when in kept.earlier
        ][::-1]
        self.last_judged = self.judged[:_MOST_JUDGED]

        first = max(self.until - timedelta(_DAYS_BEFORE), date.fromisoformat(min(kept.actuals)))
        last = min(max(today, self.until) + timedelta(_DAYS_AFTER), date.fromisoformat(max(kept.days)))
        days = [first + timedelta(n) for n in range((last - first).days + 1)]
        self.axis = day_axis(days, set(days), words)
        self.today = (today - first).days if first <= today <= last else None
        self._ahead = [kept.days.get(str(day)) for day in days]
        before = [kept.earlier.get(str(day)) if day <= self.until else None for day in days]
        lines = (
            Series(say("Actual"), [kept.actuals.get(str(day)) for day in days], 7),
            Series(say.pgettext("forecast", "Forecast"), _expected(self._ahead), 0),
            Series(say("Forecast a week before"), _expected(before), 4),
        )
        self.lines = [line for line in lines if any(value is not None for value in line.values)]
        highs = [day.high for day in self._ahead if day]
        self.top = _round_up(max([*highs, *(value or 0 for line in self.lines for value in line.values)]))

    @property
    def band(self) -> str:
        """The range as a closed path, broken where a day has no forecast."""
        shapes = []
        for known, run in groupby(enumerate(self._ahead), lambda at: at[1] is not None):
            if known:
                days = [(step, day) for step, day in run if day]
                edge = [*((step, day.high) for step, day in days), *((step, day.low) for step, day in days[::-1])]
                shapes.append("M" + " ".join(f"{step}.5 -{value}" for step, value in edge) + "z")
        return "".join(shapes)

    @property
    def readings(self) -> list[str]:
        """What the chart says of each day under the pointer."""
        say, readings = self._words.say, []
        for step, (label, day) in enumerate(zip(self.axis.labels, self._ahead, strict=True)):
            past = (f"{line.name} {line.values[step]:,}" for line in self.lines if line.values[step] is not None)
            parts = [forecast_text(day, say), range_line(day, say)] if day else past
            readings.append(" · ".join([label, *parts]))
        return readings

    @property
    def lists(self) -> Lists:
        return {"forecast": self._sheet, "judged": self._judged_sheet}

    def _sheet(self) -> Sheet:
        say, kept = self._words.say, self.kept
        notes = [
            DayNote(kept.place, when, say.labelled(kept.place, forecast_text(day, say)), range_line(day, say))
            for when, day in kept.days.items()
        ]
        return sheet_of(
            say.pgettext("forecast", "Forecast"),
            [*kept.actuals, *kept.days],
            {
                say("Day"): date.fromisoformat,
                say("Actual"): kept.actuals.get,
                say.pgettext("forecast", "Forecast"): lambda when: (day := kept.days.get(when)) and day.expected,
                say.pgettext("forecast", "Low"): lambda when: (day := kept.days.get(when)) and day.low,
                say.pgettext("forecast", "High"): lambda when: (day := kept.days.get(when)) and day.high,
                say.pgettext("forecast", "Usual"): lambda when: (day := kept.days.get(when)) and day.usual,
                say.pgettext("dashboard", "Why"): lambda when: (day := kept.days.get(when)) and day.reason,
            },
        )._replace(dated=notes)

    def _judged_sheet(self) -> Sheet:
        say, place = self._words.say, self.kept.place
        notes = [
            DayNote(place, one.date, say.labelled(place, f"{one.actual:,}"), self._told_before(one.forecast))
            for one in self.judged
        ]
        return sheet_of(
            say("Past forecasts"),
            self.judged,
            {
                say("Day"): lambda one: date.fromisoformat(one.date),
                say("Actual"): lambda one: one.actual,
                say("Forecast a week before"): lambda one: one.forecast.expected,
                say.pgettext("forecast", "Low"): lambda one: one.forecast.low,
                say.pgettext("forecast", "High"): lambda one: one.forecast.high,
            },
        )._replace(dated=notes)

    def _told_before(self, day: DayForecast) -> str:
        say = self._words.say
        return say.labelled(say("Forecast a week before"), forecast_text(day, say))


def _expected(days: Sequence[DayForecast | None]) -> list[float | None]:
    return [day.expected if day else None for day in days]


def _round_up(most: float) -> float:
    """To a figure whose half is round too."""
    step = 10.0 ** floor(log10(most or 1)) / 5
    return round(ceil((most or 1) / step) * step, 6)

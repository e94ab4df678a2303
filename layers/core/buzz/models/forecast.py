"""What the radar forecasts from a kept history. All of it is own data."""

from typing import Any

from msgspec import Struct

FORECASTS = "forecasts"  # the name by which a subscriber's `own` opens them
FORMAT = 1
SURGE = 1.1  # times the usual

Figure = int | float  # in the history's own unit


class DayForecast(Struct, frozen=True, array_like=True):
    expected: Figure
    low: Figure
    high: Figure
    usual: Figure  # without holidays, events and warnings
    reason: str = ""

    @property
    def extra(self) -> Figure:
        return self.expected - self.usual

    @property
    def lift(self) -> float:
        """The share by which the day lies above the usual."""
        return round(self.expected / self.usual - 1, 3) if self.usual else 0

    @property
    def is_surge(self) -> bool:
        return 1 + self.lift >= SURGE

    @property
    def is_unusual(self) -> bool:
        return not 1 / SURGE < 1 + self.lift < SURGE


class Accuracy(Struct, frozen=True):
    """Errors are absolute, as percentages of demand."""

    error: float
    days: int = 0  # of past forecasts; with none, the errors are the backtest's
    inside: float | None = None  # the share of those days that lay in their range
    same_weekday: float | None = None  # the backtest's error of the plain rule


class KeptForecast(Struct, kw_only=True):
    """One place's. The days are ISO dates, in order."""

    place: str  # a city as the calendar names it, an IATA code, or the planner's own name
    is_airport: bool = False
    city: str  # the one whose followers it concerns
    made_on: str = ""
    days: dict[str, DayForecast] = {}  # from the day after the history's last
    actuals: dict[str, Figure] = {}  # the last months, for the chart
    earlier: dict[str, DayForecast] = {}  # each day as it was forecast a week before
    accuracy: Accuracy | None = None
    told: dict[str, Figure] = {}  # the figures that a move is measured from
    history: str = ""  # the version that it was made from
    calendar: str = ""  # a digest of the events that it was made from
    checked: int = 0  # the radar's generation whose events those were compared with


class Forecasts(Struct):
    places: dict[str, KeptForecast] = {}  # by the id of the history
    alerts: list[dict[str, Any]] = []  # committed, and perhaps not yet queued
    format: int = FORMAT

"""A kept forecast in words, the same at every door."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import date

from buzz.models.alert import ForecastAlert, Move
from buzz.models.forecast import Accuracy, DayForecast, Figure
from buzz.render.document import Block, Line, block, entry, section
from buzz.render.phrases import Phrases
from buzz.text.plain import one_line

_NAME = 60


def figure_text(value: Figure) -> str:
    """Three digits are all that a forecast knows.

    >>> figure_text(257_095), figure_text(12.345)
    ('257,000', '12.3')
    """
    return f"{float(f'{value:.3g}'):,.15g}"


def short_figure(value: Figure, say: Phrases) -> str:
    """For a cell of the map.

    >>> short_figure(257_095, Phrases("en")), short_figure(257_095, Phrases("zh")), short_figure(8.25, Phrases("en"))
    ('257k', '26万', '8.2')
    """
    units = ((1e8, "亿"), (1e4, "万")) if say.language == "zh" else ((1e9, "B"), (1e6, "M"), (1e3, "k"))
    size, unit = next((one for one in units if value >= one[0]), (1, ""))
    return f"{value / size:.0f}{unit}" if value >= 10 * size else f"{value / size:.2g}{unit}"


def lift_text(lift: float, say: Phrases) -> str:
    if 0.8 <= lift < 1.25:
        return say("about twice the usual")
    if lift >= 1.25:
        return say("about {times:g} times the usual", times=round(1 + lift, 1))
    if abs(lift) < 0.05:
        return say("about the usual")
    if lift > 0:
        return say("{share:.0%} above the usual", share=lift)
    return say("{share:.0%} below the usual", share=-lift)


def forecast_text(day: DayForecast, say: Phrases) -> str:
    """Such as "257,000, about twice the usual, 劳动节"."""
    parts = figure_text(day.expected), lift_text(day.lift, say), one_line(day.reason, _NAME)
    return say.pgettext("between parts of a forecast", ", ").join(filter(None, parts))


def dated_text(when: str, day: DayForecast, say: Phrases) -> str:
    return say.labelled(say("{time:%b} {time.day}", time=date.fromisoformat(when)), forecast_text(day, say))


def range_text(day: DayForecast) -> str:
    return f"{figure_text(day.low)}–{figure_text(day.high)}"


def accuracy_text(accuracy: Accuracy | None, say: Phrases) -> str:
    if accuracy is None:
        return say("The history is too short to say how good the forecast is.")
    if accuracy.days:
        return say(
            "Forecasts made a week ahead were off by {error:.1f}% over {days:,} days, and {inside:.0%} of those days "
            "lay in their 80% range.",
            error=accuracy.error,
            days=accuracy.days,
            inside=accuracy.inside,
        )
    return say(
        "Too few forecasts have met their day yet. In a backtest on your history, four-week forecasts were off by "
        "{error:.1f}%, and the last four same weekdays by {plain:.1f}%.",
        error=accuracy.error,
        plain=accuracy.same_weekday,
    )


def digest_blocks(coming: Mapping[str, Mapping[str, DayForecast]], say: Phrases) -> Iterator[Block]:
    """`coming` is by place, then date."""
    for place, days in coming.items():
        entries = (entry(dated_text(when, day, say), range_line(day, say)) for when, day in days.items())
        yield from section(say("FORECAST: {place}", place=one_line(place, _NAME)), entries)


def digest_subject(coming: Mapping[str, Mapping[str, DayForecast]], say: Phrases) -> str:
    """The most unusual day."""
    listed = [(place, when, day) for place, days in coming.items() for when, day in days.items()]
    place, when, day = max(listed, key=lambda one: abs(one[2].extra))
    return say("Forecast for {place}, {day}", place=one_line(place, _NAME), day=dated_text(when, day, say))


def moved_subject(alert: ForecastAlert, say: Phrases) -> str:
    move = alert.moves[0]
    values = {"place": one_line(alert.place, _NAME), "day": dated_text(move.date, _forecast_of(move), say)}
    if move.expected > move.before:
        return say("Forecast raised for {place}, {day}", **values)
    return say("Forecast lowered for {place}, {day}", **values)


def moved_blocks(alert: ForecastAlert, say: Phrases) -> list[Block]:
    blocks: list[Block] = [list(_moves(sorted(alert.moves, key=lambda move: move.date), say))]
    if more := alert.days - len(alert.moves):
        blocks.append(block(say.ngettext("{n:,} more day has moved.", "{n:,} more days have moved.", n=more)))
    return blocks


def _moves(moves: Iterable[Move], say: Phrases) -> Iterator[Line]:
    for move in moves:
        day, was = _forecast_of(move), say("It was {figure}.", figure=figure_text(move.before))
        yield entry(dated_text(move.date, day, say), was, range_line(day, say))


def _forecast_of(move: Move) -> DayForecast:
    return DayForecast(move.expected, move.low, move.high, move.usual, move.reason)


def range_line(day: DayForecast, say: Phrases) -> str:
    return say.labelled(say("80% range"), range_text(day))

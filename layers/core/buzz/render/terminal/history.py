"""A word's curve, and two periods side by side, in the terminal."""

from collections.abc import Sequence
from datetime import tzinfo

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from buzz.briefing.comparison import Comparison, Side, WordChange
from buzz.briefing.word_history import DayPoint, WordHistory
from buzz.models.times import from_iso
from buzz.render.names import items_and_parts
from buzz.render.phrases import Phrases
from buzz.render.terminal.charts import bar, column_chart, sparkline
from buzz.render.times import clock_text
from buzz.text.plain import one_line

MAX_SOURCES = 15
_BAR_WIDTH = 30


def print_history(history: WordHistory, console: Console, language: str, zone: tzinfo) -> None:
    say, word, days = Phrases(language), one_line(history.word, 60), history.days
    if total := _all_items(history.items, history.total_count):
        items = items_and_parts(total, history.copies or 0, history.spam or 0, say)
        span = say("{start} to {end}", start=days[0].date, end=days[-1].date)
        console.print(Text(say("{word}: {items}, {span}", word=word, items=items, span=span), "bold"))
        if history.hours:
            first, last = (clock_text(from_iso(history.hours[end].hour), zone) for end in (0, -1))
            counts = [_all_items(hour.items, hour.count) for hour in history.hours]
            console.print(column_chart(counts, first, last, console.width))
        console.print(_day_table(days, console.width, say))
    else:
        console.print(Text(say("“{word}” was not counted in any item of this time.", word=word)))
    if history.term_count != history.total_count:
        differs = say(
            "As a keyword it counts {n:,}: keywords follow the word splitter, and join a word's forms.",
            n=history.term_count,
        )
        console.print(Text(differs, "dim"))


def _day_table(days: Sequence[DayPoint], width: int, say: Phrases) -> Table:
    columns: list[str | Column] = [say("Day"), _number(say("Items")), _number(say("Copies")), "", say("By hour")]
    table = _table(*columns, _number(say("Peak score")), _number(say("Sources")))
    top = max(_all_items(day.items, day.count) for day in days)
    for day in days:
        if day.count is None:
            table.add_row(str(day.date), "", "", Text(say("no data"), "dim"))
        else:
            items, copies = _all_items(day.items, day.count), f"{day.copies:,}" if day.copies else ""
            drawn = Text(bar(items / top, min(_BAR_WIDTH, max(width - 64, 5))), "yellow")
            peak = "" if day.peak_score is None else f"{day.peak_score:.1f}"
            figures = [sparkline(day.hourly_items or day.hourly, 12), peak, str(len(day.sources))]
            table.add_row(str(day.date), f"{items:,}", copies, drawn, *(figures if items else []))
    return table


def _all_items(items: int | None, originals: int | None) -> int:
    """Where the archive was not searched, only the originals are known."""
    return (originals or 0) if items is None else items


def print_comparison(comparison: Comparison, console: Console, language: str) -> None:
    say, before, after = Phrases(language), comparison.before, comparison.after
    rates = {"before": before.items_a_day, "after": after.items_a_day}
    console.print(Text(say("{after:,.0f} items a day, against {before:,.0f} before.", **rates), "bold"))
    for side in (before, after):
        if side.copies is not None:
            items = items_and_parts(side.items + (side.spam or 0), side.copies, side.spam or 0, say)
            console.print(Text(f"{_dates(side)}  {items}"))
    periods = _period(before, say), _period(after, say)
    table = _table(say("Source"), *map(_number, (*periods, say("Share ±"))))
    for row in comparison.sources[:MAX_SOURCES]:
        table.add_row(
            Text(one_line(row.source, 30)),
            f"{row.before_items:,} {row.before_share:>6.1%}",
            f"{row.after_items:,} {row.after_share:>6.1%}",
            f"{100 * (row.after_share - row.before_share):+.1f}",
        )
    if len(comparison.sources) > MAX_SOURCES:
        table.add_row(Text(say("{n} more", n=len(comparison.sources) - MAX_SOURCES), "dim"))
    words = Table.grid(padding=(0, 4))
    words.add_row(_changes(say("Risen"), comparison.risen, say), _changes(say("Fallen"), comparison.fallen, say))
    console.print(Text(), table, Text(), words)


def _dates(side: Side) -> str:
    return str(side.first) if side.first == side.last else f"{side.first}..{side.last:%m-%d}"


def _period(side: Side, say: Phrases) -> str:
    return f"{_dates(side)}\n" + say("{days:g} d of data", days=round(side.days, 1))


def _changes(title: str, changes: Sequence[WordChange], say: Phrases) -> Table:
    table = _table(title, _number(say("Items a day")))
    for change in changes:
        table.add_row(Text(one_line(change.word, 20)), f"{change.before_a_day:,g} → {change.after_a_day:,g}")
    return table


def _table(*columns: str | Column) -> Table:
    return Table(*columns, box=None, pad_edge=False, header_style="bold")


def _number(title: str) -> Column:
    return Column(title, justify="right")

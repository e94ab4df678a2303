"""Events, the demand calendar, coverage and changes for the terminal."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from functools import cache
from typing import Any

import msgspec
from rich import box
from rich.table import Table
from rich.text import Text

from buzz.events.forecast.leading import forecast_in
from buzz.events.profiles.attendance import rounded
from buzz.models.event import Event
from buzz.render.forecast import figure_text
from buzz.render.phrases import Phrases
from buzz.render.times import local_time_text
from buzz.text.plain import one_line

Row = Mapping[str, Any]

_MAX_GAPS = 3
_WIDE = 100
_RANKS = ("impact", "heat_level")


def events_table(events: Iterable[Row], say: Phrases, width: int) -> Table:
    """A narrow terminal gives up two columns to the titles."""
    wide, names = width >= _WIDE, _code_names(say)
    headers = [say("When"), say("City"), say("Event"), say("Impact"), say("Heat")]
    unknown = say.pgettext("events table", "unknown")
    rows = (
        (
            _when(event) or say("no date"),
            one_line(event["city"] or event["province"] or event["country"] or "", 16),
            event["title"] if event["status"] == "scheduled" else f"({names[event['status']]}) {event['title']}",
            *(Text(f"{event[rank]}?", justify="right") if _unsized(event) else event[rank] for rank in _RANKS),
            *(
                [event["attendance"] or (unknown if _unsized(event) else None), names[event["category"]]]
                if wide
                else []
            ),
            event["event_id"],
        )
        for event in events
    )
    return plain_table([*headers, *([say("People"), say("Category")] if wide else []), say("Id")], rows, 2)


def _unsized(event: Row) -> bool:
    return msgspec.convert(event, Event).size_is_unknown


def calendar_table(days: Sequence[Row], say: Phrases) -> Table:
    directions = {"outbound": say(", outbound"), "homeward": say(", homeward")}
    place = "airport" if days and "airport" in days[0] else "city"
    led = [say("Forecast ×usual")] if any(map(forecast_in, days)) else []
    rows = (
        (
            day["date"],
            day[place],
            *([_forecast(day, say)] if led else []),
            day["demand"] or (Text("?", justify="right") if day["unknown"] and not forecast_in(day) else None),
            day["disruption"] or None,
            None if forecast_in(day) else _moving(day, say),
            say("SURGE") if day["surge"] else None,
            day["reason"]
            + directions.get(day["direction"], "")
            + (say(" and {n} more", n=day["events"] - 1) if day["events"] > 1 else ""),
        )
        for day in days
    )
    moving = say("By air in / out") if place == "airport" else say("In / out")
    where = say("Airport") if place == "airport" else say("City")
    headers = [say("Date"), where, *led, say("Demand"), say("Disrupt"), moving, "", say("Why")]
    return plain_table(headers, rows, len(headers) - 1)


def _forecast(day: Row, say: Phrases) -> str | None:
    return f"{figure_text(one.expected)} ×{1 + one.lift:.1f}" if (one := forecast_in(day)) else None


def calendar_legend(say: Phrases) -> str:
    return say(
        "In and out are rough estimates of extra people; the truth may be 2.5 times more or fewer. "
        "+? marks a day that also has events of unknown size."
    )


def _moving(day: Row, say: Phrases) -> str | None:
    if day["arrivals"] or day["departures"]:
        return f"{rounded(day['arrivals']):,} / {rounded(day['departures']):,}" + " +?" * bool(day["unknown"])
    return say.pgettext("events table", "unknown") if day["unknown"] else None


def coverage_table(covers: Sequence[Row], say: Phrases) -> Table:
    """A covered cell holds the number of events ahead."""
    names = _code_names(say)
    cities: dict[str, list[object]] = defaultdict(list)
    for cover in covers:
        cities[cover["city"]].append(str(cover["events"]) if cover["state"] == "covered" else names[cover["state"]])
    categories = dict.fromkeys(names[cover["category"]] for cover in covers)
    return plain_table([say("City"), *categories], ((city, *cells) for city, cells in cities.items()), 0)


def coverage_gaps(covers: Iterable[Row], say: Phrases) -> Iterator[str]:
    gaps: dict[str, list[str]] = defaultdict(list)
    for cover in covers:
        if cover["state"] != "covered":
            gaps[cover["city"]].append(_code_names(say)[cover["category"]])
    if len(gaps) > _MAX_GAPS:
        yield say.ngettext(
            "{n:,} city lacks a source for some category; see `buzz events coverage`.",
            "{n:,} cities lack a source for some category; see `buzz events coverage`.",
            n=len(gaps),
        )
    else:
        for city, categories in gaps.items():
            values = {"city": city, "categories": ", ".join(categories)}
            yield say("{city}: no working source for {categories}, so a day without a row may not be quiet.", **values)


def data_ends(no_data: Mapping[str, date], say: Phrases) -> Iterator[str]:
    for city, day in no_data.items():
        yield say("{city}: no data on crowds from {day}.", city=city, day=day)


def changes_table(changes: Iterable[Row], say: Phrases) -> Table:
    undated = say("no date")
    rows = (
        (
            local_time_text(change["at"]) + "Z",
            _code_names(say)[change["change"]],
            change["city"] or change["country"],
            f"{change['title']} ({change['detail'] or _when(change) or undated})",
            Text(f"{change['impact']}?", justify="right") if change["size_is_unknown"] else change["impact"],
            change["event_id"],
        )
        for change in changes
    )
    return plain_table([say("When"), say("Change"), say("City"), say("Event"), say("Impact"), say("Id")], rows, 3)


def profile_table(event: Row) -> Table:
    """Each field under its name in the JSON, with its evidence."""
    shown = (
        (field, value)
        for field, value in event.items()
        if field not in ("evidence", "wording", "news") and value not in ([], ())
    )
    rows = (
        (
            field,
            ", ".join(value) if isinstance(value, list | tuple) else "unknown" if value is None else str(value),
            event["evidence"].get(field),
        )
        for field, value in shown
    )
    return plain_table(["Field", "Value", "Evidence"], rows, 1, 2)


@cache
def _code_names(say: Phrases) -> Mapping[str, str]:
    """Categories, statuses, changes and states of coverage."""
    return {
        "meeting": say("meeting"),
        "exhibition": say("exhibition"),
        "sports": say("sports"),
        "concert": say("concert"),
        "weather": say("weather"),
        "traffic": say("traffic"),
        "holiday": say("holiday"),
        "school_holiday": say("school holiday"),
        "exam": say("exam"),
        "festival": say("festival"),
        "other": say("other"),
        "new": say("new"),
        "changed": say("changed"),
        "postponed": say("postponed"),
        "cancelled": say("cancelled"),
        "lifted": say("lifted"),
        "merged": say("merged"),
        "none": say("no data"),
        "stale": say.pgettext("events table", "stale"),
    }


def _when(event: Row) -> str:
    start, end = event["start"] or "", event["end"] or ""
    return f"{start[:10]}–{end[5:10]}" if end[:10] > start[:10] else local_time_text(start)


def plain_table(headers: Sequence[str], rows: Iterable[Sequence[object]], *wrapping: int) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for n, header in enumerate(headers):
        table.add_column(header, no_wrap=n not in wrapping, overflow="fold" if n in wrapping else "ellipsis")
    for row in rows:
        table.add_row(*map(_cell, row))
    return table


def _cell(value: object) -> Text:
    if isinstance(value, Text):
        return value
    if isinstance(value, int | float):
        return Text(f"{value:,}", justify="right")
    return Text(one_line(str(value or ""), 200))

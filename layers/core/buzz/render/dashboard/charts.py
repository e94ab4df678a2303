"""Counts over time as SVG paths. A step is one unit wide and an item one unit high, and the page stretches them."""

import zlib
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from itertools import groupby
from math import ceil

from buzz.models.times import HOUR, iso
from buzz.render.wording import Wording

COLOURS = 8  # .c0 to .c7 in the style sheet
MAX_TICKS = 4  # what a phone has room for
_TICK_HOURS = (1, 2, 3, 6, 12, 24)


@dataclass(frozen=True)
class Series:
    name: str
    values: Sequence[float | None]  # None where nothing was collected
    colour: int = 0  # past the last colour they come again, dashed
    shown: bool = True
    partial: Collection[int] = ()  # steps that are counted only in part

    @property
    def style(self) -> str:
        return f"c{self.colour % COLOURS}{' dashed' if self.colour >= COLOURS else ''}"

    @property
    def top(self) -> int:
        """Even, so that the line half-way up stands for a whole number."""
        most = ceil(max(filter(None, self.values), default=1))
        return most + most % 2

    @property
    def bars(self) -> str:
        return "".join(f"M{step}.1 0v-{value}h.8v{value}z" for step, value in enumerate(self.values) if value)

    @property
    def line(self) -> str:
        """A part of a step gets a stroke of its own, since a line to it would show a rise or fall that never was."""
        whole = [None if step in self.partial else value for step, value in enumerate(self.values)]
        runs = (list(run) for known, run in groupby(enumerate(whole), lambda at: at[1] is not None) if known)
        strokes = (f"M{step}.3 -{self.values[step]}h.4" for step in self.partial if self.values[step] is not None)
        return "".join(
            [*("M" + " ".join(f"{step}.5 -{value}" for step, value in run) + "h0" for run in runs), *strokes]
        )

    @property
    def ground(self) -> str:
        """A line under the steps in which something was collected."""
        known = [value is not None for value in self.values]
        return "".join(f"M{first} 0h{length}" for first, length in _runs(known))


@dataclass(frozen=True)
class Axis:
    labels: list[str]  # one for each step
    ticks: list[tuple[int, str]]
    missing: list[bool]  # nothing was collected in the step
    partial: Sequence[int] = ()  # steps that are counted only in part

    @property
    def gaps(self) -> list[tuple[int, int]]:
        """The first step of each, and its length."""
        return _runs(self.missing)

    def series(self, name: str, counts: Sequence[int], colour: int = 0, shown: bool = True) -> Series:
        values = [None if missing and not n else n for n, missing in zip(counts, self.missing, strict=False)]
        return Series(name, values, colour, shown, self.partial)

    def percent(self, steps: float) -> str:
        return f"{100 * steps / len(self.labels):.2f}%"


def hour_axis(starts: range, collected: Collection[int], words: Wording) -> Axis:
    """`starts` has the first second of each step, and `collected` that of each hour that brought anything."""
    local = [datetime.fromtimestamp(at, words.zone) for at in starts]
    hours = len(starts) * starts.step // HOUR
    every = next((every for every in _TICK_HOURS if hours <= every * MAX_TICKS + 1), 24)
    periods = [(time.date(), time.hour // every) for time in local]
    marked = [n for n, time in enumerate(local) if (periods[n] != periods[n - 1] if n else not time.hour % every)]
    ticks = [
        (n, f"{local[n]:%H:%M}" if local[n].hour >= every else words.day(iso(starts[n])))
        for n in _thinned(marked, MAX_TICKS + 1)
    ]
    missing = [all(hour not in collected for hour in range(at, at + starts.step, HOUR)) for at in starts]
    return Axis([words.time(iso(at)) for at in starts], ticks, missing)


def day_axis(days: Sequence[date], collected: Collection[date], words: Wording, partial: Collection[date] = ()) -> Axis:
    labels = [words.say("{time:%b} {time.day}", time=day) + "*" * (day in partial) for day in days]
    axis = even_axis(labels, [day not in collected for day in days])
    return replace(axis, partial=[step for step, day in enumerate(days) if day in partial])


def even_axis(labels: list[str], missing: list[bool]) -> Axis:
    return Axis(labels, [(n, labels[n]) for n in _thinned(range(len(labels)), MAX_TICKS)], missing)


def steady_colours(names: Iterable[str]) -> dict[str, int]:
    """A name's colour comes from its letters, so it is the same tomorrow, unless one before it has taken that."""
    colours: dict[str, int] = {}
    for place, name in enumerate(names):
        own, first = zlib.crc32(name.encode(errors="replace")), place - place % COLOURS
        choices = (first + (own + step) % COLOURS for step in range(COLOURS))
        taken = list(colours.values())[first:]
        colours[name] = next(colour for colour in choices if colour not in taken)
    return colours


def _thinned(steps: Sequence[int], most: int) -> Sequence[int]:
    return steps[:: max(-(-len(steps) // most), 1)]


def _runs(flags: Sequence[bool]) -> list[tuple[int, int]]:
    runs = (list(run) for flag, run in groupby(range(len(flags)), flags.__getitem__) if flag)
    return [(run[0], len(run)) for run in runs]

"""A whole day's entry in a calendar file."""

from typing import NamedTuple


class DayNote(NamedTuple):
    about: str  # with the date, it names the entry, so that importing again updates it
    date: str
    summary: str
    description: str = ""

"""Moments, dates and lengths of time as readers get them."""

from datetime import datetime, tzinfo

from buzz.render.phrases import Phrases
from buzz.text.plain import one_line

_LONGEST_IN_MINUTES = 90
_LONGEST_IN_HOURS = 48


def clock_text(at: int, zone: tzinfo) -> str:
    return f"{datetime.fromtimestamp(at, zone):%m-%d %H:%M}"


def full_time_text(stamp: str, zone: tzinfo) -> str:
    return f"{datetime.fromisoformat(stamp).astimezone(zone):%Y-%m-%d %H:%M}"


def local_time_text(stated: str) -> str:
    """A date, or a time to the minute without its offset."""
    return one_line(stated)[:16].replace("T", " ")


def dates_text(start: str | None, end: str | None, say: Phrases) -> str:
    """An event's own local dates or times."""
    start, end = local_time_text(start or ""), local_time_text(end or "")
    if start and end and start != end:
        return say("{start} to {end}", start=start, end=end.removeprefix(f"{start[:10]} "))
    return start or (say("until {end}", end=end) if end else say("no date yet"))


def span_text(minutes: int, say: Phrases) -> str:
    """Rounded up, so that "in 2 hours" is never an overstatement."""
    hours = -(-minutes // 60)
    if minutes <= _LONGEST_IN_MINUTES and minutes != 60:
        return say.ngettext("{n} minute", "{n} minutes", n=max(minutes, 1))
    if hours <= _LONGEST_IN_HOURS:
        return say.ngettext("{n} hour", "{n} hours", n=hours)
    return say.ngettext("{n} day", "{n} days", n=-(-hours // 24))

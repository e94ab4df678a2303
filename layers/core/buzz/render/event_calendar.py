"""Events and days as an iCalendar file."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta

import icalendar

from buzz.events.listings.rows import short_hash
from buzz.models.day_note import DayNote
from buzz.models.event import Event
from buzz.text.plain import one_line

_STATUSES = {"cancelled": "CANCELLED", "postponed": "TENTATIVE"}


def calendar_file(events: Iterable[Event | DayNote], generated_at: str) -> bytes:
    """Events without a date are left out. A UID is the event's id, so importing again updates it."""
    calendar = icalendar.Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//buzz//events//EN")
    for event in events:
        if isinstance(event, DayNote):
            calendar.add_component(_day_entry(event, generated_at))
        elif event.start:
            calendar.add_component(_entry(event, event.start, generated_at))
    return bytes(calendar.to_ical())


def _day_entry(note: DayNote, generated_at: str) -> icalendar.Event:
    day = date.fromisoformat(note.date)
    return icalendar.Event.new(
        uid=f"{short_hash(note.about, day)}@buzz",
        stamp=_utc(generated_at),
        start=day,
        end=day + timedelta(1),
        summary=one_line(note.summary),
        description=one_line(note.description) or None,
        transparency=icalendar.TRANSP.TRANSPARENT,  # it books nobody's time
    )


def _entry(event: Event, start: str, generated_at: str) -> icalendar.Event:
    end = event.end or ""
    entry = icalendar.Event()
    if "T" in start and ("T" in end or not end):
        first, last = _utc(start), _utc(end) if end > start else None
        times: dict[str, date | None] = {"dtstart": first, "dtend": last}
    else:  # whole days, whose end is the day after the last
        times = {
            "dtstart": date.fromisoformat(start[:10]),
            "dtend": date.fromisoformat((end or start)[:10]) + timedelta(1),
        }
    people = f", about {event.attendance:,} people" if event.attendance else ""
    estimates = f"Estimates: impact {event.impact}, heat level {event.heat_level}{people}."
    values = times | {
        "uid": f"{event.event_id}@buzz",
        "dtstamp": _utc(event.changed_at or generated_at),
        "summary": one_line(event.title),
        "description": "Attendance is unknown." if event.size_is_unknown else estimates,
        "location": one_line(", ".join(filter(None, (event.venue, event.city)))),
        "geo": (event.latitude, event.longitude) if event.latitude is not None else None,
        "categories": [event.category],
        "status": _STATUSES.get(event.status, "CONFIRMED"),
        "url": event.url,
    }
    for name, value in values.items():
        if value:
            entry.add(name, value)
    return entry


def _utc(moment: str) -> datetime:
    return datetime.fromisoformat(moment).astimezone(UTC)

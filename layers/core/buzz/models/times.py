"""Times are whole UTC seconds since the epoch. An hour is named by the second at which it starts."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo

MINUTE = 60
HOUR = 3600
DAY = 86400
TICK = 5 * MINUTE
SLOT = 5 * MINUTE  # the part in which a busy hour is kept


def iso(at: int) -> str:
    return datetime.fromtimestamp(at, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def from_iso(text: str) -> int:
    """Read a time that buzz wrote. Times from outside go through `buzz.dates.moments`."""
    return int(datetime.fromisoformat(text).timestamp())


def slot_of(at: int) -> int:
    return at - at % SLOT


def slots_of(hour: int) -> range:
    return range(hour, hour + HOUR, SLOT)


def hour_of(at: int) -> int:
    return at - at % HOUR


def hours_between(start: int, end: int) -> range:
    """The hours that hold any second from `start` to `end`, both included."""
    return range(hour_of(start), end + 1, HOUR)


def day_of(at: int, zone: tzinfo) -> date:
    return datetime.fromtimestamp(at, zone).date()


def days_between(first: date, last: date) -> list[date]:
    """Both included."""
    return [first + timedelta(number) for number in range((last - first).days + 1)]


def day_start(day: date, zone: tzinfo) -> int:
    return int(datetime.combine(day, time(), zone).timestamp())


def day_span(day: date, zone: tzinfo) -> tuple[int, int]:
    """The day's first second and the next day's."""
    return day_start(day, zone), day_start(day + timedelta(days=1), zone)

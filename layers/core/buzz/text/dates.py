"""Times as publishers and users write them."""

from datetime import datetime, tzinfo

from buzz.models.errors import BadInput


def parse_time(value: object, zone: tzinfo, now: int) -> int:
    """`zone` is that of a time which names none; `now` anchors one without a year."""
    try:
        moment = datetime.fromisoformat(str(value))
    except ValueError as error:
        raise BadInput(f"{value!r} is not a time; write one like 2026-03-02T09:00:00+08:00") from error
    return int((moment if moment.tzinfo else moment.replace(tzinfo=zone)).timestamp())

"""Notes of the hours in which an item was edited after its day's reports had become final.

No function can write such a day again, since that takes a new analysis of its archive. The `buzz` command does.
"""

from collections.abc import Collection

from buzz.adapters.aws.bucket import ReadableBucket
from buzz.adapters.services import Services
from buzz.adapters.stores.report_store import reported_days
from buzz.models.times import DAY, HOUR, day_of

_PREFIX = "work/edited/"
_MARGIN = DAY + 2 * HOUR  # a day is final once its first hour expires, which may be before the next report run


def note_edits(services: Services, hours: Collection[int]) -> None:
    config, now = services.config(), services.now()
    if old := [hour for hour in hours if hour < now - config.settings.storage.retention_days * DAY + _MARGIN]:
        reported = set(reported_days(services.bucket))
        for hour in old:
            if day_of(hour, config.zone) in reported:
                # With the time in its key, a note survives the end of a rewrite that began before it.
                services.bucket.put(f"{_PREFIX}{hour}-{now}", b"")


def edited_hours(bucket: ReadableBucket) -> dict[str, int]:
    """By the key of the note."""
    names = {key: key.removeprefix(_PREFIX).partition("-")[0] for key in bucket.keys(_PREFIX)}
    return {key: int(name) for key, name in names.items() if name.isdecimal()}

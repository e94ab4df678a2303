"""Before a local round: has damaged derived files made again. Files on a disk break, where objects in S3 do not."""

import logging
import re
from datetime import date

from msgspec import structs

from buzz.adapters.aws.bucket import ReadableBucket
from buzz.adapters.services import Services
from buzz.adapters.stores import event_store, hour_files, story_book
from buzz.adapters.stores.damage_survey import damage_in, keys_to_survey
from buzz.adapters.stores.stored_history import StoredHistory
from buzz.adapters.stores.story_records import recorded_book
from buzz.stages.radar import publishing as radar
from buzz.stages.rebuild import send_hour_again
from buzz.stages.report.publishing import PROGRESS_KEY, Progress

_BY_DAY = "reports/daily/", "aggregates/", "own/", "stories/"
_EVENTS = event_store.LATEST_KEY, event_store.DEMAND_KEY
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_OBJECTS, _BYTES = 2000, 50_000_000  # of each kind: all that ordinary volumes keep


def mend(services: Services, files: ReadableBucket) -> None:
    """`files` is the same bucket, read without the emulator."""
    derived = keys_to_survey(files, (hour_files.PREFIX, story_book.KEY, *_BY_DAY, *_EVENTS), _OBJECTS, _BYTES)
    keys = [damage.key for damage in damage_in(files, derived)]
    # A day without a word has empty aggregates too, so these are written again without being called damaged.
    empty = [found.key for found in files.listing("aggregates/") if not found.size]
    touched = StoredHistory(services).refresh().touched
    damaged = {hour for hour in map(hour_files.hour_of_key, keys) if hour is not None}
    for hour in sorted(damaged | (touched.keys() - set(hour_files.stored_hours(files)))):
        send_hour_again(services, hour)
        services.bucket.delete([hour_files.hour_key(hour)] if hour in damaged else [])
    if story_book.KEY in keys:
        story_book.write_book(services.bucket, recorded_book(files))
    days = _DATE.findall(" ".join(key for key in (*keys, *empty) if key.startswith(_BY_DAY)))
    if days and (progress := services.state.get(PROGRESS_KEY, Progress)):
        for day in map(date.fromisoformat, days):
            progress.value.days.pop(day, None)
            progress.value.story_days.pop(day, None)
        services.state.put(PROGRESS_KEY, progress.value)
    if set(keys) & set(_EVENTS) and (published := services.state.get(radar.ROW, radar.Published)):
        services.state.replace(radar.ROW, structs.replace(published.value, due=0), published)
    for key in keys:
        logging.getLogger("buzz").warning("%s is damaged, and is made again if its day is still kept", key)

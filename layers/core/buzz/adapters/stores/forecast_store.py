"""The forecasts from kept history: the latest of all places in one object, and each place's as it was on each day."""

from collections.abc import Collection
from datetime import date

from buzz.adapters.aws.bucket import ReadableBucket, Stored, WritableBucket
from buzz.adapters.stores.codec import pack, unpack
from buzz.adapters.stores.damage import skipping_damage
from buzz.models.forecast import FORMAT, Forecasts, KeptForecast

PREFIX = "work/forecasts/"
LATEST_KEY = f"{PREFIX}latest"


def read_forecasts(bucket: WritableBucket) -> tuple[Forecasts, Stored | None]:
    """Damaged ones count as none, so that the radar makes them again."""
    if stored := bucket.get_stored(LATEST_KEY):
        with skipping_damage():
            return unpack(LATEST_KEY, stored.body, Forecasts, FORMAT), stored
    return Forecasts(), stored


def write_forecasts(bucket: WritableBucket, forecasts: Forecasts, read: Stored | None) -> None:
    if forecasts.places:
        bucket.replace(LATEST_KEY, pack(forecasts), read)
    else:
        bucket.delete([LATEST_KEY])


def keep_daily(bucket: WritableBucket, place_id: str, made: KeptForecast) -> None:
    plain = KeptForecast(
        place=made.place, is_airport=made.is_airport, city=made.city, made_on=made.made_on, days=made.days
    )
    bucket.put(f"{PREFIX}{place_id}/{made.made_on}", pack((FORMAT, plain)))


def read_daily(bucket: ReadableBucket, place_id: str, day: date) -> KeptForecast | None:
    """The last that was made on or before the day."""
    key = max((key for key in bucket.keys(f"{PREFIX}{place_id}/") if key <= f"{PREFIX}{place_id}/{day}"), default=None)
    return unpack(key, bucket.get(key) or b"", KeptForecast, FORMAT) if key else None


def remove_forecasts(bucket: WritableBucket, place_ids: Collection[str]) -> None:
    bucket.delete([key for place_id in place_ids for key in bucket.keys(f"{PREFIX}{place_id}/")])
    forecasts, stored = read_forecasts(bucket)
    gone = [forecasts.places.pop(place_id).place for place_id in place_ids if place_id in forecasts.places]
    forecasts.alerts = [alert for alert in forecasts.alerts if alert["place"] not in gone]
    write_forecasts(bucket, forecasts, stored)

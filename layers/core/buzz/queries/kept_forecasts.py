"""Which forecasts from kept history may this reader see? Every door asks here."""

from datetime import date

from buzz.adapters.aws.bucket import WritableBucket
from buzz.adapters.stores.forecast_store import read_daily, read_forecasts
from buzz.models.audience import Audience
from buzz.models.forecast import KeptForecast


def kept_forecasts(bucket: WritableBucket, audience: Audience, as_of: date | None = None) -> dict[str, KeptForecast]:
    """By place, in order. With `as_of`, as they were at the end of that day."""
    places = read_forecasts(bucket)[0].places if audience.sees_forecasts else {}
    found = (read_daily(bucket, name, as_of) for name in places) if as_of else places.values()
    return {kept.place: kept for kept in sorted(filter(None, found), key=lambda kept: kept.place) if kept.days}

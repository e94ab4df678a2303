"""The planner's daily figures, one object for each place. Of the functions, only the radar may read them."""

from dataclasses import replace
from datetime import date

from msgspec import Struct

from buzz.adapters.aws.bucket import ReadableBucket, WritableBucket
from buzz.adapters.stores.codec import pack, unpack
from buzz.events.demand.areas import Area
from buzz.events.forecast.history import Series
from buzz.events.listings.rows import short_hash
from buzz.events.places.gazetteer import Place
from buzz.events.places.lookup import named_place

PREFIX = "kept-history/"
_FORMAT = 1


class _Kept(Struct):
    label: str
    place: str
    is_airport: bool
    country: str | None
    values: dict[date, float]
    format: int = _FORMAT


def id_of(area: Area) -> str:
    return short_hash(area.name, area.is_airport)


def history_versions(bucket: ReadableBucket) -> dict[str, str]:
    """By id. A version changes with the content, but a folder has none."""
    return {found.key.removeprefix(PREFIX): found.etag for found in bucket.listing(PREFIX)}


def read_series(bucket: ReadableBucket, place_id: str) -> Series | None:
    body = bucket.get(PREFIX + place_id)
    return None if body is None else _series(PREFIX + place_id, body)


def keep_series(bucket: WritableBucket, sent: Series) -> tuple[Series, dict[int, float]]:
    """Lays its days over those that are kept. Returns the whole, and the values as they were before."""
    key = PREFIX + id_of(sent.area)
    stored, area = bucket.get_stored(key), sent.area
    before = _series(key, stored.body).values if stored else {}
    values = dict(sorted((before | sent.values).items()))
    if values != before:
        dated = {date.fromordinal(day): value for day, value in values.items()}
        bucket.replace(key, pack(_Kept(sent.label, area.name, area.is_airport, area.place.country, dated)), stored)
    return replace(sent, values=values), before


def _series(key: str, body: bytes) -> Series:
    kept = unpack(key, body, _Kept, _FORMAT)
    if kept.is_airport:
        area = Area.airport(kept.place)
    else:
        area = Area(kept.place, named_place(kept.place, kept.country) or Place(country=kept.country))
    return Series(kept.label, area, {day.toordinal(): value for day, value in kept.values.items()})

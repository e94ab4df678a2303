"""The radar's published files."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import msgspec

from buzz.adapters.aws.bucket import ReadableBucket, S3Bucket
from buzz.adapters.stores.codec import decode_json
from buzz.adapters.stores.damage import sound_lines, with_lines
from buzz.models.event import Change
from buzz.models.times import iso

LATEST_KEY = "events/latest.json"
DEMAND_KEY = "events/demand.json"
DAILY_PREFIX = "events/daily/"
CHANGES_PREFIX = "events/changes/"

_decode = msgspec.json.Decoder(dict[str, Any]).decode


def read_events(bucket: ReadableBucket) -> dict[str, Any] | None:
    return _read(bucket, LATEST_KEY)


def read_demand(bucket: ReadableBucket) -> dict[str, Any] | None:
    return _read(bucket, DEMAND_KEY)


def read_changes(bucket: ReadableBucket, since: int) -> list[dict[str, Any]]:
    """Those later than `since`, oldest first."""
    after = iso(max(since, 0))
    keys = (key for key in bucket.keys(CHANGES_PREFIX) if key >= CHANGES_PREFIX + after[:10])
    changes = (change for key in keys for change in sound_lines(key, bucket.get(key), _decode))
    return sorted((change for change in changes if change["at"] > after), key=lambda change: change["at"])


def log_changes(bucket: S3Bucket, changes: Iterable[Change]) -> None:
    """One file for each UTC day. A change that is there already is not added again."""
    days: dict[str, list[Change]] = defaultdict(list)
    for change in changes:
        days[change.at[:10]].append(change)
    for day, logged in days.items():
        key = f"{CHANGES_PREFIX}{day}.jsonl"
        stored = bucket.get_stored(key)
        body = stored.body if stored else b""
        known = {change["change_id"] for change in sound_lines(key, body, _decode)}
        if lines := [msgspec.json.encode(change) for change in logged if change.change_id not in known]:
            bucket.replace(key, with_lines(body, lines), stored)


def _read(bucket: ReadableBucket, key: str) -> dict[str, Any] | None:
    body = bucket.get(key)
    return None if body is None else decode_json(key, body, dict[str, Any])

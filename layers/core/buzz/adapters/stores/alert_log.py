"""`alerts/YYYY-MM-DD.jsonl`, by the user's days, in the time zone that was set when each alert was logged."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import UTC, date, tzinfo
from typing import Any

import msgspec

from buzz.adapters.aws.bucket import ReadableBucket, S3Bucket
from buzz.adapters.stores.damage import sound_lines, with_lines
from buzz.models.alert import Alert
from buzz.models.times import HOUR, day_of, days_between

_MOST_BEHIND, _MOST_AHEAD = 12 * HOUR, 14 * HOUR  # of any time zone, against UTC
_decode = msgspec.json.Decoder(dict[str, Any]).decode


def read_alerts(bucket: ReadableBucket, day: date) -> list[Alert]:
    return sound_lines(_key(day), bucket.get(_key(day)), lambda line: Alert.from_record(_decode(line)))


def read_records(bucket: ReadableBucket, day: date) -> list[dict[str, Any]]:
    """As they were logged, for `rewrite_alerts`."""
    return sound_lines(_key(day), bucket.get(_key(day)), _decode)


def alerts_between(read_day: Callable[[date], list[Alert]], start: int, end: int) -> list[Alert]:
    """From `start` up to `end`, oldest first. They are looked for under the date that any time zone gives them."""
    first, last = day_of(start - _MOST_BEHIND, UTC), day_of(end - 1 + _MOST_AHEAD, UTC)
    logged = (alert for day in days_between(first, last) for alert in read_day(day))
    within = {alert.alert_id: alert for alert in logged if start <= alert.at < end}
    return sorted(within.values(), key=lambda alert: alert.at)


def alerted_days(bucket: ReadableBucket) -> list[date]:
    """Oldest first."""
    names = (key.removeprefix("alerts/") for key in bucket.keys("alerts/"))
    return [date.fromisoformat(name[:10]) for name in names if name[10:] == ".jsonl"]


def log_alerts(bucket: S3Bucket, alerts: Iterable[Alert], zone: tzinfo) -> None:
    """An alert that is logged already stays as it is."""
    by_day = defaultdict(list)
    for alert in alerts:
        by_day[day_of(alert.at, zone)].append(alert)
    for day, todays in by_day.items():
        body = bucket.get(_key(day)) or b""
        logged = {record["alert_id"] for record in sound_lines(_key(day), body, _decode)}
        new = {alert.alert_id: alert for alert in todays if alert.alert_id not in logged}
        bucket.put(_key(day), with_lines(body, [msgspec.json.encode(alert.record()) for alert in new.values()]))


def rewrite_alerts(bucket: S3Bucket, day: date, records: list[dict[str, Any]]) -> None:
    if records:
        bucket.put(_key(day), msgspec.json.Encoder().encode_lines(records))
    else:
        bucket.delete([_key(day)])


def _key(day: date) -> str:
    return f"alerts/{day}.jsonl"

"""Sending archived items through the pipeline again. Each takes the place of its stored entry."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

import msgspec

from buzz.adapters.aws.batches import chunks
from buzz.adapters.services import Services
from buzz.adapters.stores import archive
from buzz.adapters.stores.damage import Damaged, unpacking
from buzz.adapters.stores.set_aside import keep_damaged
from buzz.adapters.stores.short_hours import short_hours
from buzz.ledger.fold import oldest_counted_hour
from buzz.models.times import DAY, iso
from buzz.sources.records.messages import REBUILD, envelopes

_RECORDS_PER_SEND = 5000
_PREFIXES = archive.ITEMS, archive.SIGHTINGS
_decode = msgspec.json.Decoder(dict[str, Any]).decode


def archived_keys(services: Services) -> list[str]:
    """The archive's objects within the retention, oldest first."""
    oldest = iso(oldest_counted_hour(services.now(), services.config()))
    keys = [key for prefix in _PREFIXES for key in services.bucket.keys(prefix) if key.endswith(".jsonl.gz")]
    return sorted((key for key in keys if archive.hour_stamp(key) >= oldest[:13]), key=archive.hour_stamp)


def send_again(services: Services, keys: Iterable[str], stage: str = REBUILD) -> tuple[int, list[Damaged]]:
    """Returns how many records were sent, and the objects that were skipped. Those hours stay as they are."""
    skipped: list[Damaged] = []

    def records() -> Iterator[dict[str, Any]]:
        for key in keys:
            try:
                with unpacking(key):
                    lines = archive.read_lines(services.bucket, key)
                    deque(map(_decode, lines), 0)  # all or none, and a busy hour is too large to hold decoded
            except Damaged as damage:
                keep_damaged(services.bucket, stage, damage, b"", services.now())
                skipped.append(damage)
            else:
                yield from map(_decode, lines)

    return send_as_history(services, records(), again=True), skipped


def send_hour_again(services: Services, hour: int, stage: str = REBUILD) -> None:
    if hour >= oldest_counted_hour(services.now(), services.config()):
        send_again(services, [archive.hour_key(prefix, hour) for prefix in _PREFIXES], stage)


def send_copy(services: Services, records: Iterable[dict[str, Any]]) -> int:
    """A known item stays as it is, unless its hour has lost items: only one that is sent `again` is archived again."""
    short = {archive.hour_stamp(damage.key) for damage in short_hours(services.bucket, 0, services.now() + DAY)}
    runs = groupby(records, lambda record: record["produced_at"][:13] in short)
    return sum(send_as_history(services, run, again=again) for again, run in runs)


def send_as_history(services: Services, records: Iterable[dict[str, Any]], *, again: bool = False) -> int:
    """They are counted and train baselines, but are never news. Returns how many were sent."""
    sent = 0
    for batch in chunks(records, _RECORDS_PER_SEND):
        services.items.send(envelopes("items", REBUILD, batch, services.now(), {"seed": True, "again": again}))
        sent += len(batch)
    return sent

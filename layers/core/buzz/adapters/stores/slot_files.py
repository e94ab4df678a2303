"""A busy hour's slots in the bucket. Each is packed as a working set is, and has its summary beside it."""

import zlib
from collections.abc import Iterator

import msgspec

from buzz.adapters.aws.bucket import ReadableBucket
from buzz.adapters.stores import hour_files
from buzz.adapters.stores.damage import skipping_damage, unpacking
from buzz.config.config import Config
from buzz.ledger.busy.slots import SlotSummary, summary_of
from buzz.models.times import from_iso, slots_of

_SUMMARY = ".summary"


def slot_keys(hour: int) -> Iterator[str]:
    return (key for slot in slots_of(hour) for key in (hour_files.slot_key(slot), summary_key(slot)))


def summary_key(slot: int) -> str:
    return hour_files.slot_key(slot) + _SUMMARY


def summarised_hours(bucket: ReadableBucket) -> set[int]:
    stamps = (key.removeprefix(hour_files.SLOTS) for key in bucket.keys(hour_files.SLOTS) if key.endswith(_SUMMARY))
    return {from_iso(f"{stamp[:13]}:00:00Z") for stamp in stamps}


def read_summary(bucket: ReadableBucket, slot: int, config: Config) -> SlotSummary | None:
    """One that is damaged is worked out again from its slot."""
    if (body := bucket.get(summary_key(slot))) is None:
        return None
    with skipping_damage(), unpacking(summary_key(slot)):
        summary = msgspec.msgpack.decode(zlib.decompress(body), type=SlotSummary)
        hour_files.share_strings(summary.sample)
        return summary
    with skipping_damage():
        return summary_of(hour_files.read_slot(bucket, slot), config)
    return None

"""Retrying dead letters and items that were set aside."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from buzz.adapters.services import Services
from buzz.adapters.stores import set_aside
from buzz.adapters.stores.set_aside import Rejected
from buzz.models.errors import BadInput
from buzz.sources.records.items import parse_record, read_item
from buzz.sources.records.messages import REDRIVE, envelopes

# These stages set aside item records. A broken reply needs no retry: its source is polled again anyway.
_ITEM_STAGES = ("process", "replay", "ingest")


@dataclass
class Redriven:
    dead_letters: int = 0
    items: int = 0
    still_bad: Counter[str] = field(default_factory=Counter)  # by reason


def redrive(services: Services, dry_run: bool) -> Redriven:
    done = Redriven()
    for dead, live in (("BUZZ_ITEM_DEAD_LETTERS", services.items), ("BUZZ_OUTBOX_DEAD_LETTERS", services.outbox)):
        done.dead_letters += services.queue(dead).depth() if dry_run else services.queue(dead).move_to(live)
    for stage in _ITEM_STAGES:
        for key in list(services.bucket.keys(f"{set_aside.PREFIX}{stage}/")):
            good, bad = _sort_out(services, key, done.still_bad)
            done.items += len(good)
            if good and not dry_run:
                services.items.send(envelopes("items", REDRIVE, good, services.now()))
                set_aside.keep_only(services.bucket, key, bad)
    return done


def _sort_out(services: Services, key: str, reasons: Counter[str]) -> tuple[list[dict[str, Any]], list[Rejected]]:
    """The records that today's code and configuration accept, and the rest."""
    good, bad, uploaded = [], [], key.startswith(f"{set_aside.PREFIX}ingest/")
    for rejected in set_aside.read_set_aside(services.bucket, key):
        try:
            record = parse_record(rejected.original)
            record = _as_uploaded(record, rejected) if uploaded else record
            read_item(record, services.config(), services.now())
            good.append(record)
        except BadInput as error:
            reasons[str(error)] += 1
            bad.append(rejected)
    return good, bad


def _as_uploaded(record: dict[str, Any], rejected: Rejected) -> dict[str, Any]:
    """An export's own source and channel must not count now, if they would not have in the upload."""
    source = rejected.source or record.get("source")
    if record.get("source") == source and "produced_at" in record:
        return {"channel": None} | record
    return record | {"source": source, "channel": None}

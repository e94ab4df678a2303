"""python -m benchmarks.full_window [NEW...]: a cold detector's dearest tick, on a full window of generated posts.

NEW posts get their angles, and the window is merged, regrouped and searched for alerts. Folding is left out.
"""

import json
import multiprocessing
import sys
import time
from collections.abc import Callable
from typing import Any

import msgspec

from benchmarks.container import peak_mb
from benchmarks.generated import Stream
from buzz.adapters.gc_tuning import collect_rarely
from buzz.adapters.stores.config_store import read_folder
from buzz.alerts.detector import Detector, SignalStates
from buzz.config.config import Config
from buzz.ledger.baseline import Baseline, build_baseline
from buzz.ledger.counts import count_hour
from buzz.ledger.hour import HourChange, WorkingSet
from buzz.models.entry import Entry
from buzz.models.times import DAY, HOUR, from_iso, hour_of
from buzz.sources.records.items import read_item
from buzz.stages.arrivals import Preparer
from buzz.stories.book import StoryBook
from buzz.stories.grouper import Grouper
from buzz.stories.store import MemoryStoryLedger
from buzz.stories.window import MAX_ITEMS

_NOW = from_iso("2026-03-10T17:50:00Z")
_PER_DAY = 1_000_000


def generated_window() -> bytes:
    """The entries with their angles, and a baseline of a day of such hours."""
    config = Config(read_folder(None))
    preparer, records = Preparer(config, archived=False), Stream(_PER_DAY).between(_NOW - HOUR // 2, _NOW)
    entries = [one.entry for one in preparer.prepare_all([read_item(record, config, _NOW) for record in records])][
        -MAX_ITEMS:
    ]
    entries.sort(key=lambda entry: entry.order)
    end, counts = hour_of(_NOW) - 2 * HOUR, count_hour(hour_of(_NOW), entries, config)
    hours = (msgspec.structs.replace(counts, hour=hour, first_live=hour) for hour in range(end - DAY, end, HOUR))
    baseline = build_baseline(hours, end - DAY, end, config)
    Grouper(_ledger(entries, baseline), config).assign_angles(entries, _NOW)
    return msgspec.msgpack.encode((entries, baseline))


def measure(window: bytes, count: int) -> dict[str, Any]:
    """Needs a process of its own. The memory includes the entries."""
    collect_rarely()
    config, bare = Config(read_folder(None)), peak_mb()
    entries, baseline = msgspec.msgpack.decode(window, type=tuple[list[Entry], Baseline])
    ledger, new = _ledger(entries, baseline), entries[-count:]
    ledger.save_stories(StoryBook(regrouped_at=_NOW))
    for entry in new:
        entry.angle = ""
    detector = Detector(ledger, config)

    def regroup() -> None:
        ledger.save_stories(msgspec.structs.replace(ledger.stories(), regrouped_at=0))
        detector.grouper.update(new, (), 0, _NOW)

    seconds = {
        "angles": _seconds(lambda: detector.grouper.assign_angles(new, _NOW)),
        "merge": _seconds(lambda: detector.grouper.update(new, (), 0, _NOW)),
        "regroup": _seconds(regroup),
        "alerts": _seconds(lambda: detector.step(SignalStates(), new, [], 0, _NOW)),
    }
    return {"new": count, **seconds, "seconds": round(sum(seconds.values()), 1), "megabytes": peak_mb() - bare}


def _ledger(entries: list[Entry], baseline: Baseline) -> MemoryStoryLedger:
    ledger = MemoryStoryLedger()
    ledger.begin([HourChange(WorkingSet(hour_of(_NOW), entries))])
    ledger.save_baseline(baseline)
    return ledger


def _seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return round(time.process_time() - started, 1)


if __name__ == "__main__":
    generated = generated_window()
    for new_items in [int(argument) for argument in sys.argv[1:]] or [3500, MAX_ITEMS]:
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            print(json.dumps(pool.apply(measure, (generated, new_items))), flush=True)

"""python -m benchmarks.floods [ITEMS...]: the detector's CPU time for an hour's flood of near-identical items.

The items are generated. They come tick by tick, or all at once as after an outage, and then in passes of the fold.
"""

import json
import random
import sys
import time
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any

from benchmarks.generated import Stream
from buzz.adapters.gc_tuning import collect_rarely
from buzz.adapters.stores.config_store import read_folder
from buzz.alerts.detector import Detector
from buzz.alerts.tick import Commit, step
from buzz.config.config import Config
from buzz.ledger.fold import Fold
from buzz.models.arrival import Arrival
from buzz.models.times import DAY, HOUR, from_iso, iso
from buzz.sources.records.items import read_item
from buzz.stages.arrivals import Preparer
from buzz.stages.backtest import tick_after
from buzz.stories.store import MemoryStoryLedger

_START = from_iso("2026-03-10T09:00:00Z")
_USUAL_A_DAY = 200
_OPENINGS = ("Hello,", "Urgent:", "Please help,", "Again!", "Dear team,", "")
_FLOODS: dict[str, tuple[str, Callable[[random.Random], str]]] = {
    "tickets": ("own", lambda rng: f"更新后一打开就闪退，订单 {rng.randrange(10**9)} 无法支付"),
    "reworded_tickets": (
        "own",
        lambda rng: f"{rng.choice(_OPENINGS)} the app crashes since the update and order {_name(rng)} cannot be paid",
    ),
    "posts": ("community", lambda rng: f"@{_name(rng)} 更新后一打开就闪退，订单 A{rng.randrange(10**6)} 无法支付"),
}


def measure(kind: str, count: int, *, at_once: bool) -> dict[str, Any]:
    config, ledger = Config(read_folder(None)), MemoryStoryLedger()
    detector, commit, passes = Detector(ledger, config), Commit(), []

    def tick(now: int, arrivals: Sequence[Arrival]) -> Commit:
        fold = Fold(ledger, detector.grouper.assign_angles, commit.generation + 1, now, config)
        size = config.settings.storage.fold_items
        for start in range(0, len(arrivals), size):
            began = time.process_time()
            fold.add(arrivals[start : start + size])
            passes.append(time.process_time() - began)
        return step(commit, ledger, detector, now, config)

    usual = list(Stream(_USUAL_A_DAY).between(_START - 3 * DAY, _START - 1))
    commit = tick(_START, _prepared(usual, config))
    flood = _prepared(_flood(kind, count), config)
    passes.clear()
    began = time.process_time()
    for now, arrived in groupby(flood, lambda one: _START + HOUR if at_once else tick_after(one.entry.at)):
        commit = tick(now, list(arrived))
    angles = {arrival.entry.angle for arrival in flood}
    return {
        "seconds": round(time.process_time() - began, 1),
        "longest_pass": round(max(passes), 1),
        "angles": len(angles),
        "stories": len(set(map(ledger.stories().story_of, angles))),
        "alerts": len(commit.pending),
    }


def _flood(kind: str, count: int) -> list[dict[str, Any]]:
    (channel, text), rng = _FLOODS[kind], random.Random(0)
    return [
        {
            "message_id": f"flood-{number}",
            "source": "support" if channel == "own" else f"forum-{number % 10}",
            "channel": channel,
            "author": _name(rng),
            "produced_at": iso(_START + 1 + number * (HOUR - 1) // count),
            "content": text(rng),
        }
        for number in range(count)
    ]


def _name(rng: random.Random) -> str:
    return "".join(rng.choices("bcdfghjklmnpqrtvwxz", k=8))


def _prepared(records: Sequence[dict[str, Any]], config: Config) -> list[Arrival]:
    preparer = Preparer(config, archived=False)
    return preparer.prepare_all([read_item(record, config, _START + HOUR) for record in records])


if __name__ == "__main__":
    collect_rarely()
    for kind in _FLOODS:
        for count in [int(argument) for argument in sys.argv[1:]] or [10_000, 50_000]:
            for at_once in (False, True):
                found = measure(kind, count, at_once=at_once)
                print(json.dumps({"flood": kind, "items": count, "at_once": at_once, **found}), flush=True)

"""A local stack that is as full as if it had run for over a week at a given rate.

Analysing eight million items would take hours. So two generated hours go through the real fold, and copies of them,
with other ids, times and rare words, fill the rest: three days of working sets, and counts for the baseline's span.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from msgspec import structs

from benchmarks.generated import Stream
from buzz.adapters.stored_ledger import StoredLedger
from buzz.config.config import Config
from buzz.local.replay import FUNCTIONS
from buzz.local.stack import LocalStack
from buzz.models.entry import Entry
from buzz.models.times import DAY, HOUR, from_iso, hour_of
from buzz.records.items import read_item
from buzz.stages.arrivals import Preparer
from buzz.trends.counts import HourCounts
from buzz.trends.detector import Detector
from buzz.trends.fold import Fold
from buzz.trends.hour import HourChange, WorkingSet
from buzz.trends.ledger import MemoryLedger
from buzz.trends.reposts import SignatureTable

# The next hour ends with the day's heaviest work: a nearly full day to report, a new baseline and words to learn.
START = from_iso("2026-03-10T17:00:00Z")
_REAL_HOURS = 2


@contextmanager
def busy_stack(stream: Stream) -> Iterator[LocalStack]:
    with LocalStack({}, start=START, functions=FUNCTIONS) as stack:
        _fill(stack, _folded_hours(stream, stack.services.config()))
        yield stack


def _folded_hours(stream: Stream, config: Config) -> MemoryLedger:
    ledger, preparer = MemoryLedger(), Preparer(config, ())
    detector = Detector(ledger, config)
    for hour in range(START - _REAL_HOURS * HOUR, START, HOUR):
        items = (read_item(record, config, START) for record in stream.between(hour - 1, hour + HOUR - 1))
        Fold(ledger, detector, 0, hour + HOUR, config).add([preparer.prepare(item) for item in items])
    return ledger


def _fill(stack: LocalStack, real: MemoryLedger) -> None:
    settings = stack.services.config().settings
    hours = range(START - (settings.bursts.baseline_days + 1) * DAY, START, HOUR)
    ledger = StoredLedger(stack.services)
    ledger.take_lease(None)
    ledger.touch(hours, 1)
    for hour in hours:
        model = START - ((START - hour - HOUR) // HOUR % _REAL_HOURS + 1) * HOUR
        recent = hour >= START - settings.reposts.days * DAY - HOUR
        entries = _moved(real.entries(model), hour) if recent else []
        counts = real.counts(model)
        assert counts
        ledger.save(HourChange(WorkingSet(hour, entries)), SignatureTable.build(entries), _renamed(counts, hour))
    ledger.release()


def _moved(entries: Sequence[Entry], hour: int) -> list[Entry]:
    return [
        structs.replace(
            entry,
            id=f"{entry.id}-{hour}",
            at=entry.at - hour_of(entry.at) + hour,
            story=f"{entry.story}-{hour // (6 * HOUR)}",
        )
        for entry in entries
    ]


def _renamed(counts: HourCounts, hour: int) -> HourCounts:
    """Each hour's rarest words are its own, so the vocabulary grows faster than a real one."""
    names = {term: f"{term}{hour // HOUR}" for term, count in counts.terms.items() if count <= counts.floor + 1}
    return structs.replace(
        counts,
        hour=hour,
        first_live=hour,
        terms={names.get(term, term): count for term, count in counts.terms.items()},
        carriers={names.get(term, term): bits for term, bits in counts.carriers.items()},
    )

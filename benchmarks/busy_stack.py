"""A local stack that is as full as if it had run for over a week at a given rate.

Analysing eight million items would take hours. So one generated hour goes through the real fold, and copies of it,
with other ids, times and rare words, fill the rest: three days of working sets, and counts for the baseline's span.
At a rate that makes hours busy, the model is one slot.
"""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC

from msgspec import structs

from benchmarks.generated import Stream
from buzz.adapters.stores.busy_hours import StoredBusyHours
from buzz.adapters.stores.commit_row import COMMIT_KEY
from buzz.adapters.stores.hour_files import pack_hour, slot_key
from buzz.adapters.stores.stored_ledger import StoredLedger
from buzz.alerts.detector import Detector
from buzz.alerts.tick import Commit
from buzz.alerts.watch_alerts import WatchState, watch_step
from buzz.briefing.hours import summarise
from buzz.config.config import Config
from buzz.ledger.baseline import baseline_span, build_baseline
from buzz.ledger.busy.slots import SlotSummary, add_counts
from buzz.ledger.counts import HourCounts
from buzz.ledger.fold import Fold
from buzz.ledger.hour import HourChange, WorkingSet
from buzz.ledger.reposts_table import SignatureTable
from buzz.local.emulator.stack import LocalStack
from buzz.local.replay import FUNCTIONS
from buzz.models.entry import Entry
from buzz.models.times import DAY, HOUR, SLOT, day_of, from_iso, hour_of, iso, slots_of
from buzz.sources.records.items import read_item
from buzz.stages.arrivals import Preparer
from buzz.stages.report.publishing import PROGRESS_KEY, DayDone, Progress
from buzz.stages.report.story_days import DayRecorded
from buzz.stories.book import KnownStory, StoryBook
from buzz.stories.grouper import REGROUP_GAP
from buzz.stories.identity import MAX_BOOK_ANGLES
from buzz.stories.store import MemoryStoryLedger

# The next hour ends with the day's heaviest work: a nearly full day to report, a new baseline, words to learn and a
# regrouping of the stories.
START = from_iso("2026-03-10T17:00:00Z")
_MODEL_HOUR = START - HOUR
_SUMMARISED = 1000
_PER_SHARD = 1_000_000  # items a day


@contextmanager
def busy_stack(
    stream: Stream, files: Mapping[str, str], until: int = START, archived: Collection[int] = ()
) -> Iterator[LocalStack]:
    """`until` may lie within the hour after `START`, so that less of that hour is left to run.

    Only that hour and the `archived` ones have an archive and, if they are busy, entries in their slots.
    """
    with LocalStack(files, start=START, functions=FUNCTIONS) as stack:
        stack.set_shards(math.ceil(stream.per_day / _PER_SHARD))
        _fill(stack, _Model(stream, stack.services.config()), until, {*archived, START})
        yield stack


class _Model:
    def __init__(self, stream: Stream, config: Config) -> None:
        self.busy = stream.per_day * HOUR / DAY > config.settings.storage.busy_hour_items
        self.span = SLOT if self.busy else HOUR
        self.ledger, preparer = MemoryStoryLedger(), Preparer(config)
        records = stream.between(_MODEL_HOUR - 1, _MODEL_HOUR + self.span - 1)
        self._arrivals = preparer.prepare_all([read_item(record, config, START) for record in records])
        self.ledger.mark_busy([_MODEL_HOUR] * self.busy, 0, merged=True)
        Fold(self.ledger, Detector(self.ledger, config).grouper.assign_angles, 0, START, config).add(self._arrivals)
        self.summary = self.ledger.summary(_MODEL_HOUR)
        self._counts = add_counts(0, [self.summary.counts] * 12) if self.summary else self.ledger.counts(_MODEL_HOUR)

    def counts(self, hour: int) -> HourCounts:
        assert self._counts
        return _renamed(self._counts, hour)

    def starts(self, hour: int, until: int) -> range:
        return range(hour, min(hour + HOUR, until), self.span)

    def entries(self, hour: int, until: int) -> list[Entry]:
        copies = (_moved(self.ledger.entries(_MODEL_HOUR), start) for start in self.starts(hour, until))
        return [entry for copy in copies for entry in copy if entry.at <= until]

    def lines(self, hour: int, until: int) -> list[bytes]:
        lines = []
        for start in self.starts(hour, until):
            times = {at: iso(at - _MODEL_HOUR + start).encode() for at in range(_MODEL_HOUR, _MODEL_HOUR + self.span)}
            stamps = {at: iso(at).encode() for at in times}
            for entry, line in ((arrival.entry, arrival.line) for arrival in self._arrivals):
                if entry.at - _MODEL_HOUR + start <= until:
                    name = entry.id.encode()
                    lines.append(
                        line.replace(name, b"%b-%d" % (name, start)).replace(stamps[entry.at], times[entry.at])
                    )
        return lines


def _fill(stack: LocalStack, model: _Model, until: int, archived: Collection[int]) -> None:
    config = stack.services.config()
    settings, summaries = config.settings, StoredBusyHours(stack.services.bucket, config, own=False)
    hours = range(START - (settings.bursts.baseline_days + 1) * DAY, until, HOUR)
    recent = [hour for hour in hours if hour >= START - settings.reposts.days * DAY - HOUR]
    ledger = StoredLedger(stack.services)
    ledger.take_lease(None)
    ledger.touch(hours, 1)
    for hour in hours:
        entries, counts = model.entries(hour, until) if hour in recent else [], model.counts(hour)
        table = SignatureTable.build(() if model.busy else entries)
        ledger.save(HourChange(WorkingSet(hour, entries, sampled=model.busy)), table, counts)
        if entries and hour >= START - settings.report.curve_hours * HOUR:
            # A summary's size is bounded, so one of a sample is as large as one of the whole hour.
            summaries.save((1, summarise(entries[:: len(entries) // _SUMMARISED + 1], counts, config)))
        if hour in archived:
            ledger.archive_hour(hour, model.lines(hour, until))
    if model.busy:
        _fill_slots(
            stack, ledger, model, [slot for hour in recent for slot in slots_of(hour) if slot < until], archived
        )
    ledger.save_baseline(build_baseline(map(model.counts, hours), *baseline_span(until, hours[0], config), config))
    ledger.save_stories(_full_book())
    ledger.release()
    stack.services.state.replace(COMMIT_KEY, Commit(generation=1, watch=_warm_watch(model.ledger, config)), None)
    reported = {day_of(hour, UTC): DayDone(1, START) for hour in hours}
    recorded = {day: DayRecorded(1, START) for day in sorted(reported)[:-1]}
    progress = Progress(generation=1, first_items_at=hours[0], days=reported, story_days=recorded)
    stack.services.state.put(PROGRESS_KEY, progress)


def _fill_slots(
    stack: LocalStack, ledger: StoredLedger, model: _Model, slots: Sequence[int], archived: Collection[int]
) -> None:
    assert model.summary
    entries = model.ledger.slot(_MODEL_HOUR).entries
    signatures_alone = pack_hour(WorkingSet(0), SignatureTable.build(entries).pack())
    for slot in slots:
        if hour_of(slot) in archived:
            ledger.save_slot(WorkingSet(slot, _moved(entries, slot)))
            counts = structs.replace(model.summary.counts, first_live=slot)
            ledger.save_summary(slot, SlotSummary(counts, _moved(model.summary.sample, slot)))
        else:
            stack.services.bucket.put(slot_key(slot), signatures_alone)
    ledger.mark_busy(set(map(hour_of, slots)), 1, merged=True)


def _full_book() -> StoryBook:
    stories = (tuple(f"{first + n:014x}" for n in range(4)) for first in range(0, MAX_BOOK_ANGLES, 4))
    known = {angles[0]: KnownStory(angles, START - DAY, START - DAY) for angles in stories}
    return StoryBook(known, regrouped_at=START + HOUR - REGROUP_GAP)


def _warm_watch(real: MemoryStoryLedger, config: Config) -> WatchState:
    """As if the watch groups had learned from the generated hour for a day."""
    state, _ = watch_step(WatchState(), [], real, _MODEL_HOUR - HOUR, config)
    state, _ = watch_step(state, [], real, START + config.settings.watch.window_hours * HOUR, config)
    groups = {key: structs.replace(group, hours=DAY // HOUR) for key, group in state.groups.items()}
    return WatchState(START - config.settings.watch.window_hours * HOUR, groups)


def _moved(entries: Sequence[Entry], start: int) -> list[Entry]:
    return [
        structs.replace(
            entry,
            id=f"{entry.id}-{start}",
            at=entry.at - _MODEL_HOUR + start,
            angle=entry.angle and f"{entry.angle}-{start // (6 * HOUR)}",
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

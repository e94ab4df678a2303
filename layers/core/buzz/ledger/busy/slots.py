"""When an hour is busy, and how its slots add up. Both depend on the items alone, never on the number of shards."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import accumulate, count, repeat

from msgspec import Struct

from buzz.config.config import Config
from buzz.ledger.counts import MAX_CARRIERS, HourCounts, count_fully, count_hour, trimmed
from buzz.ledger.hour import WorkingSet
from buzz.models.entry import Entry
from buzz.models.times import HOUR, SLOT, slot_of, slots_of


class SlotSummary(Struct):
    """All that the hour needs of a slot."""

    counts: HourCounts  # of every term
    sample: list[Entry]


def summary_of(slot: WorkingSet, config: Config) -> SlotSummary:
    sample = [entry for entry in slot.entries if entry.stands_for]
    return SlotSummary(count_fully(slot.hour, slot.entries, config), sample)


def head_start(config: Config) -> int:
    """No hour is busy with only this many items, however early in it they come."""
    return config.settings.storage.busy_hour_items // 4


def is_busy(hour: int, times: Collection[int], config: Config) -> bool:
    """Whether its items run ahead of `busy_hour_items` an hour. Further items never undo that."""
    lead = head_start(config)
    pace = (config.settings.storage.busy_hour_items - lead) * SLOT / HOUR
    by_slot = Counter(map(slot_of, times))
    so_far = accumulate(by_slot[slot] for slot in slots_of(hour))
    return any(items > lead + pace * slots for slots, items in enumerate(so_far, 1))


def add_counts(hour: int, parts: Iterable[HourCounts], weights: Sequence[int] = ()) -> HourCounts:
    """The counts of an hour from the full counts of its parts, oldest first. It holds one part at a time."""
    whole, news, own = _Sum(hour), _Sum(hour), _Sum(hour)
    for part, weight in zip(parts, weights or repeat(1), strict=bool(weights)):
        is_mixed = len({channel == "own" for channel in (*whole.counts.channels, *part.channels)}) > 1
        if is_mixed and not (news.counts.items or own.counts.items):  # until now the whole was one of the halves
            (own if "own" in whole.counts.channels else news).add(whole.finished(), 1)
        whole.add(part, weight)
        if is_mixed:
            news.add(part.half(own=False) or HourCounts(hour), weight)
            own.add(part.half(own=True) or HourCounts(hour), weight)
    if news.counts.items and own.counts.items:
        whole.counts.halves = news.finished(), own.finished()
    return trimmed(whole.finished())


def estimate_counts(hour: int, entries: Iterable[Entry], config: Config) -> HourCounts:
    """The counts of the items that some entries stand for. Outside a busy hour they are exact."""
    by_weight = defaultdict(list)
    for entry in entries:
        by_weight[entry.stands_for].append(entry)
    if by_weight.keys() <= {1}:
        return count_hour(hour, by_weight[1], config)
    return add_counts(hour, [count_fully(hour, part, config) for part in by_weight.values()], list(by_weight))


class _Sum:
    def __init__(self, hour: int) -> None:
        self.counts, self._carriers = HourCounts(hour), _Carriers()

    def add(self, part: HourCounts, weight: int) -> None:
        whole = self.counts
        whole.items += part.items * weight
        whole.first_live = min(filter(None, (whole.first_live, part.first_live)), default=0)
        for field in ("terms", "reposted", "backlog", "sources", "channels", "watch"):
            total = getattr(whole, field)
            for name, uses in getattr(part, field).items():
                total[name] = total.get(name, 0) + uses * weight
        whole.shown = part.shown | whole.shown
        self._carriers.add(part)

    def finished(self) -> HourCounts:
        self.counts.sources = dict(Counter(self.counts.sources).most_common())
        self.counts.carriers = self._carriers.among(list(self.counts.sources))
        return self.counts


class _Carriers:
    """Each part numbers its own sources, so its bits must move to the hour's places once those are known."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self._parts: list[tuple[list[str], array[int], array[int]]] = []

    def add(self, part: HourCounts) -> None:
        terms = array("q", map(self._numbers.__getitem__, part.carriers))
        self._parts.append((list(part.sources)[:MAX_CARRIERS], terms, array("q", part.carriers.values())))

    def among(self, sources: Sequence[str]) -> dict[str, int]:
        import numpy as np  # notify reads the briefing's records, and has no numpy

        places = {source: place for place, source in enumerate(sources[:MAX_CARRIERS])}
        bits = np.zeros(len(self._numbers), np.int64)
        for own_sources, terms, own_bits in self._parts:
            for place, source in enumerate(own_sources):
                if source in places:
                    bits[np.asarray(terms)] |= (np.asarray(own_bits) >> place & 1) << places[source]
        return dict(zip(self._numbers, bits.tolist(), strict=True))

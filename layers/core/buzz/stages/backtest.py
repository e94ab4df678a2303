"""The same preparing, folding and stepping as on AWS, in memory."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

from buzz.config.config import Config
from buzz.models.alert import Alert
from buzz.models.item import Item
from buzz.models.times import HOUR, TICK
from buzz.stages.arrivals import Preparer
from buzz.trends.detector import Detector, DetectorState
from buzz.trends.fold import Fold
from buzz.trends.ledger import MemoryLedger
from buzz.trends.tick import Commit, step

# Ticks go on this long after the last item, so that a burst which must be held can still alert.
RUN_OUT = HOUR // 2


def in_arrival_order(items: Iterable[Item]) -> list[Item]:
    return sorted(items, key=lambda item: item.arrival)


def tick_after(at: int) -> int:
    """The first tick at or after a time."""
    return -(-at // TICK) * TICK


class Backtest:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._commit = Commit()
        self.ledger = MemoryLedger()
        self._detector = Detector(self.ledger, config)
        self._preparer = Preparer(config, ())
        self.now = 0
        self.tally: Counter[str] = Counter()

    @property
    def state(self) -> DetectorState:
        return self._commit.detector

    def run(self, items: Iterable[Item], until: int | None = None) -> Iterator[Alert]:
        """Alerts for items given in arrival order, up to the tick at or before `until`, else until the run-out ends."""
        for tick, arrived in groupby(items, lambda item: tick_after(item.arrival)):
            if until is not None and tick > until:
                break
            yield from self._idle_ticks(tick - TICK)
            yield from self._tick(tick, list(arrived))
        yield from self._idle_ticks(self.now + RUN_OUT if until is None else until - until % TICK)

    def _idle_ticks(self, last: int) -> Iterator[Alert]:
        if self.now:
            while (due := tick_after(max(self._commit.next_due, self.now + 1))) <= last:
                yield from self._tick(due, [])
            self.now = max(self.now, last)

    def _tick(self, now: int, items: list[Item]) -> list[Alert]:
        self.now = now
        if self._preparer.learned is not self.ledger.learned():
            self._preparer = Preparer(self._config, self.ledger.learned())
        fold = Fold(self.ledger, self._detector, self._commit.generation + 1, now, self._config)
        if items:
            fold.add([self._preparer.prepare(item) for item in items])
        self.tally.update(fold.tally)
        self._commit = step(self._commit, self.ledger, self._detector, now, self._config)
        alerts, self._commit.pending = self._commit.pending, []
        return alerts

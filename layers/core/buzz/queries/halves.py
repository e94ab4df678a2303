"""The news alone, or the user's own data alone. A report that is built on one half cannot quote or count the other."""

from collections.abc import Sequence

from buzz.config.config import Config
from buzz.ledger.baseline import Baseline, build_baseline
from buzz.ledger.busy.slots import estimate_counts
from buzz.ledger.counts import HourCounts
from buzz.models.entry import Entry, Sighting
from buzz.models.times import HOUR
from buzz.stories.book import StoryBook
from buzz.stories.store import StoryHistory


class Half:
    def __init__(self, whole: StoryHistory, own: bool, config: Config) -> None:
        self._whole, self._own, self._config = whole, own, config
        self._baselines: tuple[Baseline, Baseline] | None = None  # the whole's, and this half's

    def stories(self) -> StoryBook:
        return self._whole.stories()

    def entries(self, hour: int) -> Sequence[Entry]:
        # Most users have no own data, and need not read the hour for it.
        return () if self._own and not self.counts(hour) else self._held(hour)

    def sightings(self, hour: int) -> Sequence[Sighting]:
        return () if self._own else self._whole.sightings(hour)

    def counts(self, hour: int) -> HourCounts | None:
        if (whole := self._whole.counts(hour)) is None:
            return None
        counts = whole.half(self._own) or estimate_counts(hour, self._held(hour), self._config)
        return counts if counts.items else None

    def baseline(self) -> Baseline:
        whole = self._whole.baseline()
        if all((channel == "own") is self._own for channel in whole.channels):
            return whole
        if not self._baselines or self._baselines[0] is not whole:
            rows = filter(None, map(self.counts, range(whole.start, whole.end, HOUR)))
            self._baselines = whole, build_baseline(rows, whole.start, whole.end, self._config)
        return self._baselines[1]

    def _held(self, hour: int) -> list[Entry]:
        return [entry for entry in self._whole.entries(hour) if (entry.channel == "own") is self._own]

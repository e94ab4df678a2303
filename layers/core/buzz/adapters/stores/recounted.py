"""History from the working sets alone, for a folder that has no state table."""

from functools import lru_cache

from buzz.adapters.aws.bucket import ReadableBucket
from buzz.adapters.stores.baseline_copies import read_baseline
from buzz.adapters.stores.learned_words import read_learned
from buzz.adapters.stores.stored_history import BucketEntries, Folded
from buzz.config.config import Config
from buzz.ledger.baseline import Baseline, baseline_span, build_baseline
from buzz.ledger.counts import HourCounts
from buzz.models.times import HOUR
from buzz.text.watch.watch_list import WatchList

_CACHED_HOURS = 240


class RecountedHistory(BucketEntries):
    """Works out the counts as the fold would, and the baseline at `now` unless the bucket has a copy."""

    def __init__(self, bucket: ReadableBucket, config: Config, now: int) -> None:
        super().__init__(bucket, WatchList(config))
        self._config, self._now = config, now
        self._hours = dict.fromkeys(self.hours(), 0)
        self._baseline: Baseline | None = None
        self._counted = lru_cache(_CACHED_HOURS)(lambda hour: self.recounted(hour, config))

    def refresh(self) -> Folded:
        return Folded(0, self._hours, self._now)

    def counts(self, hour: int) -> HourCounts | None:
        return self._counted(hour) if hour in self._hours else None

    def baseline(self) -> Baseline:
        if self._baseline is None:
            start, end = baseline_span(self._now, min(self._hours, default=self._now), self._config)
            self._baseline = read_baseline(self._bucket, start, end, self._config) or build_baseline(
                filter(None, map(self.counts, range(start, end, HOUR))),
                start,
                end,
                self._config,
                read_learned(self._bucket),
            )
        return self._baseline

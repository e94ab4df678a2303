"""History for the days whose working sets have expired: their archive, analysed and folded again in memory."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC
from functools import lru_cache, partial

from buzz.adapters.aws.batches import chunks
from buzz.adapters.aws.bucket import ReadableBucket
from buzz.adapters.stores import archive
from buzz.adapters.stores.damage import skipping_damage
from buzz.adapters.stores.learned_words import read_learned
from buzz.adapters.stores.stored_history import Folded
from buzz.adapters.stores.story_records import recorded_angles, recorded_book
from buzz.config.config import Config
from buzz.ledger.fold import Fold
from buzz.models.errors import BadInput
from buzz.models.item import Item
from buzz.models.times import DAY, HOUR, day_of, hour_of
from buzz.sources.records.items import parse_record, read_item
from buzz.stages.arrivals import Preparer
from buzz.stories.grouper import Grouper
from buzz.stories.store import MemoryStoryLedger

_ANALYSED_AT_ONCE = 20_000


class ArchivedHistory(MemoryStoryLedger):
    """Items go back into the stories that the lasting record gives them."""

    def __init__(self, bucket: ReadableBucket, config: Config, now: int) -> None:
        super().__init__()
        self._bucket, self._config, self._now = bucket, config, now
        self._preparer = Preparer(config, archived=False)
        self._preparer.learn(read_learned(bucket))
        self._angles_on = lru_cache(2)(partial(recorded_angles, bucket))
        self._grouper = Grouper(self, config)
        self._folded_until = self._generation = 0

    def refresh(self) -> Folded:
        return Folded(self._generation, self.touched, self._now)

    def move_to(self, start: int, end: int) -> None:
        """Makes it hold a day and its baseline. Days come in the order of their ends."""
        first = hour_of(start) - self._config.settings.bursts.baseline_days * DAY
        self.forget_before(first - DAY)
        for hour in range(max(first, self._folded_until), end, HOUR):
            self._fold(hour)
            self._folded_until = hour + HOUR
        days = sorted({day_of(at, UTC) for at in (start - DAY, start, end - 1)})
        self.save_stories(recorded_book(self._bucket, days))

    def _fold(self, hour: int) -> None:
        self._generation += 1
        fold = Fold(self, self._grouper.assign_angles, self._generation, hour + HOUR, self._config)
        for items in chunks(self._items(hour), _ANALYSED_AT_ONCE):
            arrivals = self._preparer.prepare_all(items)
            for arrival in arrivals:
                arrival.entry.angle = self._angles_on(day_of(hour, UTC)).get(arrival.entry.id, "")
            fold.add(arrivals)

    def _items(self, hour: int) -> Iterator[Item]:
        for prefix in (archive.ITEMS, archive.SIGHTINGS):
            with skipping_damage():
                for line in archive.each_line(self._bucket, archive.hour_key(prefix, hour)):
                    with suppress(BadInput):
                        yield read_item(parse_record(line), self._config, self._now)

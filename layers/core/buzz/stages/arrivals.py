"""Turns items into what the fold takes. The process stage and backtests share it."""

from collections.abc import Sequence

import msgspec

from buzz.config.config import Config
from buzz.models.arrival import Arrival
from buzz.models.entry import Entry
from buzz.models.item import Item
from buzz.models.learned import LearnedWord
from buzz.sources.records.items import item_record
from buzz.sources.records.versions import version_of
from buzz.text.analyzer import Analyzer
from buzz.text.watch.watch_list import WatchList


class Preparer:
    def __init__(self, config: Config, *, archived: bool = True) -> None:
        """Without `archived`, arrivals have no line for the archive."""
        self.config = config
        self._archived = archived
        self._learned: Sequence[LearnedWord] = ()
        self._analyzer = Analyzer(config)
        self._watch_list = WatchList(config)

    def learn(self, learned: Sequence[LearnedWord]) -> None:
        if learned is not self._learned:
            self._learned = learned
            self._analyzer.learn(learned)

    def prepare_all(self, items: Sequence[Item]) -> list[Arrival]:
        analysed = iter(self._analyzer.analyze_all([item for item in items if not item.seen_at]))
        arrivals = []
        for item in items:
            if item.seen_at:
                entry = Entry(
                    item.message_id, item.source, item.channel, item.produced_at, "", rank=item.rank, heat=item.heat
                )
            else:
                entry = next(analysed)
                entry.watch, entry.watch_version = self._watch_list.labels(item), self._watch_list.version
            line = msgspec.json.encode(item_record(item)) if self._archived else b""
            at = max(item.arrival, item.produced_at)
            arrivals.append(Arrival(entry, line, at, sighting=bool(item.seen_at), version=version_of(item, at)))
        return arrivals

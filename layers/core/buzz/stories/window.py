"""The latest items of a history, indexed. What it holds depends on the history and the time, never on earlier calls."""

from bisect import bisect_right, insort
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from buzz.config.config import Config
from buzz.ledger.floods import flooded_ids
from buzz.ledger.history import Entries
from buzz.models.entry import Entry, items_by_source, items_in
from buzz.models.times import HOUR, hour_of
from buzz.stories.features import IN_ORDER, Doc
from buzz.stories.index import Index

SPAN = 51 * HOUR
MAX_ITEMS = 20_000
SETTLED_AFTER = 4 * HOUR
_AT = attrgetter("at")


@dataclass
class _Hour:
    stored: Sequence[Entry] = ()
    cut: tuple[int, int, int] = (0, 0, 0)  # the length of `stored`, and the part of it that is indexed
    entries: Sequence[Entry] = ()
    docs: list[Doc] = field(default_factory=list)
    settled: bool = False
    screened: bool = False
    sampled: bool = False
    outlets: frozenset[str] = frozenset()


class Window:
    def __init__(self, history: Entries, config: Config) -> None:
        self._history, self._config = history, config
        self._hours: dict[int, _Hour] = {}
        self.index = Index()
        self.docs: dict[str, Doc] = {}
        self._by_angle: dict[str, list[Doc]] = {}
        self._unlisted: dict[Doc, None] = {}
        self.start = 0  # the time of the oldest item

    def move(self, now: int) -> None:
        """Hold the last two days, or as much of them as makes `MAX_ITEMS`."""
        wanted = list(self._wanted(now))
        for hour in self._hours.keys() - {hour for hour, _, _ in wanted}:
            self._fill(self._hours.pop(hour), ())
        self.start = now
        for hour, stored, cut in wanted:
            held = self._hours.get(hour) or self._hours.setdefault(hour, _Hour())
            changed = held.stored is not stored or held.cut != cut
            if changed:
                held.stored, held.cut = stored, cut
                self._fill(held, stored[cut[1] : cut[2]])
            if changed or held.settled != (hour < now - SETTLED_AFTER):
                held.settled = hour < now - SETTLED_AFTER
                self.index.settle(held.docs, held.settled)
            self.start = held.entries[0].at

    @property
    def by_angle(self) -> Mapping[str, list[Doc]]:
        """The items that have words, oldest first. A new one is listed once it has its angle."""
        for doc in [doc for doc in self._unlisted if doc.entry.angle]:
            insort(self._by_angle.setdefault(doc.entry.angle, []), doc, key=IN_ORDER)
            del self._unlisted[doc]
        return self._by_angle

    def screen(self) -> None:
        """Bring each item's `muted` up to date."""
        for held in self._hours.values():
            if not held.screened:
                flooded = flooded_ids(held.entries, self._config)
                for doc in held.docs:
                    doc.muted = doc.entry.backlog or doc.entry.blacklisted or doc.entry.id in flooded
                held.screened = True

    def count_after(self, start: int) -> int:
        return sum(
            len(held.entries) - (bisect_right(held.entries, start, key=_AT) if hour <= start else 0)
            for hour, held in self._hours.items()
            if hour + HOUR > start
        )

    @property
    def is_sample(self) -> bool:
        return any(held.sampled for held in self._hours.values())

    def items_after(self, start: int) -> int:
        """As `count_after`, with those that a sample stands for."""
        return items_in(self._entries_after(start))

    def sources_after(self, start: int) -> Counter[str]:
        return Counter(items_by_source(self._entries_after(start)))

    def outlets_after(self, start: int) -> int:
        """Of the news, by whole hours."""
        return max(len(set().union(*(held.outlets for hour, held in self._hours.items() if hour + HOUR > start))), 1)

    def _entries_after(self, start: int) -> Iterator[Entry]:
        hours = (held for hour, held in self._hours.items() if hour + HOUR > start)
        return (entry for held in hours for entry in held.entries if entry.at > start)

    def _wanted(self, now: int) -> Iterator[tuple[int, Sequence[Entry], tuple[int, int, int]]]:
        room = MAX_ITEMS
        for hour in range(hour_of(now), hour_of(now) - SPAN, -HOUR):
            stored = self._history.entries(hour)
            end = bisect_right(stored, now, key=_AT) if hour + HOUR > now else len(stored)
            if end:
                yield hour, stored, (len(stored), max(end - room, 0), end)
                room -= end
                if room <= 0:
                    return

    def _fill(self, held: _Hour, entries: Sequence[Entry]) -> None:
        gone = {doc.entry.id: doc for doc in held.docs}
        held.entries, held.docs, held.screened = entries, [], False
        held.sampled = items_in(entries) > len(entries)
        held.outlets = frozenset([entry.outlet for entry in entries if entry.channel != "own"])
        added = []
        for entry in entries:
            doc = gone.get(entry.id)
            if doc and doc.entry.angle == entry.angle:  # an edited item has lost its angle
                gone.pop(entry.id).entry = entry
            else:
                added.append(doc := Doc(entry))
                self.docs[entry.id] = doc
            held.docs.append(doc)
        self._drop(list(gone.values()))
        self._unlisted.update((doc, None) for doc in added if doc.features)
        self.index.add(added)

    def _drop(self, docs: Sequence[Doc]) -> None:
        self.index.remove(docs)
        for doc in docs:
            self._unlisted.pop(doc, None)
            if self.docs.get(doc.entry.id) is doc:
                del self.docs[doc.entry.id]
        for angle in self._by_angle.keys() & {doc.entry.angle for doc in docs}:
            self._by_angle[angle] = [doc for doc in self._by_angle[angle] if doc.number in self.index.docs]
            if not self._by_angle[angle]:
                del self._by_angle[angle]

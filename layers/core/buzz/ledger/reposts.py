"""Finding which items copy an earlier one.

Whether two items match depends on those two alone, so the order of arrival does not decide what is a repost. The one
exception keeps floods from taking quadratic time: an item gives up on a key after `MAX_MISSES` items that share it
and still are no match.
"""

from array import array
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from buzz.config.config import Config
from buzz.ledger.reposts_table import SignatureTable
from buzz.models.entry import Entry
from buzz.models.times import DAY
from buzz.text.reposts.signature import Signature, is_copy, read_signature, split_signature

MAX_MISSES = 16


class RepostLink(NamedTuple):
    copy_id: str
    copy_at: int
    original_id: str
    original_at: int


class _New(NamedTuple):
    order: tuple[int, str]
    signature: Signature


class RepostSearch:
    def __init__(self, new: Sequence[Entry], config: Config) -> None:
        self._settings = config.settings.reposts
        self._reach = self._settings.days * DAY
        self._by_key: dict[int, list[_New]] = defaultdict(list)
        for entry in sorted(new, key=lambda entry: entry.order):
            keys, rest = split_signature(entry.signature)
            if keys:
                held = _New(entry.order, read_signature(rest))
                for key in array("I", keys):
                    self._by_key[key].append(held)
        self.keys = np.array(sorted(self._by_key), "<u4")
        self._new_ids = {entry.id for entry in new}
        self._linked = {entry.id for entry in new if entry.repost_of}
        self._misses: Counter[tuple[str, int, bool]] = Counter()

    def links(self, tables: Iterable[SignatureTable]) -> Iterator[RepostLink]:
        """A link for each entry that copies an earlier one and is not yet flagged, where one of the two is new.

        `tables` come oldest first. Each call counts its misses afresh, so it finds the same alone as after others.
        """
        self._misses.clear()
        if self.keys.size:
            for table in tables:
                yield from self._links_in(table)

    def _links_in(self, table: SignatureTable) -> Iterator[RepostLink]:
        if not table.keys.size:
            return
        starts = table.keys.searchsorted(self.keys)
        hits = (table.keys.take(starts, mode="clip") == self.keys).nonzero()[0]
        if not hits.size:
            return
        keys = self.keys[hits]
        ends = table.keys.searchsorted(keys, side="right")
        for key, start, end in zip(keys.tolist(), starts[hits].tolist(), ends.tolist(), strict=True):
            news = self._by_key[key]
            if end - start == 1 == len(news) and table.order(table.rows.item(start)) == news[0].order:
                continue  # the usual hit: an entry finds itself
            rows = table.rows[start:end]
            yield from self._originals(key, table, rows)
            if table.times.item(rows.item(-1)) >= news[0].order[0]:
                yield from self._stored_copies(key, table, rows)

    def _originals(self, key: int, table: SignatureTable, rows: NDArray[np.integer]) -> Iterator[RepostLink]:
        """Each new entry's earliest match among the rows."""
        times = table.times[rows]
        for (at, name), signature in self._by_key[key]:
            budget = name, key, True
            if name in self._linked or self._misses[budget] >= MAX_MISSES:
                continue
            first = int(times.searchsorted(max(at - self._reach, 0)))
            for row in rows[first : first + MAX_MISSES - self._misses[budget]].tolist():
                order = table.order(row)
                if order >= (at, name):
                    break
                if is_copy(signature, table.signature(row), self._settings):
                    self._linked.add(name)
                    yield RepostLink(name, at, order[1], order[0])
                    break
                self._misses[budget] += 1

    def _stored_copies(self, key: int, table: SignatureTable, rows: NDArray[np.integer]) -> Iterator[RepostLink]:
        """The stored rows that turn out to copy a new entry which came late."""
        news = [new for new in self._by_key[key] if self._misses[new.order[1], key, False] < MAX_MISSES]
        if not news:
            return
        for row in rows[~table.flagged[rows] & (table.times[rows] >= news[0].order[0])].tolist():
            at, name = order = table.order(row)
            if name in self._new_ids or name in self._linked:
                continue
            signature = table.signature(row)
            index = bisect_left(news, (at - self._reach, ""), key=attrgetter("order"))
            while index < len(news) and news[index].order < order:
                if is_copy(news[index].signature, signature, self._settings):
                    self._linked.add(name)
                    yield RepostLink(name, at, news[index].order[1], news[index].order[0])
                    break
                budget = news[index].order[1], key, False
                self._misses[budget] += 1
                if self._misses[budget] < MAX_MISSES:
                    index += 1
                else:
                    del news[index]
            if not news:
                return

"""Which items mention a word or a watch group? Every count of mentions starts here, from the archive's own text."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from heapq import merge
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from buzz.adapters.stores.archive import ArchivedItem, times_of
from buzz.adapters.stores.archive_scan import archived_hours
from buzz.adapters.stores.hour_files import entries_of
from buzz.adapters.stores.search_index.analyses import UNKNOWN, Analyses
from buzz.adapters.stores.search_index.layout import stored_segments
from buzz.adapters.stores.search_index.shelf import SegmentShelf
from buzz.adapters.stores.short_hours import refuse_short_hours
from buzz.briefing.scope import Scope
from buzz.config.config import Config
from buzz.ledger.standing import as_mentions
from buzz.models.entry import Entry
from buzz.models.errors import Reason, WrongCall
from buzz.models.item import Item
from buzz.models.mention import Mention
from buzz.models.times import from_iso, hour_of, iso
from buzz.queries.periods import TimeSpan
from buzz.queries.search.matches import Limits, Matches
from buzz.queries.stored_data import StoredData
from buzz.text.markup import strip_html
from buzz.text.personal_data import mask
from buzz.text.plain import one_line
from buzz.text.search import SearchQuery
from buzz.text.watch.watch_list import WatchList

ANALYSED_TOGETHER = 20_000
_HEADLINE_LENGTH = 200


class _Found(NamedTuple):
    item: ArchivedItem
    labels: Sequence[str]


_ById = dict[str, _Found]


class WordScan:
    """The items that `buzz search` finds for any of the queries, newest first. It stops once `in_time` is false."""

    def __init__(
        self, data: StoredData, queries: Sequence[str], span: TimeSpan, in_time: Callable[[], bool] = lambda: True
    ) -> None:
        self._data, self._label, self._span = data, queries[0], span
        searches = [SearchQuery(query, data.config) for query in queries]
        if not all(search.wanted for search in searches):
            raise WrongCall(Reason("the word to look for is empty"))
        self._walks = [Matches(data, search, Limits(span), None, in_time) for search in searches]

    def items(self) -> Iterator[ArchivedItem]:
        place = attrgetter("item.produced_at", "item.message_id")
        matches = merge(*self._walks, key=place, reverse=True)
        for _, same in groupby(matches, place):
            self._refuse_damage()
            yield next(same).item
        self._refuse_damage()

    def _refuse_damage(self) -> None:
        if damage := [found for walk in self._walks for found in walk.damage]:
            raise damage[0]  # a count that is short would pass for a true one

    def mentions(self) -> Iterator[Mention]:
        by_hour = groupby(self.items(), lambda item: hour_of(from_iso(item.produced_at)))
        found = ((hour, {item.message_id: _Found(item, [self._label]) for item in items}) for hour, items in by_hour)
        return _with_analysis(self._data, found)

    @property
    def complete_from(self) -> int:
        """After the scan: the time from which nothing is missing."""
        stops = (from_iso(walk.stopped_at[0]) + 1 for walk in self._walks if walk.stopped_at)
        return max(stops, default=self._span.start)


def group_mentions(
    data: StoredData, span: TimeSpan, watch_list: WatchList, tags: tuple[str, ...] = ()
) -> Iterator[Mention]:
    """One for each item and group, by today's watch file and in no order."""
    (start, end), scope = map(iso, span), Scope(tags=tags)

    refuse_short_hours(data.bucket, *span)

    def found_in(items: Iterable[ArchivedItem]) -> _ById:
        seen = (item for item in items if data.audience.sees(item.channel, item.source))
        within = (item for item in seen if start <= item.produced_at < end)
        named = data.audience.own or ()
        wanted = (
            one
            for one in within
            if not tags or one.source.casefold() in named or scope.has_source(one.source, data.config)
        )
        return {item.message_id: _Found(item, labels) for item in wanted if (labels := watch_list.labels(item))}

    stances = {(mark.message_id, mark.group): mark.stance for mark in data.feedback.of("stance")}
    mentions = _with_analysis(data, ((hour, found_in(items)) for hour, items in archived_hours(data.bucket, *span)))
    return (one._replace(corrected=stances.get((one.entry.id, one.label))) for one in mentions)


def _with_analysis(data: StoredData, hours: Iterable[tuple[int, _ById]]) -> Iterator[Mention]:
    """An item's analysis comes from its working set, as long as that is kept."""
    expired: _ById = {}
    for hour, found in hours:
        if not found:
            continue
        entries = list(entries_of(data.bucket, hour, times_of(one.item for one in found.values())))
        yield from _with_standing(entries, found, data.config)
        expired |= {name: found[name] for name in found.keys() - {entry.id for entry in entries}}
        if len(expired) >= ANALYSED_TOGETHER:
            yield from _without_working_set(data, expired)
            expired = {}
    if expired:
        yield from _without_working_set(data, expired)


def _without_working_set(data: StoredData, found: _ById) -> Iterator[Mention]:
    """The search index keeps an item's tone and angle. The rest is worked out again, where the analyzer is at hand."""
    items = sorted((one.item.as_item() for one in found.values()), key=lambda item: (item.produced_at, item.message_id))
    kept = _kept_analyses(data, items)
    entries = data.analyse(items, data.config) if data.analyse else list(map(_bare_entry, items))
    for entry in entries:
        analysis = kept.get(entry.id, UNKNOWN)
        entry.tone, entry.angle = analysis.tone or entry.tone, analysis.angle or entry.angle
    for mention in _with_standing(entries, found, data.config):
        yield mention._replace(has_tone=bool(data.analyse or kept.get(mention.entry.id, UNKNOWN).tone))


def _kept_analyses(data: StoredData, items: Sequence[Item]) -> Analyses:
    kept: Analyses = {}
    with closing(SegmentShelf(data.bucket, stored_segments(data.bucket))) as shelf:
        for stamp, of_hour in groupby(items, lambda item: iso(item.produced_at)[:13]):
            analyses = segment.analyses(stamp) if (segment := shelf.holding(stamp)) else {}
            kept |= {item.message_id: analyses[item.message_id] for item in of_hour if item.message_id in analyses}
    return kept


def _bare_entry(item: Item) -> Entry:
    text = strip_html(item.title or item.content)
    headline = one_line(mask(text) if item.channel == "own" else text, _HEADLINE_LENGTH)
    return Entry(
        item.message_id,
        item.source,
        item.channel,
        item.produced_at,
        headline,
        url=item.url,
        rating=round(item.rating) if item.rating else None,
    )


def _with_standing(entries: Iterable[Entry], found: _ById, config: Config) -> Iterator[Mention]:
    parts: dict[tuple[str, int], list[Entry]] = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: entry.order):
        for label in found[entry.id].labels:
            parts[label, hour_of(entry.at)].append(entry)
    for (label, _), part in parts.items():
        yield from reversed(as_mentions(label, part, config))

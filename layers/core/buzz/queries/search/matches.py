"""The walk back through the archive. The index says which lines to look at, and the lines themselves decide."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from buzz.adapters.aws.batches import chunks
from buzz.adapters.aws.bucket import ObjectInfo
from buzz.adapters.stores import archive
from buzz.adapters.stores.archive import ArchivedItem
from buzz.adapters.stores.damage import Damaged
from buzz.adapters.stores.search_index.analyses import UNKNOWN, Analyses, Analysis, analyses_in_working_set
from buzz.adapters.stores.search_index.layout import stored_segments
from buzz.adapters.stores.search_index.segment import Facets, Segment
from buzz.adapters.stores.search_index.shelf import SegmentShelf
from buzz.adapters.stores.short_hours import short_hours
from buzz.models.times import iso
from buzz.queries.periods import TimeSpan
from buzz.queries.search.categories import StoryCategories
from buzz.queries.stored_data import StoredData
from buzz.text.labels import LabelFilter
from buzz.text.search import SearchQuery, searched_text
from buzz.text.watch.watch_list import WatchList

if TYPE_CHECKING:
    from buzz.text.analyzer import Analyzer

_LINES_AT_ONCE = 20_000

Place = tuple[str, str]  # produced_at and message_id: the order of results


class Limits(NamedTuple):
    """What an item must be besides a match. Of each set any one will do, and an empty one lets everything through."""

    span: TimeSpan
    sources: frozenset[str] = frozenset()  # casefolded
    categories: frozenset[str] = frozenset()
    tones: frozenset[str] = frozenset()
    channels: frozenset[str] = frozenset()
    watch: frozenset[str] = frozenset()
    labels: LabelFilter = LabelFilter()


class Match(NamedTuple):
    item: ArchivedItem
    analysis: Analysis
    is_exact: bool


class Matches:
    """Newest first, from just before a place. An hour that the index lacks, or that has changed, is read whole."""

    def __init__(
        self,
        data: StoredData,
        query: SearchQuery,
        limits: Limits,
        before: Place | None = None,
        in_time: Callable[[], bool] = lambda: True,
        exact: bool | None = None,
    ) -> None:
        """`exact` asks for only the exact matches, or only the others."""
        self._data, self._query, self._limits, self._in_time, self._exact = data, query, limits, in_time, exact
        self._categories = StoryCategories(data)
        self._watch_list = WatchList(data.config) if limits.watch else None
        self.searched: list[str] = []  # the stamps of the hours so far
        end = iso(limits.span.end), ""
        self._first, self._before = iso(limits.span.start), min(before or end, end)
        self._shelf = SegmentShelf(data.bucket, stored_segments(data.bucket))
        self._candidates: tuple[Segment, Sequence[int]] | None = None
        self.stopped_at: Place | None = None  # set if the time ran out; what comes before it is yet to be searched
        self.damage = short_hours(data.bucket, *limits.span)  # the hours that cannot be searched in full

    def __iter__(self) -> Iterator[Match]:
        with closing(self._shelf):
            reached: Place | None = None
            for stamp, listed in self._hours():
                if self._is_out_of_time(reached):
                    return
                self.searched.append(stamp)
                segment = self._shelf.holding(stamp)
                kept = cache(partial(segment.analyses, stamp)) if segment else dict
                for lines in self._newest_first(self._lines_to_check(stamp, listed, segment)):
                    if self._is_out_of_time(reached):
                        return
                    items = dict(self._matching_items(lines))
                    analyses = self._analyses(stamp, kept(), list(items)) if items else {}
                    for item, is_exact in items.items():
                        if self._is_out_of_time(reached):
                            return
                        if analysis := self._if_wanted(item, analyses.get(item.message_id, UNKNOWN)):
                            yield Match(item, analysis, is_exact)
                        reached = item.produced_at, item.message_id
                    reached = archive.place_of(lines[-1])
                if (start := (f"{stamp}:00:00Z", "")) < self._before:
                    reached = start

    @property
    def damaged_segments(self) -> list[str]:
        return self._shelf.unreadable

    def _hours(self) -> Iterator[tuple[str, ObjectInfo]]:
        first, last = self._first[:13], self._before[0][:13]
        for month in archive.months(self._data.bucket):
            if first[:7] <= month <= last[:7]:
                hours = archive.hours_of_month(self._data.bucket, month)
                yield from ((stamp, hours[stamp]) for stamp in reversed(hours) if first <= stamp <= last)

    def _is_out_of_time(self, reached: Place | None) -> bool:
        """Never before it has got somewhere."""
        if reached and not self._in_time():
            self.stopped_at = reached
        return self.stopped_at is not None

    def _newest_first(self, lines: list[bytes]) -> Iterator[list[bytes]]:
        """Those within the span, in parts: a busy hour takes longer to search than one call may."""
        lines.sort(key=archive.place_of)
        start, end = (bisect_left(lines, at, key=archive.place_of) for at in ((self._first, ""), self._before))
        return chunks(reversed(lines[start:end]), _LINES_AT_ONCE)

    def _matching_items(self, lines: list[bytes]) -> Iterator[tuple[ArchivedItem, bool]]:
        """Each with whether it is an exact match."""
        query, limits = self._query, self._limits
        for line, item in zip(lines, map(archive.read_line, lines), strict=True):
            if (
                self._data.audience.sees(item.channel, item.source)
                and (not limits.sources or item.source.casefold() in limits.sources)
                and (not limits.channels or item.channel in limits.channels)
                and (not limits.labels.wanted or limits.labels.passes(archive.read_labels(line)))
                and query.matches(text := searched_text(item.texts))
                and self._exact in (is_exact := query.is_exact(text), None)
                and not (self._watch_list and limits.watch.isdisjoint(self._watch_list.labels(item)))
            ):
                yield item, is_exact

    def _lines_to_check(self, stamp: str, listed: ObjectInfo, segment: Segment | None) -> list[bytes]:
        hour = segment.hours.get(stamp) if segment else None
        if not (segment and hour and hour.is_of(listed)):
            return self._lines(listed)
        if not self._candidates or self._candidates[0] is not segment:
            wanted = self._query.exact if self._exact and self._query.may_be_inexact else self._query.wanted
            self._candidates = segment, segment.candidates(wanted, Facets(self._limits.sources, self._limits.tones))
        rows = self._candidates[1]
        rows = rows[bisect_left(rows, hour.first) : bisect_left(rows, hour.first + hour.lines)]
        lines = self._lines(listed) if rows else []
        # An item may have come since the listing, and moved the others.
        return [lines[row - hour.first] for row in rows] if len(lines) == hour.lines else lines

    def _lines(self, listed: ObjectInfo) -> list[bytes]:
        try:
            return archive.read_lines(self._data.bucket, listed.key)
        except Damaged as error:
            self.damage.append(error)
            return []

    def _analyses(self, stamp: str, kept: Analyses, items: list[ArchivedItem]) -> Analyses:
        if all(item.message_id in kept for item in items):
            return kept
        return kept | analyses_in_working_set(self._data.bucket, stamp, archive.times_of(items))

    def _if_wanted(self, item: ArchivedItem, analysis: Analysis) -> Analysis | None:
        """An item without the category or tone that a filter asks about is analysed now."""
        categories, tones = self._limits.categories, self._limits.tones
        of_story = self._categories.of(item, analysis.angle) if categories else []
        if (categories and not (of_story or analysis.categorised)) or (tones and not analysis.tone):
            entry = self._analyzer.analyze(item.as_item())
            analysis = Analysis(
                analysis.angle, analysis.tone or entry.tone, entry.category, True, entry.further_categories
            )
        in_category = not categories or not categories.isdisjoint(of_story or analysis.categories)
        return analysis if in_category and (not tones or analysis.tone in tones) else None

    @cached_property
    def _analyzer(self) -> "Analyzer":
        from buzz.text.analyzer import Analyzer  # jieba takes seconds to load

        return Analyzer(self._data.config)


def warnings_of(walks: Iterable[Matches]) -> list[str]:
    return list(dict.fromkeys(f"matches may be missing: {damage}" for walk in walks for damage in walk.damage))

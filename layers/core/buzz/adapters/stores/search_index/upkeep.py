"""Brings the stored segments in line with the archive. Any number of writers may do so at once."""

import logging
from collections.abc import Collection, Iterator
from contextlib import closing

from buzz.adapters.aws.bucket import WritableBucket
from buzz.adapters.stores import archive
from buzz.adapters.stores.damage import Damaged
from buzz.adapters.stores.hour_files import PREFIX as WORKING_SETS
from buzz.adapters.stores.search_index.analyses import Analyses, analyses_in_working_set
from buzz.adapters.stores.search_index.layout import (
    Planned,
    is_readable,
    outdated_key,
    period_of,
    planned_segments,
    stored_segments,
)
from buzz.adapters.stores.search_index.segment import HourToIndex, pack_segment, read_segment
from buzz.adapters.stores.search_index.shelf import SegmentShelf

_CHECKED_A_TURN = 30

log = logging.getLogger("buzz")


class Upkeep:
    def __init__(self, bucket: WritableBucket, now: int, month: str = "") -> None:
        """With a month, the others are left alone."""
        self._bucket, self._now, self._month = bucket, now, month
        self._stored = set(stored_segments(bucket, month))
        self._unanalysed: set[str] = set()  # the stamps of the hours in which some item had no analysis

    def drop_damaged(self, turn: int) -> None:
        """Reads a few segments, so that in time each has its turn."""
        keys = sorted(filter(is_readable, self._stored))
        turns = -(-len(keys) // _CHECKED_A_TURN) or 1
        for key in keys[turn % turns :: turns]:
            if segment := read_segment(self._bucket, key):
                segment.close()
            else:
                self._delete([key])

    def missing(self) -> Iterator[Planned]:
        """Newest first. What they replace is deleted once all of a month's are written."""
        indexed = {period_of(key)[:7] for key in self._stored}  # of which the archive may have nothing left
        for month in [self._month] if self._month else sorted({*archive.months(self._bucket), *indexed}, reverse=True):
            planned = list(planned_segments(archive.hours_of_month(self._bucket, month), self._now))
            yield from (segment for segment in planned if segment.key not in self._stored)
            if (keys := {segment.key for segment in planned}) <= self._stored:
                self._delete([key for key in self._stored - keys if period_of(key).startswith(month)])

    def write(self, planned: Planned, folding: Collection[str] = ()) -> None:
        """A fold writes the archive before the analyses. If an hour of `folding` lacks some, this is done again."""
        body = pack_segment(self._hours(planned))
        is_early = any(stamp in self._unanalysed and stamp in folding for stamp in planned.hours)
        self._bucket.put(key := outdated_key(planned.key) if is_early else planned.key, body)
        self._stored.add(key)

    def _hours(self, planned: Planned) -> Iterator[HourToIndex]:
        """An analysis comes from the working set or, once that has expired, from the segment that is replaced."""
        working_sets = set(self._bucket.keys(WORKING_SETS + period_of(planned.key)))
        with closing(SegmentShelf(self._bucket, self._stored)) as earlier:
            for stamp, listed in planned.hours.items():
                has_set = WORKING_SETS + stamp in working_sets
                analyses: Analyses = analyses_in_working_set(self._bucket, stamp) if has_set else {}
                try:
                    lines = archive.read_lines(self._bucket, listed.key)
                    ids = {item.message_id for item in archive.items_in_lines(listed.key, lines)}
                except Damaged as error:
                    log.warning("%s", error)
                    continue
                if len(analyses) < len(ids) and (segment := earlier.holding(stamp)):
                    analyses = {name: one for name, one in segment.analyses(stamp).items() if name in ids} | analyses
                if len(analyses) < len(ids):
                    self._unanalysed.add(stamp)
                yield HourToIndex(stamp, listed, lines, analyses)
                del lines, ids, analyses

    def _delete(self, keys: list[str]) -> None:
        self._bucket.delete(keys)
        self._stored.difference_update(keys)

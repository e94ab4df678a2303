"""Matches in the order of results: the exact ones, and then the others, each newest first."""

import base64
from collections.abc import Callable, Iterator
from typing import NamedTuple

import msgspec

from buzz.briefing.records import Time
from buzz.briefing.totals import Total
from buzz.models.errors import WrongCall
from buzz.queries.search.matches import Match, Matches, Place
from buzz.queries.search.request import SearchRequest
from buzz.queries.search.totals import Count
from buzz.queries.stored_data import StoredData


class Position(NamedTuple):
    """What follows it is yet to be given."""

    is_exact: bool
    before: Place | None

    @classmethod
    def read(cls, cursor: str) -> "Position":
        try:
            return cls(
                *msgspec.json.decode(base64.urlsafe_b64decode(cursor + "=="), type=tuple[bool, tuple[Time, str]])
            )
        except (ValueError, msgspec.DecodeError) as error:
            raise WrongCall("cursor must be the `next` of the page before") from error

    @classmethod
    def after(cls, match: Match) -> "Position":
        return cls(match.is_exact, (match.item.produced_at, match.item.message_id))

    @property
    def cursor(self) -> str:
        return base64.urlsafe_b64encode(msgspec.json.encode(self)).decode().rstrip("=")


class Ranking:
    def __init__(self, data: StoredData, search: SearchRequest, in_time: Callable[[], bool] = lambda: True) -> None:
        self._data, self._search, self._in_time = data, search, in_time
        self.walks: list[Matches] = []
        self.stopped_at: Position | None = None  # set if the time ran out

    def first(self, most: int) -> tuple[Iterator[Match], Total]:
        """Take no more than `most`. The walk that counts also keeps those, so that the archive is read once."""
        count = Count(self._data, self._search, self._in_time)
        self.walks.append(count.walk)
        kept: dict[bool, list[Match]] = {True: [], False: []}
        for match in count.matches:
            if len(kept[match.is_exact]) < most:
                kept[match.is_exact].append(match)
            else:
                count.has_enough = True
        return self._going_on(kept, count.walk.stopped_at), count.total()

    def following(self, position: Position | None = None) -> Iterator[Match]:
        is_exact, before = position or (True, None)
        yield from self._walk(is_exact, before)
        if is_exact and not self.stopped_at:
            yield from self._walk(False, None)

    def _going_on(self, kept: dict[bool, list[Match]], uncounted: Place | None) -> Iterator[Match]:
        for is_exact, matches in kept.items():
            if not self.stopped_at:
                yield from matches
                yield from self._walk(is_exact, uncounted) if uncounted else ()

    def _walk(self, is_exact: bool, before: Place | None) -> Iterator[Match]:
        if is_exact or self._search.query.may_be_inexact:
            walk = Matches(self._data, self._search.query, self._search.limits, before, self._in_time, is_exact)
            self.walks.append(walk)
            yield from walk
            self.stopped_at = Position(is_exact, walk.stopped_at) if walk.stopped_at else None

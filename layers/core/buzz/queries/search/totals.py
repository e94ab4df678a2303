"""How many items match, and when?"""

from collections import Counter, deque
from collections.abc import Callable, Iterator

from buzz.briefing.totals import Total, curve_of
from buzz.models.times import from_iso
from buzz.queries.paging import within
from buzz.queries.search.matches import Match, Matches
from buzz.queries.search.request import SearchRequest
from buzz.queries.stored_data import StoredData

COUNTING_SECONDS = 2  # after these, a search that has its page stops counting


class Count:
    """Counts the matches that are taken from it, newest first. A full count of a common word would take too long."""

    def __init__(self, data: StoredData, search: SearchRequest, in_time: Callable[[], bool] = lambda: True) -> None:
        self.has_enough, self._zone, counting = False, data.config.zone, within(COUNTING_SECONDS)
        self.walk = Matches(
            data, search.query, search.limits, in_time=lambda: in_time() and (counting() or not self.has_enough)
        )
        self._hours, self._exact = Counter[str](), 0
        self.matches = self._counted()

    def total(self) -> Total:
        """It counts on only while there is time for that."""
        self.has_enough = True
        return self.whole()

    def whole(self) -> Total:
        deque(self.matches, 0)
        counts = {from_iso(f"{stamp}:00:00Z"): self._hours[stamp] for stamp in self.walk.searched}
        step, curve = curve_of(counts, self._zone)
        at_least = bool(self.walk.stopped_at or self.walk.damage)
        return Total(items=self._hours.total(), exact=self._exact, at_least=at_least, step=step, curve=curve)

    def _counted(self) -> Iterator[Match]:
        for match in self.walk:
            self._hours[match.item.produced_at[:13]] += 1
            self._exact += match.is_exact
            yield match

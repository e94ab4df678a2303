"""A cache by hour, bounded by the weight of what it holds."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

T = TypeVar("T")


class HourCache(Generic[T]):
    """Drops the oldest hour first: long forward scans would flush a least-recently-used cache."""

    def __init__(self, load: Callable[[int], T], weigh: Callable[[T], int], limit: int) -> None:
        self._load = load
        self._weigh = weigh
        self._limit = limit
        self._held: dict[int, tuple[T, int]] = {}
        self._weight = 0

    def get(self, hour: int) -> T:
        if held := self._held.get(hour):
            return held[0]
        # Before loading, or the peak of memory would be a whole hour above the limit.
        self._make_room(max((weight for _, weight in self._held.values()), default=0))
        value = self._load(hour)
        self.put(hour, value)
        return value

    def peek(self, hour: int) -> T | None:
        """Without loading it."""
        return held[0] if (held := self._held.get(hour)) else None

    def put(self, hour: int, value: T) -> None:
        """The value stays at least until the next one is put."""
        self.drop([hour])
        weight = self._weigh(value) + 1
        self._make_room(weight)
        self._held[hour] = value, weight
        self._weight += weight

    def drop(self, hours: Iterable[int]) -> None:
        for hour in hours:
            if held := self._held.pop(hour, None):
                self._weight -= held[1]

    def _make_room(self, weight: int) -> None:
        while self._held and self._weight + weight > self._limit:
            self.drop([min(self._held)])

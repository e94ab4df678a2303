"""The table of days as a reader filters and sorts it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from buzz.events.places.lookup import city_key
from buzz.models.errors import Reason, WrongCall
from buzz.render.dashboard.events import Day, travellers_of
from buzz.text.normalise import normalise

EVERY_DAY = "all"  # those without a cause too
_KINDS: Mapping[str, Callable[[Day], Any]] = {
    "listed": lambda day: day["events"] or "forecast" in day,
    "surges": itemgetter("surge"),
    "disruption": itemgetter("disruption"),
    "unknown": itemgetter("unknown"),
    EVERY_DAY: bool,
}
# Figures are sorted with the largest first.
_ORDERS: Mapping[str, Callable[[Day], Any]] = {
    "date": itemgetter("date"),
    "city": itemgetter("city"),
    "demand": lambda day: (-day["demand"], -travellers_of(day), -day["unknown"]),
    "disruption": lambda day: -day["disruption"],
    "arrivals": lambda day: -day["arrivals"],
    "departures": lambda day: -day["departures"],
}


@dataclass(frozen=True)
class TableChoice:
    city: str = ""
    shown: str = "listed"
    q: str = ""  # words in the title of any cause
    sort: str = "date"  # a minus before it turns the order round

    def __post_init__(self) -> None:
        for name, value, known in (("shown", self.shown, _KINDS), ("sort", self.sort.removeprefix("-"), _ORDERS)):
            if value not in known:
                raise WrongCall(Reason("{name} must be one of {known}", name=name, known=", ".join(known)))

    def cities(self, known: Iterable[str]) -> list[str]:
        return [city for city in known if not self.city or city_key(city) == city_key(self.city)]

    def rows(self, days: Iterable[Day]) -> list[Day]:
        words = normalise(self.q).split()
        kept = (day for day in days if _KINDS[self.shown](day) and (not words or _names_all(day, words)))
        return sorted(kept, key=_ORDERS[self.sort.removeprefix("-")], reverse=self.sort.startswith("-"))


def _names_all(day: Day, words: Iterable[str]) -> bool:
    titles = normalise(" ".join([day["reason"] or "", *(cause["title"] for cause in day["causes"])]))
    return all(word in titles for word in words)

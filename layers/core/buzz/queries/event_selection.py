"""The places, categories and days that a planner asks about."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

from buzz.events.demand.areas import counts_in
from buzz.events.places.airports import home_city
from buzz.events.places.gazetteer import Place
from buzz.events.places.lookup import city_key, named_place
from buzz.models.event import Event


@dataclass(frozen=True)
class EventFilter:
    """An empty part selects everything. `cities` holds city keys."""

    cities: frozenset[str] = frozenset()
    airports: frozenset[str] = frozenset()
    categories: frozenset[str] = frozenset()
    first: date | None = None
    last: date | None = None

    def holds(self, event: Event) -> bool:
        if self.categories and event.category not in self.categories:
            return False
        if self.first or self.last:
            if not (days := event.days):
                return False
            end = "9999" if "open_ended" in event.flags else days[1]
            if end < str(self.first or "") or days[0] > str(self.last or "9999"):
                return False
        if event.region and (self.cities or self.airports):
            return any(counts_in(event, place) for place in self.places.values())
        in_city = not self.cities or city_key(event.city or "") in self.cities
        return in_city and (not self.airports or not self.airports.isdisjoint(event.airports))

    @cached_property
    def places(self) -> dict[str, Place]:
        """The cities asked for, or the cities of the airports asked for."""
        places = {name: named_place(name) or Place(name) for name in sorted(self.cities)}
        return places or {place.city or code: place for code in sorted(self.airports) for place in [home_city(code)]}

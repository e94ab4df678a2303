"""What a follower of cities should hear of the radar's changes."""

from collections.abc import Iterable, Mapping
from typing import Any

from buzz.delivery.readers import Reader

_ORDER = ("cancelled", "postponed", "changed", "new")


def city_changes(changes: Iterable[Mapping[str, Any]], reader: Reader) -> dict[str, list[dict[str, Any]]]:
    """By city: each major event once, as it stands now, with what upsets a plan first. `changes` are oldest first."""
    latest: dict[str, dict[str, Any]] = {}
    for change in changes:
        earlier = latest.get(change["event_id"])
        if change["change"] == "merged":  # its listings live on in another event
            if earlier and earlier["change"] == "new":
                del latest[change["event_id"]]
        elif change["change"] in _ORDER and (change["major"] or earlier) and reader.follows(change["city"]):
            stays = earlier and earlier["change"] in ("new", "postponed") and change["change"] == "changed"
            latest[change["event_id"]] = {**change, "change": earlier["change"]} if earlier and stays else {**change}
    by_city: dict[str, list[dict[str, Any]]] = {}
    for change in sorted(latest.values(), key=lambda c: (c["city"], _ORDER.index(c["change"]), -c["impact"])):
        if change["event_id"] not in reader.subscriber.mute:
            by_city.setdefault(change["city"], []).append(change)
    return by_city

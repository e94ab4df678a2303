"""The index stage: each hour this month's search index, and once a day every month's."""

from collections.abc import Callable
from typing import Any

from buzz.adapters.services import Services
from buzz.adapters.stores.search_index.upkeep import Upkeep
from buzz.adapters.stores.stored_history import FOLD_KEY, FoldRow
from buzz.models.times import DAY, HOUR, iso

SWEPT_KEY = "index"  # the UTC day on which every month was last in order


def index(services: Services, in_time: Callable[[], bool]) -> dict[str, Any]:
    """Once `in_time` is false, the rest waits for the next hour."""
    now = services.now()
    swept = services.state.get(SWEPT_KEY, int)
    sweep = not swept or swept.value != now // DAY
    upkeep = Upkeep(services.bucket, now, "" if sweep else iso(now)[:7])
    if sweep:
        upkeep.drop_damaged(now // DAY)
    written = 0
    for planned in upkeep.missing():
        if written and not in_time():
            return {"segments": written, "more": True}
        upkeep.write(planned, _folding(services))
        written += 1
    if sweep:
        services.state.put(SWEPT_KEY, now // DAY)
    return {"segments": written} if written else {"idle_until": now - now % HOUR + HOUR}


def _folding(services: Services) -> set[str]:
    """The stamps of the hours that a fold which is under way, or has died, may have left half written."""
    row = services.state.get(FOLD_KEY, FoldRow)
    return {iso(hour)[:13] for hour in row.value.touched} if row and row.value.lease_until else set()

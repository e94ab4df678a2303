"""How many alerts were on stories that went on to spread. It needs no labels, so `buzz status` can show it."""

from collections.abc import Sequence

from buzz.alerts.told import Told
from buzz.models.times import DAY
from buzz.stories.grouper import LiveStories

WIDE = 4  # outlets
KEPT = 8 * DAY

Outcome = tuple[int, bool]  # when an alert was sent, and whether its story spread


def with_ripe(outcomes: Sequence[Outcome], told: Sequence[Told], stories: LiveStories, now: int) -> list[Outcome]:
    """With those of the alerts on turns that have since become a day old."""
    judged = outcomes[-1][0] if outcomes else 0
    found = [outcome for outcome in outcomes if 0 < now - outcome[0] < KEPT]
    for one in (one for one in told if one.signal == "turn" and one.item and judged < one.at <= now - DAY):
        outlets = {doc.entry.outlet for doc in stories.members(one.angle) if doc.entry.at <= one.at + DAY}
        found.append((one.at, len(outlets) >= max(WIDE, one.outlets + 1)))
    return found

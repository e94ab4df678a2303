"""The entries behind a rise. Each reading is bounded, so a very busy stream gives only its newest."""

from collections.abc import Iterator
from itertools import islice

from buzz.alerts.complaints.tally import Tally, Topic, is_live
from buzz.config.config import Config
from buzz.ledger.counts import credible_entries
from buzz.ledger.history import History
from buzz.models.entry import Entry
from buzz.models.times import DAY, HOUR
from buzz.text.stance.judge import Stances

MAX_READ = 30_000  # entries
_EARLIER_ITEMS = 300
_EARLIER_SPAN = 10 * DAY


def read_complaints(
    topic: Topic, tally: Tally, hours: int, history: History, stances: Stances, config: Config
) -> tuple[list[Entry], bool]:
    """Those of the last hours, without floods, and whether they are all."""
    found: list[Entry] = []
    room = MAX_READ
    for age in range(hours):
        if tally.hours.complaints[age]:
            if room <= 0:
                return found, False
            entries = history.entries((tally.hour - age) * HOUR)
            room -= len(entries)
            credible = credible_entries(entries, config)
            found[:0] = (
                one for one in credible if topic.holds(one) and is_live(one) and topic.is_complaint(one, stances)
            )
    return found, True


def read_earlier(topic: Topic, end: int, history: History) -> list[Entry]:
    """Enough of the topic's items from before the rise to know its everyday words and labels."""
    return list(islice(filter(topic.holds, _newest_first(history, end - HOUR, _EARLIER_SPAN)), _EARLIER_ITEMS))


def _newest_first(history: History, last: int, span: int) -> Iterator[Entry]:
    hours = range(last, last - span, -HOUR)
    return islice((entry for hour in hours for entry in reversed(history.entries(hour))), MAX_READ)

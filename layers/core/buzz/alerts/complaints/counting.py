"""Adds what a tick has folded to each topic's tally, however late it came: an export brings weeks at once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec import Struct

from buzz.alerts.complaints.tally import DAYS, HOURS, Tally, Topic, is_live, topics_of
from buzz.config.config import Config
from buzz.ledger.store import Ledger
from buzz.models.entry import Entry
from buzz.models.times import DAY, HOUR
from buzz.text.stance.judge import Stances
from buzz.text.watch.watch_file import WATCH_FILE, read_watch_file

MAX_TOPICS = 400  # twice the most watch groups; past it, the quietest are forgotten


class Counted(Struct, frozen=True, omit_defaults=True):
    tallies: dict[int, Tally] = {}  # by topic
    watched_since: dict[int, int] = {}  # the day on which each group was added: its silence since then is usual
    seeds: dict[int, int] = {}  # by hour, the rebuilt entries that were counted; they carry no generation


def count_new(
    before: Counted, ledger: Ledger, stances: Stances, generation: int, now: int, config: Config
) -> tuple[Counted, dict[Topic, bool]]:
    """Also gives the topics with a new item that is recent enough to be judged, and whether any is a complaint."""
    groups = (Topic("group", group.label) for group in read_watch_file(config.files.get(WATCH_FILE, "")).groups)
    since = {group.key: before.watched_since.get(group.key, now // DAY) for group in groups}
    seeds = {hour: count for hour, count in before.seeds.items() if hour > now - DAYS * DAY}
    tallies, stirred = dict(before.tallies), dict[Topic, bool]()
    for hour, entries in _new_entries(ledger, generation, seeds, now):
        for topic, held in _by_topic(entries).items():
            tally = tallies.get(topic.key) or Tally(now // HOUR, since.get(topic.key, now // DAY))
            tallies[topic.key] = tally = tally.at(now)
            if topic.kind == "source" or not all(entry.backlog for entry in held):  # feeds reach back unevenly
                tally.first_day = min(tally.first_day, hour // DAY)
            tally.add(hour, held, bad := [entry for entry in held if topic.is_complaint(entry, stances)])
            if hour > now - HOURS * HOUR and any(map(is_live, held)):
                stirred[topic] = stirred.get(topic) or any(map(is_live, bad))
    tallies = _busiest(tallies, now)
    return Counted(tallies, since, seeds), {topic: bad for topic, bad in stirred.items() if topic.key in tallies}


def _new_entries(ledger: Ledger, generation: int, seeds: dict[int, int], now: int) -> Iterator[tuple[int, list[Entry]]]:
    for hour in sorted(hour for hour, changed in ledger.touched.items() if changed > generation):
        if hour > now - DAYS * DAY:
            entries = [entry for entry in ledger.entries(hour) if entry.watch or entry.channel == "own"]
            rebuilt = [entry for entry in entries if not entry.generation]
            yield hour, rebuilt[seeds.get(hour, 0) :] + [entry for entry in entries if entry.generation > generation]
            if rebuilt:
                seeds[hour] = len(rebuilt)


def _by_topic(entries: Iterable[Entry]) -> dict[Topic, list[Entry]]:
    held = defaultdict(list)
    for entry in entries:
        for topic in () if entry.blacklisted else topics_of(entry):
            held[topic].append(entry)
    return held


def _busiest(tallies: dict[int, Tally], now: int) -> dict[int, Tally]:
    kept = [key for key, tally in tallies.items() if tally.hour * HOUR > now - DAYS * DAY]
    if len(kept) > MAX_TOPICS:
        kept = sorted(kept, key=lambda key: (-sum(tallies[key].at(now).days.items), key))[:MAX_TOPICS]
    return {key: tallies[key] for key in kept}

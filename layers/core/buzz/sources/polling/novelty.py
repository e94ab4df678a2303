"""Sorting what a poll found into new items, sightings of known ones, and what is unchanged."""

from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median_low

from buzz.models.times import DAY, day_of, day_start, from_iso, iso
from buzz.sources.kind import Kind, Record
from buzz.sources.polling.poller import PollResult
from buzz.sources.polling.seen import SeenItem, SeenItems, reply_count, sighting_checksum
from buzz.sources.reading import FoundRecord

_GAP_SAMPLE = 20


@dataclass
class News:
    items: list[Record] = field(default_factory=list)
    sightings: list[Record] = field(default_factory=list)
    edits: list[Record] = field(default_factory=list)  # known own items that may have changed
    newest: int = 0  # the latest sign of life
    usual_gap: int = 0  # between its items, where they carry times


def sort_news(polled: PollResult, memory: SeenItems, kind: Kind, *, first_poll: bool, after_outage: bool) -> News:
    """Also brings `memory` up to date; store it only once the news is sent."""
    news = News(usual_gap=_usual_gap(polled))
    for found in polled.found.values():
        record, known = found.record, memory.recall(found)
        is_lone_news = len(polled.found) == 1 and record["channel"] != "own"  # a lone review is still the same review
        if known and is_lone_news and found.aliases and not memory.knows_alias(found):
            # A feed's only entry has a new headline and time under the old link, as a status page's does.
            record, known = record | {"message_id": f"{found.id}-{found.aliases[-1]}"}, None
        commented = found.id in polled.commented
        mark = sighting_checksum(record, with_comments=not commented)
        if known is None:
            at = _time_of_new(found, kind, catching_up=first_poll or after_outage)
            backlog = {"backlog": True} if first_poll or (after_outage and not found.dated) else {}
            news.items.append(record | {"produced_at": iso(at), "first_seen": iso(kind.now)} | backlog)
        else:
            at = known.produced_at
            if (commented or mark != known.sighting_checksum) and memory.knows_id(found):
                is_own = record["channel"] == "own"
                if not is_own or record.keys() & {"rank", "heat", "comments"}:
                    news.sightings.append(record | {"produced_at": iso(at), "seen_at": iso(kind.now)})
                if is_own and mark != known.sighting_checksum:
                    at = max(at, from_iso(record["produced_at"])) if found.dated else at
                    news.edits.append(record | {"produced_at": iso(at), "first_seen": iso(kind.now)})
        if known is None or (mark != known.sighting_checksum and "rank" in record):
            news.newest = max(news.newest, kind.now if "rank" in record else at)
        memory.note(found, SeenItem(at, mark, reply_count(record) if commented else known.replies if known else 0))
    return news


def _time_of_new(found: FoundRecord, kind: Kind, catching_up: bool) -> int:
    """Where a site gives only today's date, the poll that first saw the item is nearer the truth than midnight."""
    at = from_iso(found.record["produced_at"])
    date_only = kind.now - at < DAY and at == day_start(day_of(kind.now, kind.zone), kind.zone)
    return kind.now if date_only and not catching_up else at


def _usual_gap(polled: PollResult) -> int:
    stated = {found.record["produced_at"] for found in polled.found.values() if found.dated}
    times = [from_iso(at) for at in sorted(stated)[-_GAP_SAMPLE:]]
    return median_low([later - earlier for earlier, later in pairwise(times)] or [0])

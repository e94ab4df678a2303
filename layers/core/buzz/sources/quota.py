"""A host's request quota, over sliding windows, with room kept for the sources that matter more."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from msgspec import Struct

from buzz.config.sources import Priority
from buzz.models.times import HOUR, MINUTE
from buzz.sources.answers import Postponed

_RANKS: dict[Priority, int] = {"high": 0, "normal": 1, "low": 2}
_MOST_RESERVED = 0.9  # the rest keeps lower priorities from starving
_LONGEST_PAUSE = 10  # seconds that a function waits out a Crawl-delay rather than come back later


class Usage(Struct, frozen=True, array_like=True):
    """The host's row: under 1 KB at the default quotas."""

    minutes: dict[int, list[int]] = {}  # for each of the last 61 minutes, requests by priority
    latest: list[int] = []  # the times of the last minute's requests


@dataclass(frozen=True)
class Quota:
    per_minute: int
    per_hour: int
    wanted: Mapping[Priority, int] = field(default_factory=dict)  # polls an hour by the host's sources


def take(usage: Usage, quota: Quota, priority: Priority, delay: int, now: int) -> tuple[Usage, int]:
    """The usage with one more request, and the second at which it may go. `delay` is the host's Crawl-delay."""
    at = max(now, usage.latest[-1] + delay) if delay and usage.latest else now
    if at > now + _LONGEST_PAUSE:
        raise Postponed("waiting out the Crawl-delay of robots.txt", at)
    minutes = {minute: list(counts) for minute, counts in usage.minutes.items() if minute >= (now - HOUR) // MINUTE}
    latest = [sent for sent in usage.latest if sent > now - MINUTE]
    rank = _RANKS[priority]
    used = [sum(counts[n] for counts in minutes.values()) for n in _RANKS.values()]
    ahead = [name for name, n in _RANKS.items() if n < rank]
    share = int(quota.per_hour * _MOST_RESERVED)
    reserved = sum(max(0, quota.wanted.get(name, 0) - used[_RANKS[name]]) for name in ahead)
    reserved = min(reserved, max(0, share - sum(used[:rank])))
    if sum(used) + reserved >= quota.per_hour:
        frees = (min(minutes, default=now // MINUTE) + 1) * MINUTE + HOUR
        raise Postponed(f"waiting for the host's quota of {quota.per_hour} requests an hour", frees)
    # Within the minute, each higher priority that the host serves keeps a quarter.
    kept = sum(min(quota.wanted.get(name, 0), quota.per_minute // 4) for name in ahead)
    if len(latest) + kept >= quota.per_minute:
        raise Postponed(f"waiting for the host's quota of {quota.per_minute} requests a minute", latest[0] + MINUTE)
    minutes.setdefault(at // MINUTE, [0] * len(_RANKS))[rank] += 1
    return Usage(minutes, sorted([*latest, at])), at

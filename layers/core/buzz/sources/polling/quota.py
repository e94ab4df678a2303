"""A host's request quota, over sliding windows, with room kept for the sources that matter more."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from msgspec import Struct

from buzz.config.sources import Priority
from buzz.models.clock import is_ahead
from buzz.models.times import HOUR, MINUTE
from buzz.sources.polling.failures import Postponed

_RANKS: dict[Priority, int] = {"high": 0, "normal": 1, "low": 2}
_MOST_RESERVED = 0.9  # the rest keeps lower priorities from starving


class Usage(Struct, frozen=True, array_like=True):
    """The host's row: under 1 KB at the default quotas."""

    minutes: dict[int, list[int]] = {}  # for each of the last 61 minutes, requests by priority
    latest: list[int] = []  # the times of the last minute's requests
    next_at: int = 0  # when the Crawl-delay of the last request ends


@dataclass(frozen=True)
class QuotaRequest:
    """What one request asks of its host's quota."""

    priority: Priority
    delay: int = 0  # the Crawl-delay of robots.txt
    patience: int = 0  # seconds of it that the caller would rather wait than come back later


@dataclass(frozen=True)
class Quota:
    per_minute: int
    per_hour: int
    wanted: Mapping[Priority, int] = field(default_factory=dict)  # polls an hour by the host's sources
    # Taken off the quota in advance, for one request of each regular poll. Those then need no row.
    prepaid_a_minute: int = 0
    prepaid_an_hour: int = 0


def take(usage: Usage, quota: Quota, asked: QuotaRequest, now: int) -> tuple[Usage, int]:
    """The usage with one more request, and the second at which it may go."""
    if usage.latest and is_ahead(usage.latest[-1] - MINUTE, now):  # no request waits longer for its turn
        usage = Usage()
    at = max(now, usage.next_at) if asked.delay else now
    if at > now + asked.patience:
        raise Postponed(
            "waiting out the Crawl-delay of robots.txt", at - 1
        )  # the last second is waited out in the poll
    minutes = {minute: list(counts) for minute, counts in usage.minutes.items() if minute >= (now - HOUR) // MINUTE}
    latest = [sent for sent in usage.latest if sent > now - MINUTE]
    rank = _RANKS[asked.priority]
    used = [sum(counts[n] for counts in minutes.values()) for n in _RANKS.values()]
    ahead = [name for name, n in _RANKS.items() if n < rank]
    per_hour = quota.per_hour - quota.prepaid_an_hour
    share = int(per_hour * _MOST_RESERVED)
    reserved = sum(max(0, quota.wanted.get(name, 0) - used[_RANKS[name]]) for name in ahead)
    reserved = min(reserved, max(0, share - sum(used[:rank])))
    if sum(used) + reserved >= per_hour:
        frees = (min(minutes, default=now // MINUTE) + 1) * MINUTE + HOUR
        raise Postponed(f"waiting for the host's quota of {quota.per_hour} requests an hour", frees)
    # Within the minute, each higher priority that the host serves keeps a quarter.
    kept = sum(min(quota.wanted.get(name, 0), quota.per_minute // 4) for name in ahead)
    if len(latest) + kept >= quota.per_minute - quota.prepaid_a_minute:
        raise Postponed(f"waiting for the host's quota of {quota.per_minute} requests a minute", latest[0] + MINUTE)
    minutes.setdefault(at // MINUTE, [0] * len(_RANKS))[rank] += 1
    # `at` is a whole second, and the request may go at its very end.
    next_at = at + asked.delay + 1 if asked.delay else at
    return Usage(minutes, sorted([*latest, at]), max(usage.next_at, next_at)), at

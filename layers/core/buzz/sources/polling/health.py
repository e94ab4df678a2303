"""A source's status: when it is next due, and whether it is well."""

import hashlib
from dataclasses import dataclass
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from buzz.config.sources import FetchSettings, Source
from buzz.models.clock import is_ahead, not_ahead
from buzz.models.times import DAY, HOUR, MINUTE, iso
from buzz.sources.polling.gaps import Gap

State = Literal["waiting", "healthy", "quiet", "gap", "stale", "blocked", "failing"]
AT_FAULT: tuple[State, ...] = ("stale", "blocked", "failing")
SICK: tuple[State, ...] = ("gap", *AT_FAULT)  # those that reports name

LEASE = 2 * MINUTE  # longer than the fetch function's timeout
_LONGEST_RETRY_AFTER = 7 * DAY
_GAPS_UNTIL_STALE = 10
_GAP_STATE_SECONDS = HOUR  # it is healthy again once it has kept up this long
_GAP_KEPT_SECONDS = DAY  # and is polled sooner for this long, as its busy hours come back


class Status(Struct, frozen=True, omit_defaults=True):
    """The source's row. It stays under 1 KB, one write unit, as it is written twice a poll."""

    entry: str = ""  # a digest of its entry in sources.yaml; a changed entry is due at once
    due: int = 0
    interval: int = 0
    waiting_since: int = 0  # for its host's quota
    unfinished: int = 0  # polls that began since the last one that ended
    last_success: int = 0
    last_news: int = 0
    stale_after: int = 0  # seconds without news; 0 for never
    made: int = 0  # when the site says that it made its latest reply
    trouble: Literal["", "blocked", "failing"] = ""
    last_error: str = ""
    left_out: bool = False  # the last poll was interrupted between pages
    etag: str = ""
    modified: str = ""
    body_digest: bytes = b""
    snapshot: str = ""  # a digest of the listings last sent
    snapshot_at: int = 0
    written_at: int = 0
    recent: bytes = b""  # seen items that its memory row does not hold yet
    gap: tuple[int, int] = (0, 0)  # the span in which entries were last missed
    gap_found: int = 0
    gap_interval: int = 0  # at which its list should not turn over between two polls

    @property
    def has_recent_gap(self) -> bool:
        return bool(self.gap_found) and self.last_success - self.gap_found < _GAP_KEPT_SECONDS


@dataclass(frozen=True)
class Pace:
    """Intervals, in seconds."""

    base: int
    quiet_cap: int
    error_cap: int


def pace_of(source: Source, kind_minutes: int | None, settings: FetchSettings) -> Pace:
    high = source.priority == "high"
    usual = settings.high_priority_minutes if high else kind_minutes or settings.interval_minutes
    base = (source.interval_minutes or usual) * MINUTE
    quiet_cap = base if high else max(base, settings.quiet_cap_minutes * MINUTE)
    return Pace(base, quiet_cap, max(quiet_cap, settings.error_cap_minutes * MINUTE))


def pace_after_gap(pace: Pace, status: Status) -> Pace:
    return Pace(status.gap_interval, pace.base, pace.error_cap) if status.has_recent_gap else pace


def with_gap(status: Status, gap: Gap, source: Source, pace: Pace, settings: FetchSettings, now: int) -> Status:
    """Each gap halves the interval at least. One that the user has set stays the shortest."""
    before = pace_after_gap(pace, status).base
    wanted = min(before, gap.listed_seconds or before) // 2 // MINUTE * MINUTE
    shortest = pace.base if source.interval_minutes else min(pace.base, settings.high_priority_minutes * MINUTE)
    return replace(status, gap=(gap.since, gap.until), gap_found=now, gap_interval=max(wanted, shortest), interval=0)


def gap_note(since: str, until: str) -> str:
    return f"entries from between {since} and {until} were probably missed: its list turned over between two polls"


def entry_digest(source: Source, fields: set[str] | None = None) -> str:
    written = source.model_dump(include=fields, exclude_defaults=True)
    return hashlib.sha256(msgspec.json.encode(written, order="sorted")).hexdigest()[:12]


def current(status: Status, source: Source) -> Status:
    """An entry that was edited is tried at once and read afresh, so that a mended address shows within a minute."""
    if status.entry == (entry := entry_digest(source)):
        return status
    return Status(entry, last_success=status.last_success, last_news=status.last_news, recent=status.recent)


def set_back(status: Status, now: int) -> Status:
    """One that was written while the clock ran ahead is due at once, and what that poll concluded is dropped."""
    if not is_ahead(max(status.written_at, status.last_success), now):
        return status
    last_news = not_ahead(status.last_news, now, now)
    last_success = not_ahead(status.last_success, now, last_news)
    return Status(status.entry, last_success=last_success, last_news=last_news, recent=status.recent)


def is_regular(status: Status, pace: Pace, now: int) -> bool:
    """Whether a poll now is a whole interval after the last, which went well. Retries and edits can come sooner."""
    settled = status.interval and not (status.unfinished or status.trouble or status.waiting_since)
    return bool(settled) and now >= _next_poll(status.last_success, pace.base, 0)


def claimed(status: Status, now: int, settings: FetchSettings) -> Status:
    """As stored before a poll. If the function dies, this is the retry, and each death doubles the wait."""
    wait = min(LEASE << min(status.unfinished, 16), max(LEASE, settings.error_cap_minutes * MINUTE))
    return replace(status, unfinished=status.unfinished + 1, due=now + wait)


def succeeded(status: Status, pace: Pace, news: bool, retry_at: int, now: int) -> Status:
    interval = status.interval // 2 if news or status.trouble else status.interval * 2
    interval = max(pace.base, min(interval, pace.quiet_cap))
    due = _next_poll(now, interval, retry_at)
    return replace(status, interval=interval, due=due, last_success=now, trouble="", unfinished=0)


def failed(status: Status, pace: Pace, blocked: bool, retry_at: int, now: int) -> Status:
    interval = min(max(status.interval, pace.base) * 2, pace.error_cap)
    due = _next_poll(now, interval, retry_at)
    return replace(status, interval=interval, due=due, trouble="blocked" if blocked else "failing", unfinished=0)


def stale_after(source: Source, kind_hours: int | None, usual_gap: int | None, settings: FetchSettings) -> int:
    """`usual_gap` is None for listings, which may rightly stay the same for months."""
    if hours := source.stale_hours or kind_hours:
        return hours * HOUR
    return 0 if usual_gap is None else max(settings.stale_days * DAY, _GAPS_UNTIL_STALE * usual_gap)


def diagnose(status: Status, now: int, settings: FetchSettings) -> tuple[State, str]:
    """The state, and the reason or last fault."""
    if status.unfinished > 2:
        return "failing", f"{status.unfinished} polls in a row began but did not end; see `buzz logs fetch`"
    if status.trouble:
        return status.trouble, status.last_error
    if status.waiting_since and now - status.waiting_since > DAY:
        return "failing", status.last_error
    overdue = status.waiting_since and now - status.last_success > 2 * settings.quiet_cap_minutes * MINUTE
    if overdue or not (status.last_success and status.interval):  # an entry that was edited has no interval yet
        return "waiting", status.last_error
    if status.gap_found and status.last_success - status.gap_found < _GAP_STATE_SECONDS:
        return "gap", gap_note(*map(iso, status.gap))
    # Judged as of the last poll: a stack that was switched off says nothing about the source.
    silence = status.last_success - status.last_news
    if status.stale_after and status.made and status.last_success - status.made > status.stale_after:
        return "stale", f"it serves a copy made at {iso(status.made)}"
    if status.stale_after and silence > status.stale_after:
        return "stale", f"nothing new since {iso(status.last_news)}"
    note = status.last_error or (gap_note(*map(iso, status.gap)) if status.has_recent_gap else "")
    return "quiet" if silence >= settings.quiet_hours * HOUR else "healthy", note


def _next_poll(now: int, interval: int, retry_at: int) -> int:
    """From the start of the minute: dispatch runs once a minute, and would otherwise always just miss it."""
    return max(now - now % MINUTE + interval, min(retry_at, now + _LONGEST_RETRY_AFTER))

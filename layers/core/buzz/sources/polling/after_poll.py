"""What a poll changes in its source's status."""

from dataclasses import dataclass

from msgspec.structs import replace

from buzz.config.sources import FetchSettings
from buzz.models.times import MINUTE
from buzz.sources.kind import Kind
from buzz.sources.polling.failures import Postponed
from buzz.sources.polling.gaps import Gap
from buzz.sources.polling.health import Pace, Status, failed, pace_after_gap, pace_of, stale_after, succeeded, with_gap
from buzz.sources.polling.poller import PollResult
from buzz.sources.refusals import Blocked
from buzz.text.plain import one_line

_MAX_ERROR = 200
_SET_UP_PACE = Pace(MINUTE // 2, MINUTE, 15 * MINUTE)


@dataclass(frozen=True)
class Sent:
    new: int = 0
    sightings: int = 0
    newest: int = 0  # the latest sign of life
    usual_gap: int = 0
    snapshot: str = ""  # a digest of the listings
    gap: Gap | None = None


def not_set_up(status: Status, reason: str, now: int) -> Status:
    """No request was made, so trying again soon troubles nobody, and a secret that is stored takes effect."""
    return failed(
        replace(status, last_error=one_line(reason, _MAX_ERROR), waiting_since=0), _SET_UP_PACE, False, 0, now
    )


def after_poll(status: Status, kind: Kind, polled: PollResult, sent: Sent, settings: FetchSettings) -> Status:
    source, now = kind.source, kind.now
    pace = pace_of(source, kind.interval_minutes, settings)
    stopped = polled.stopped
    if isinstance(stopped, Postponed) and not polled.found:
        reason = status.last_error if status.trouble else str(stopped)
        # Sooner than the quota frees up, as room that was kept for another source may turn out spare.
        due = max(now + 1, min(stopped.until, now + max(pace.base, 5 * MINUTE)))
        return replace(status, due=due, unfinished=0, last_error=reason, waiting_since=status.waiting_since or now)
    if not polled.unchanged:
        reason = str(stopped) if stopped else polled.faults[0][0] if polled.faults else ""
        status = replace(status, last_error=one_line(reason, _MAX_ERROR))
    elif status.waiting_since or status.trouble:
        status = replace(status, last_error="")
    status = replace(status, waiting_since=0, last_news=max(status.last_news, sent.newest))
    if sent.snapshot:
        status = replace(status, snapshot=sent.snapshot, snapshot_at=now)
    if stopped and not isinstance(stopped, Postponed):
        if polled.found:
            status = replace(status, left_out=True, etag="", modified="", body_digest=b"")
        return failed(status, pace, isinstance(stopped, Blocked), polled.retry_at, now)
    if not polled.unchanged:
        gap = None if kind.yields == "listings" else sent.usual_gap
        limit = stale_after(source, kind.stale_hours, gap, settings)
        status = replace(status, stale_after=limit, made=polled.updated or 0, left_out=bool(stopped))
    if sent.gap:
        status = with_gap(status, sent.gap, source, pace, settings, now)
    known, pace = polled.validators, pace_after_gap(pace, status)
    status = replace(status, etag=known.etag, modified=known.modified, body_digest=known.digest)
    return succeeded(replace(status, last_news=status.last_news or now), pace, sent.newest > 0, polled.retry_at, now)

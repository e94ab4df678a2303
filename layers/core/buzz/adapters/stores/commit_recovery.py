"""The detector's state after its row was lost, or after a clock that leapt ahead has come back."""

from collections.abc import Iterable
from datetime import UTC

from msgspec import structs

from buzz.adapters.aws.bucket import ReadableBucket
from buzz.adapters.aws.table import DynamoTable
from buzz.adapters.stores.alert_log import alerted_days, read_alerts
from buzz.adapters.stores.commit_row import StoredCommit
from buzz.alerts.detector import DetectorState
from buzz.alerts.policy import PolicyState
from buzz.alerts.tick import Commit
from buzz.alerts.told import MAX_HEADLINE, REMEMBERED, Told
from buzz.models.alert import Alert
from buzz.models.clock import TrustedTime, not_ahead
from buzz.models.times import DAY, HOUR, day_of

_KEY = "detector#before-gap"


def commit_from_log(bucket: ReadableBucket, generations: Iterable[int], now: int) -> Commit:
    """What has been folded is not news again, and the stories in the alert log stay told."""
    days = [day for day in alerted_days(bucket) if day >= day_of(now - REMEMBERED - DAY, UTC)]  # in any time zone
    logged = (alert for day in days for alert in read_alerts(bucket, day) if alert.subject in ("story", "watch"))
    detector = DetectorState(PolicyState(sorted(map(_as_told, logged), key=lambda told: told.at)))
    generation = max(generations, default=0)
    # Where a stack's first tick died before there was a row, what it folded is still to be stepped.
    return Commit(generation if generation > 1 or days else 0, detector=detector)


def _as_told(alert: Alert) -> Told:
    return Told(
        at=alert.at,
        item=alert.message_id,
        story=alert.story,
        angle=alert.angle,
        headline=alert.headline[:MAX_HEADLINE],
        score=alert.score,
        desks=tuple(alert.desks),
        watch=tuple(alert.watch),
    )


def commit_as_of(table: DynamoTable, commit: Commit, trusted: TrustedTime, now: int) -> Commit:
    """It is put by at each long gap. Once the clock is back, that copy holds, and no time from after the leap."""
    gap = now - commit.last_tick
    if commit.last_tick and gap > (DAY if trusted.leapt_to else HOUR):
        table.put(_KEY, (now, commit))
    if gap >= -HOUR:  # so small an error is soonest waited out
        return commit
    if row := table.get(_KEY, tuple[int, StoredCommit]):
        leapt_to, before = row.value[0], row.value[1].current()
        if before.last_tick <= now < leapt_to:
            commit = structs.replace(before, generation=commit.generation, pending=commit.pending)
    return structs.replace(commit, words_at=not_ahead(commit.words_at, now), baseline_at=0)


def drop_kept_commit(table: DynamoTable) -> None:
    """The copy that was put by, which may quote items."""
    table.delete_many([_KEY])

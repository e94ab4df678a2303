"""One channel's part of a subscriber's outbox: what is pending, what waits for a digest, and who may send."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from buzz.delivery.outcome import FailureKind, NotSent
from buzz.models.alert import Priority
from buzz.models.clock import is_ahead, not_ahead
from buzz.models.times import DAY, HOUR, MINUTE

# Longer than the notify function can live, and shorter than a sweep.
LEASE_SECONDS = 180
FIRST_RETRY = 4 * MINUTE  # the next sweep
LONGEST_RETRY = HOUR
DOUBTFUL_RETRIES = 3
MAX_PENDING = 100
MAX_HELD = 100

# Only a row that an earlier release wrote has "told".
HoldReason = Literal["quiet", "budget", "room", "late", "told", "failed"]


class Held(Struct, frozen=True, array_like=True):
    payload: str
    reason: HoldReason


class Coverage(Struct, frozen=True, omit_defaults=True):
    """How far the digests up to one have taken their reader."""

    until: int = 0
    generation: int = 0
    changes_until: int = 0
    stories: tuple[str, ...] = ()  # kept only for an incremental digest
    # The ids of the angles and items that were told, and when. None means that all up to `until` counts as told.
    turns: tuple[tuple[str, int], ...] | None = None


class Pending(Struct, omit_defaults=True):
    payload: str  # names the stored content
    queued: int
    is_digest: bool = False
    parts_sent: int = 0
    held: list[Held] = []  # the alerts that this digest lists
    unlisted: int = 0  # and how many more there were
    is_report: bool = False  # a weekly brand report. No digest can stand in for it, so it waits until it is sent
    priority: Priority = "normal"


class Failure(Struct):
    kind: FailureKind
    reason: str
    since: int
    last: int
    mended: bool = False


class ChannelQueue(Struct, omit_defaults=True):
    pending: list[Pending] = []
    held: list[Held] = []
    unlisted: int = 0
    attempts: int = 0
    not_before: int = 0
    sender: str = ""
    lease_until: int = 0
    sends: list[int] = []  # the times of the last minute's requests
    failure: Failure | None = None

    def due_at(self) -> int | None:
        return max(self.not_before, self.lease_until) if self.pending else None

    def set_back(self, now: int) -> None:
        """Undo the waits that a clock which ran ahead has set."""
        if any(is_ahead(at, now) for at in self.sends):
            self.sends, self.not_before = [], 0
        if is_ahead(self.lease_until - LEASE_SECONDS, now):
            self.sender, self.lease_until = "", 0
        for message in self.pending:
            message.queued = not_ahead(message.queued, now, now)
        if self.failure and is_ahead(self.failure.last, now):
            self.failure.since, self.failure.last = min(self.failure.since, now), now

    def hold(self, payload: str, reason: HoldReason) -> None:
        self._keep([Held(payload, reason)])

    def add_alert(self, payload: str, priority: Priority, now: int) -> None:
        if len(self.pending) < MAX_PENDING:
            self.pending.append(Pending(payload, now, priority=priority))
        else:
            self.hold(payload, "failed")

    def add_digest(self, payload: str, now: int) -> None:
        self.pending.append(Pending(payload, now, is_digest=True, held=self.held, unlisted=self.unlisted))
        self.held, self.unlisted = [], 0

    def add_report(self, payload: str, now: int) -> None:
        self.pending.append(Pending(payload, now, is_report=True))

    def withdraw(self, message: Pending, reason: HoldReason) -> None:
        """Give a message up. An alert joins the next digest, as do the alerts that a digest would have listed."""
        self.pending.remove(message)
        self.unlisted += message.unlisted
        self._keep(message.held if message.is_digest or message.is_report else [Held(message.payload, reason)])

    def withdraw_stale(self, oldest: int, is_quiet: Callable[[Priority], bool]) -> None:
        for message in [message for message in self.pending if not message.is_report]:
            if message.queued < oldest:
                self.withdraw(message, "failed")
            elif is_quiet(message.priority) and not (message.is_digest or message.parts_sent):
                self.withdraw(message, "quiet")

    def claim(self, sender: str, now: int, per_minute: int) -> bool:
        """Take or keep the right to send, if a part may go now. Otherwise let go of it."""
        if self.sender != sender and self.lease_until > now:
            return False
        # One second over, since times are whole seconds.
        self.sends = [at for at in self.sends if at >= now - MINUTE]
        if self.pending and len(self.sends) >= per_minute:
            self.not_before = max(self.not_before, self.sends[0] + MINUTE + 1)
        if not self.pending or self.not_before > now:
            self.release(sender)
        elif self.sender != sender:
            self.sender, self.lease_until = sender, now + LEASE_SECONDS
        return self.sender == sender

    def release(self, sender: str) -> None:
        if self.sender == sender:
            self.sender, self.lease_until = "", 0

    def record(self, tried: Pending, parts: int, error: NotSent | None, now: int) -> bool:
        """Note how the next part of `tried` fared. True if that was the whole message's end, and it arrived."""
        if tried not in self.pending:  # recorded already, by a write whose reply was lost
            return False
        message = self.pending[self.pending.index(tried)]
        if not parts:  # it turned out to hold nothing for this channel, and no request was made
            self.pending.remove(message)
            return True
        self.sends.append(now)
        if error and error.doubtful and self.attempts >= DOUBTFUL_RETRIES:
            error = NotSent("lasting", str(error))  # it may be this text, which must not block the ones behind it
        self._note(error, now)
        if error and error.kind == "passing":
            self.not_before = now + max(min(error.wait, DAY), min(FIRST_RETRY << self.attempts, LONGEST_RETRY))
            self.attempts = min(self.attempts + 1, 10)
            return False
        self.attempts = 0
        if error and error.kind == "lasting":
            self.withdraw(message, "failed")
            return False
        message.parts_sent += 1
        if message.parts_sent < parts:
            return False
        self.pending.remove(message)
        return not error

    def _note(self, error: NotSent | None, now: int) -> None:
        before = self.failure
        if error:
            since = before.since if before and not before.mended else now
            self.failure = Failure(error.kind, str(error), since, now)
        elif before and before.kind != "passing" and now - before.last < DAY:
            before.mended = True  # it stays on show for a day, since something was not delivered
        else:
            self.failure = None

    def _keep(self, alerts: list[Held]) -> None:
        held = self.held + alerts
        self.held = held[-MAX_HELD:]
        self.unlisted += len(held) - len(self.held)

"""A subscriber's outbox. It is one row, so that taking a message in and noting that it was taken are one write."""

import hashlib
from typing import Literal

from msgspec import Struct, field

from buzz.delivery.allowance import Offer, bar_of, earns_place, offer_of, recent_offers
from buzz.delivery.channel_queue import ChannelQueue, Coverage, HoldReason, Pending
from buzz.delivery.readers import NO_ALIASES, Reader
from buzz.delivery.schedule import NEARLY_DUE
from buzz.models.alert import Alert, AnyAlert
from buzz.models.clock import is_ahead, not_ahead
from buzz.models.times import DAY, HOUR
from buzz.stories.book import StoryBook

REMEMBER_SECONDS = 15 * DAY  # SQS keeps a message for at most 14
MAX_REMEMBERED = 4000
LATE_SECONDS = 3 * HOUR


class Outbox(Struct, omit_defaults=True):
    queues: dict[str, ChannelQueue] = field(default_factory=dict, name="lanes")  # by channel
    taken: dict[int, int] = {}  # a hash of each alert's id, and when it came; sent, unless a queue still has it
    spent: list[int] = []  # the times of the alerts that count against the budget
    digest_time: int = 0  # the last scheduled time that a digest was made for
    delivered: Coverage = field(default_factory=Coverage)
    # The newest digest, until one channel has delivered it.
    undelivered: tuple[str, Coverage] | None = None
    # The alerts that competed for the budget, sent or not. An older row's `offers` are on another scale, and not read.
    offers: list[Offer] = field(default_factory=list, name="scores")
    brands_until: int = 0  # the end of the last week that a brand report was made for
    reviews_until: int = 0  # and likewise a summary of reviews

    def due_at(self) -> int | None:
        return min((due for queue in self.queues.values() if (due := queue.due_at()) is not None), default=None)

    def set_back(self, now: int) -> None:
        """What was spent or scheduled while the clock ran ahead holds nothing up."""
        for queue in self.queues.values():
            queue.set_back(now)
        self.spent = [at for at in self.spent if not is_ahead(at, now)]
        self.offers = [offer for offer in self.offers if not is_ahead(offer.at, now)]
        self.digest_time = not_ahead(self.digest_time, now + NEARLY_DUE)
        self.brands_until = not_ahead(self.brands_until, now)
        self.reviews_until = not_ahead(self.reviews_until, now)
        if is_ahead(self.delivered.until, now):
            self.delivered = Coverage()
        if self.undelivered and is_ahead(self.undelivered[1].until, now):
            self.undelivered = None

    def has_taken(self, alert: AnyAlert) -> bool:
        return _hash(alert.alert_id) in self.taken

    def follow(self, reader: Reader) -> None:
        """Keep a queue for each configured channel. One that replaces another takes over what that still owed."""
        gone = [self.queues.pop(name) for name in list(self.queues) if name not in reader.channels]
        for name in reader.channels:
            if name not in self.queues:
                self.queues[name] = _successor(gone.pop(0)) if gone else ChannelQueue()

    def take_alert(self, alert: AnyAlert, payload: str, reader: Reader, now: int, book: StoryBook = NO_ALIASES) -> None:
        if self.has_taken(alert):
            return
        self._forget(now)
        self.taken[_hash(alert.alert_id)] = now
        # A storm warning does not lose its place to news, nor does a turn of a story that they follow.
        offer = None
        if isinstance(alert, Alert) and not reader.followed_in(alert, book):
            offer = offer_of(alert, reader.interests(book), now)
        reason = self._hold_reason(alert, offer, reader, now) if reader.digest_minutes else None
        for queue in self.queues.values():
            if reason:
                queue.hold(payload, reason)
            else:
                queue.add_alert(payload, alert.priority, now)
        if offer and reader.subscriber.alerts_per_day:
            if reason in (None, "budget", "room"):
                self.offers.append(offer)
            if not reason:
                self.spent.append(now)

    def take_digest(self, payload: str | None, since: Coverage, coverage: Coverage, scheduled: int, now: int) -> bool:
        """False if another run was first, or the digest before arrived while this one was being built.

        Without a payload there was nothing to say.
        """
        if self.digest_time >= scheduled or (self.delivered.until and self.delivered != since):
            return False
        self.digest_time, self.delivered = scheduled, since
        if payload is None:
            self.delivered = since if self.undelivered else coverage
            return True
        for queue in self.queues.values():
            if self.undelivered and queue.lease_until <= now:
                # This one covers the time of the one that never arrived.
                for stale in [message for message in queue.pending if message.payload == self.undelivered[0]]:
                    queue.withdraw(stale, "failed")
            queue.add_digest(payload, now)
        self.undelivered = payload, coverage
        return True

    def take_weekly(
        self, mark: Literal["brands_until", "reviews_until"], payload: str | None, until: int, now: int
    ) -> None:
        """Unless another run was first. Without a payload there was nothing to say."""
        if getattr(self, mark) < until:
            setattr(self, mark, until)
            if payload:
                for queue in self.queues.values():
                    queue.add_report(payload, now)

    def owes_alerts(self) -> bool:
        return any(
            queue.held or queue.unlisted or any(old.held for old in queue.pending) for queue in self.queues.values()
        )

    def note_delivered(self, message: Pending) -> None:
        if self.undelivered and self.undelivered[0] == message.payload:
            self.delivered, self.undelivered = self.undelivered[1], None

    def _hold_reason(self, alert: AnyAlert, offer: Offer | None, reader: Reader, now: int) -> HoldReason | None:
        if reader.is_quiet(now, alert.priority):
            return "quiet"
        if not isinstance(alert, Alert):
            return None
        if now - alert.at > LATE_SECONDS:
            return "late"
        places = reader.subscriber.alerts_per_day
        if places is None or not offer or earns_place(offer, bar_of(alert), places, self.spent, self.offers):
            return None
        return "budget" if len(self.spent) >= places else "room"

    def _forget(self, now: int) -> None:
        recent = [(key, at) for key, at in self.taken.items() if now - at < REMEMBER_SECONDS]
        self.taken = dict(recent[-MAX_REMEMBERED:])
        self.offers = recent_offers(self.offers, now)
        self.spent = [at for at in self.spent if now - at < DAY]


def _successor(queue: ChannelQueue) -> ChannelQueue:
    for message in queue.pending:
        message.parts_sent = 0
    return ChannelQueue(pending=queue.pending, held=queue.held, unlisted=queue.unlisted)


def _hash(alert_id: str) -> int:
    return int.from_bytes(hashlib.sha256(alert_id.encode()).digest()[:7])

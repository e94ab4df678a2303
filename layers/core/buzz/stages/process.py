"""The process stage: check, cut and sign a batch of messages, and leave the result in the inbox."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec

from buzz.adapters.services import Services
from buzz.adapters.stores import inbox
from buzz.adapters.stores.learned_words import read_learned
from buzz.adapters.stores.set_aside import Rejected, set_aside
from buzz.config.config import Config
from buzz.models.arrival import Arrival
from buzz.models.errors import BadInput
from buzz.models.item import Item
from buzz.models.learned import WORDS_NOTICE
from buzz.models.times import DAY
from buzz.sources.records.items import REPLACES, parse_record, read_item
from buzz.sources.records.messages import REDRIVE, RESENDERS, Envelope
from buzz.sources.records.versions import version_of
from buzz.stages.arrivals import Preparer

_log = logging.getLogger("buzz")
_LOGGED_REJECTS = 5


@dataclass(frozen=True)
class Message:
    body: str
    sent_at: int  # SQS's own stamp, which stays the same when the message comes again


@dataclass(frozen=True)
class _Unread:
    """What should be an item."""

    record: object
    sent_at: int
    origin: str = "queue"
    original: str = ""
    seed: bool = False
    again: bool = False
    unasked: bool = False
    written_at: int = 0  # its envelope's stamp, which a return from the dead letters does not change

    @property
    def replaces(self) -> int | None:
        stated = self.record.get(REPLACES) if self.written_at and isinstance(self.record, dict) else None
        return stated if type(stated) is int and 0 < stated < self.sent_at + DAY else None

    @property
    def is_from_producer(self) -> bool:
        return bool(self.original) or self.origin == REDRIVE


@dataclass
class _Batch:
    unread: list[_Unread] = field(default_factory=list)
    arrivals: list[Arrival] = field(default_factory=list)
    rejected: list[Rejected] = field(default_factory=list)
    listings: list[Envelope] = field(default_factory=list)

    def open(self, message: Message) -> None:
        try:
            record = parse_record(message.body)
            envelope = msgspec.convert(record, Envelope) if "buzz_envelope" in record else None
        except (BadInput, msgspec.ValidationError) as error:
            self.rejected.append(Rejected("queue", str(error), message.body.encode(errors="surrogatepass")))
            return
        if envelope is None:
            self.unread.append(_Unread(record, message.sent_at, original=message.body))
        elif envelope.buzz_envelope == "listings":
            self.listings.append(envelope)
        else:
            seed, again = (envelope.notes.get(note) is True for note in ("seed", "again"))
            flags = seed, again, not envelope.notes.get("upload") and envelope.source != REDRIVE
            self.unread += (
                _Unread(one, message.sent_at, envelope.source, "", *flags, envelope.sent_at) for one in envelope.records
            )

    def read(self, preparer: Preparer) -> None:
        items = []
        for unread in self.unread:
            try:
                if not isinstance(unread.record, dict):
                    raise BadInput("not a JSON object")
                item = read_item(unread.record, preparer.config, unread.sent_at, as_configured=unread.is_from_producer)
                items.append((unread, item))
            except Exception as error:
                self._reject(unread, error)
        self._prepare(items, preparer)

    def _prepare(self, items: list[tuple[_Unread, Item]], preparer: Preparer) -> None:
        """Together, which is faster. If that fails, one by one, to find the item at fault."""
        try:
            arrivals = preparer.prepare_all([item for _, item in items])
        except Exception as error:
            if len(items) == 1:
                self._reject(items[0][0], error)
            else:
                for one in items:
                    self._prepare([one], preparer)
            return
        for (unread, item), arrival in zip(items, arrivals, strict=True):
            arrival.seed, arrival.again, arrival.unasked = unread.seed, unread.again, unread.unasked
            arrival.queued_at = unread.sent_at
            arrival.version = version_of(
                item, 0 if unread.seed else unread.written_at or unread.sent_at, unread.replaces
            )
            self.arrivals.append(arrival)

    def _reject(self, unread: _Unread, error: Exception) -> None:
        """Reading does no I/O, so any failure is this item's, and a retry would only fail its whole batch again."""
        reason = str(error) if isinstance(error, BadInput) else f"could not be analysed: {error!r}"
        original = unread.original.encode() or msgspec.json.encode(unread.record)
        self.rejected.append(Rejected(unread.origin, reason, original))


def process(services: Services, messages: Sequence[Message]) -> dict[str, Any]:
    """Raises only if AWS does. Then the whole batch comes again, which is harmless."""
    batch = _Batch()
    for message in sorted(messages, key=lambda message: message.sent_at):
        batch.open(message)
    # A rebuild or a redrive is meant to apply a configuration that may have been pushed seconds before it.
    resent = any(unread.origin in RESENDERS for unread in batch.unread)
    preparer = services.warm(_Preparers, _Preparers).current(services, services.config(fresh=resent))
    batch.read(preparer)
    sent_at = min((message.sent_at for message in messages), default=0)
    inbox.put_arrivals(services.bucket, batch.arrivals, sent_at)
    for envelope in batch.listings:
        inbox.put_listings(services.bucket, msgspec.json.encode(envelope), envelope.sent_at)
    set_aside(services.bucket, "process", batch.rejected, sent_at)
    for rejected in batch.rejected[:_LOGGED_REJECTS]:
        _log.warning("set aside", extra={"source": rejected.origin, "reason": rejected.reason})
    return {
        "read": len(batch.arrivals) + len(batch.rejected),
        "rejected": len(batch.rejected),
        "words": sum(len(arrival.entry.terms) for arrival in batch.arrivals),
        "listings": sum(len(envelope.records) for envelope in batch.listings),
    }


class _Preparers:
    """Keeps a Preparer until the configuration changes, and its learned words up to date."""

    def __init__(self) -> None:
        self._preparer: Preparer | None = None
        self._words_read_at = 0

    def current(self, services: Services, config: Config) -> Preparer:
        now = services.now()
        if self._preparer is None or self._preparer.config is not config:
            self._preparer, self._words_read_at = Preparer(config), 0
        if not 0 <= now - self._words_read_at < WORDS_NOTICE // 2:
            self._preparer.learn(read_learned(services.bucket))
            self._words_read_at = now
        return self._preparer

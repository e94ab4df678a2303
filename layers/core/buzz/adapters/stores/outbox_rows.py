"""Each subscriber's outbox row, and the contents of the messages that the rows name."""

import copy
import hashlib
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import msgspec

from buzz.adapters.aws.subscriptions import subscription_failures
from buzz.adapters.aws.table import VersionedRow
from buzz.adapters.services import Services
from buzz.adapters.stores.damage import skipping_damage, unpacking
from buzz.delivery.channel_queue import Failure
from buzz.delivery.outbox import Outbox
from buzz.delivery.readers import Reader, readers
from buzz.models.errors import Conflict, refuse_newer
from buzz.models.times import DAY, iso

T = TypeVar("T")

FORMAT = 2
_PREFIX = "work/outbox/"
_ATTEMPTS = 20
_KEEP_SECONDS = 60 * DAY  # after its last change; a subscriber in use has one every day


class StoredOutbox:
    def __init__(self, services: Services, reader: Reader, row: VersionedRow[Outbox] | None) -> None:
        self.reader = reader
        self._services = services
        self._row: VersionedRow[Outbox] | None = None
        self._take(row)

    @property
    def value(self) -> Outbox:
        """As last read or written."""
        return self._row.value if self._row else Outbox()

    def update(self, change: Callable[[Outbox], T]) -> T:
        """Apply `change` and store the result. It is applied again to a row that someone else wrote meanwhile."""
        key, table = _key(self.reader), self._services.state
        for _ in range(_ATTEMPTS):
            outbox = copy.deepcopy(self.value)
            outbox.follow(self.reader)
            result = change(outbox)
            try:
                if outbox != self.value:
                    self._row = table.replace(key, outbox, self._row, self._services.now() + _KEEP_SECONDS)
            except Conflict:
                self._take(table.get(key, Outbox))
            else:
                return result
        raise Conflict(f"the outbox of {self.reader.name} kept changing")

    def _take(self, row: VersionedRow[Outbox] | None) -> None:
        self._row = row
        if row:
            row.value.set_back(self._services.now())


def read_outboxes(services: Services, wanted: list[Reader] | None = None) -> list[StoredOutbox]:
    """Those of the `wanted` subscribers, by default of all, in one request."""
    wanted = readers(services.config()) if wanted is None else wanted
    rows = services.state.get_many(map(_key, wanted), Outbox)
    return [StoredOutbox(services, reader, rows.get(_key(reader))) for reader in wanted]


def put_payload(services: Services, content: Mapping[str, Any]) -> str:
    """Named by its content, so that a second writer cannot change a message that is half sent."""
    body = msgspec.json.encode({"format": FORMAT, **content}, order="sorted")
    name = hashlib.sha256(body).hexdigest()[:24]
    services.bucket.put(f"{_PREFIX}{name}.json", body)
    return name


def get_payload(services: Services, name: str) -> dict[str, Any] | None:
    """None once the bucket has expired it, or if it is damaged: the messages behind it must still go."""
    key = f"{_PREFIX}{name}.json"
    body, content = services.bucket.get(key), None
    with skipping_damage(), unpacking(key):
        content = None if body is None else msgspec.json.decode(body, type=dict[str, Any])
    if content:
        refuse_newer(f"the message {name}", content["format"], FORMAT)
    return _from_format_1(content) if content and content["format"] == 1 else content


def _from_format_1(content: dict[str, Any]) -> dict[str, Any]:
    """Its blocks were finished text. Each line stays as it is, so a half-sent message is cut into the same parts."""
    for name in content.keys() & {"blocks", "failures"}:
        content[name] = [[{"text": line} for line in block.split("\n")] for block in content[name]]
    return content | {"format": FORMAT}


def stored_payloads(services: Services) -> dict[str, dict[str, Any]]:
    """By name, whether they were sent or not."""
    names = (key.removeprefix(_PREFIX).removesuffix(".json") for key in services.bucket.keys(_PREFIX))
    return {name: content for name in names if (content := get_payload(services, name))}


def replace_payload(services: Services, name: str, content: Mapping[str, Any] | None) -> None:
    """Under the name by which the outboxes know it. None deletes it."""
    if content:
        services.bucket.put(f"{_PREFIX}{name}.json", msgspec.json.encode(content, order="sorted"))
    else:
        services.bucket.delete([f"{_PREFIX}{name}.json"])


def delivery_failures(services: Services) -> list[dict[str, Any]]:
    """Flat records: `subscriber, channel, state, since, reason, pending, held`.

    `state` is retrying, failed (until someone mends it), recovered (failed within the last day) or unconfirmed.
    """
    now = services.now()
    failures = [
        {
            "subscriber": box.reader.name,
            "channel": channel,
            "state": _state(queue.failure),
            "since": iso(queue.failure.since),
            "reason": queue.failure.reason,
            "pending": len(queue.pending),
            "held": len(queue.held) + queue.unlisted,
        }
        for box in read_outboxes(services)
        for channel, queue in box.value.queues.items()
        if channel in box.reader.channels and queue.failure
        if not (_state(queue.failure) == "recovered" and now - queue.failure.last > DAY)
    ]
    return failures + subscription_failures(services)


def _state(failure: Failure) -> str:
    if failure.mended or failure.kind == "content":
        return "recovered"
    return "retrying" if failure.kind == "passing" else "failed"


def _key(reader: Reader) -> str:
    return f"subscriber#{reader.name}"

"""Sending to an SQS queue."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from buzz.adapters.batches import until_done

if TYPE_CHECKING:
    from mypy_boto3_sqs import SQSClient

_MAX_MESSAGES = 10
_MAX_BATCH_BYTES = 1024 * 1024


class Queue:
    def __init__(self, client: "SQSClient", url: str) -> None:
        self._client = client
        self.url = url

    def send(self, bodies: Iterable[str]) -> None:
        """Returns only when SQS has accepted every message. Make bodies with `buzz.records.messages`."""
        batch: list[str] = []
        size = 0
        for body in bodies:
            length = len(body.encode())
            if batch and (len(batch) == _MAX_MESSAGES or size + length > _MAX_BATCH_BYTES):
                until_done(self._send_batch, batch, "messages")
                batch, size = [], 0
            batch.append(body)
            size += length
        if batch:
            until_done(self._send_batch, batch, "messages")

    def _send_batch(self, bodies: list[str]) -> list[str]:
        entries: Any = [{"Id": str(n), "MessageBody": body} for n, body in enumerate(bodies)]
        reply = self._client.send_message_batch(QueueUrl=self.url, Entries=entries)
        return [bodies[int(failure["Id"])] for failure in reply.get("Failed", ())]

"""Sending to an SQS queue."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from buzz.adapters.aws.batches import until_done

if TYPE_CHECKING:
    from mypy_boto3_sqs import SQSClient

_MAX_MESSAGES = 10
_MAX_BATCH_BYTES = 1024 * 1024
_HOLD_SECONDS = 240  # less than the fold's lease, so that whoever follows a holder that died finds them all


class Queue:
    def __init__(self, client: "SQSClient", url: str) -> None:
        self._client = client
        self.url = url

    def send(self, bodies: Iterable[str]) -> None:
        """Returns only when SQS has accepted every message. Make bodies with `buzz.sources.records.messages`."""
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

    def depth(self) -> int:
        """About how many messages wait or are being worked on."""
        names: Any = ["ApproximateNumberOfMessages", "ApproximateNumberOfMessagesNotVisible"]
        counts = self._client.get_queue_attributes(QueueUrl=self.url, AttributeNames=names)["Attributes"]
        return sum(int(counts[name]) for name in names)

    def move_to(self, other: "Queue") -> int:
        """Move as many messages as are here now, so that ones which fail again do not go round for ever."""
        moved, waiting = 0, self.depth()
        while moved < waiting:
            reply = self._client.receive_message(
                QueueUrl=self.url, MaxNumberOfMessages=_MAX_MESSAGES, WaitTimeSeconds=2
            )
            if not (messages := reply.get("Messages")):
                break
            other.send(message["Body"] for message in messages)
            for message in messages:
                self._client.delete_message(QueueUrl=self.url, ReceiptHandle=message["ReceiptHandle"])
            moved += len(messages)
        return moved

    def rewrite(self, change: Callable[[list[str]], Sequence[str | None]]) -> None:
        """`change` gets the bodies of all that wait, and gives each one's new body, or None to delete it."""
        held: dict[str, Any] = {}
        waiting = self.depth()
        while len(held) < waiting:
            reply = self._client.receive_message(
                QueueUrl=self.url, MaxNumberOfMessages=_MAX_MESSAGES, WaitTimeSeconds=2, VisibilityTimeout=_HOLD_SECONDS
            )
            if not (messages := reply.get("Messages")):
                break
            held |= {message["MessageId"]: message for message in messages}
        for message, body in zip(held.values(), change([one["Body"] for one in held.values()]), strict=True):
            handle = message["ReceiptHandle"]
            if body == message["Body"]:
                self._client.change_message_visibility(QueueUrl=self.url, ReceiptHandle=handle, VisibilityTimeout=0)
            else:
                self.send([body] if body else [])
                self._client.delete_message(QueueUrl=self.url, ReceiptHandle=handle)

    def _send_batch(self, bodies: list[str]) -> list[str]:
        entries: Any = [{"Id": str(n), "MessageBody": body} for n, body in enumerate(bodies)]
        reply = self._client.send_message_batch(QueueUrl=self.url, Entries=entries)
        return [bodies[int(failure["Id"])] for failure in reply.get("Failed", ())]

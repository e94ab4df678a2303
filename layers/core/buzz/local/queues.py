"""The part of Lambda that feeds a queue's messages to a function."""

from collections.abc import Iterable
from typing import Any

from buzz.local.aws import backend
from buzz.local.template import Mapped

Record = dict[str, Any]

_MAX_EVENT_BYTES = 6 * 1024 * 1024
_RECORD_OVERHEAD = 600


def holds_messages(mapped: Mapped) -> bool:
    """Those in flight count too."""
    return bool(backend("sqs").get_queue(mapped.queue)._messages)


def receive(mapped: Mapped) -> list[Record]:
    """One batch, as the records of a Lambda event. moto moves what failed too often to the dead-letter queue."""
    sqs = backend("sqs")
    queue = sqs.get_queue(mapped.queue)
    count = size = 0
    for message in queue.messages[: mapped.batch_size]:
        size += len(message.body.encode()) + _RECORD_OVERHEAD
        if size > _MAX_EVENT_BYTES:
            break
        count += 1
    messages = sqs.receive_message(mapped.queue, count, 0, queue.visibility_timeout) if count else []
    return [_record(message, queue.queue_arn) for message in messages]


def delete(mapped: Mapped, records: Iterable[Record]) -> None:
    queue = backend("sqs").get_queue(mapped.queue)
    done = {record["messageId"] for record in records}
    # moto's own delete takes time in proportion to the queue for each message, and remembers it for ever.
    queue._messages = [message for message in queue._messages if message.id not in done]
    queue.pending_messages.intersection_update(queue._messages)


def _record(message: Any, queue_arn: str) -> Record:
    return {
        "messageId": message.id,
        "receiptHandle": message.receipt_handle,
        "body": message.body,
        "attributes": {
            "SentTimestamp": str(message.sent_timestamp),
            "ApproximateReceiveCount": str(message.approximate_receive_count),
        },
        "messageAttributes": {},
        "eventSource": "aws:sqs",
        "eventSourceARN": queue_arn,
    }

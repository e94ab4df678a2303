"""Readers' feedback, in one object of the bucket."""

from collections.abc import Callable

import msgspec

from buzz.adapters.aws.bucket import ReadableBucket, WritableBucket
from buzz.adapters.stores.codec import decode_json
from buzz.adapters.stores.damage import skipping_damage
from buzz.models.errors import Conflict
from buzz.models.feedback import Feedback

KEY = "feedback/marks.json"
FORMAT = 1
_ATTEMPTS = 5


def read_feedback(bucket: ReadableBucket) -> Feedback:
    """Alerts and reports must go on without it if it is damaged."""
    with skipping_damage():
        return unpack_feedback(bucket.get(KEY))
    return Feedback()


def unpack_feedback(body: bytes | None) -> Feedback:
    return Feedback() if body is None else decode_json(KEY, body, Feedback, FORMAT)


def change_feedback(bucket: WritableBucket, change: Callable[[Feedback], Feedback]) -> None:
    """Raises Damaged, so that what can still be mended by hand is not written over."""
    for attempts_left in reversed(range(_ATTEMPTS)):
        stored = bucket.get_stored(KEY)
        before = unpack_feedback(stored.body if stored else None)
        if (after := change(before)) == before:
            return
        try:
            bucket.replace(KEY, msgspec.json.encode({"format": FORMAT, **msgspec.to_builtins(after)}), stored)
            return
        except Conflict:
            if not attempts_left:
                raise

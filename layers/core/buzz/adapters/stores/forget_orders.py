"""The orders to forget, in one object of the bucket."""

import msgspec

from buzz.adapters.aws.bucket import ReadableBucket, S3Bucket, Stored
from buzz.adapters.stores.damage import skipping_damage, unpacking
from buzz.models.errors import refuse_newer
from buzz.models.order import Order

KEY = "forgotten/orders"
FORMAT = 1


def read_orders(bucket: ReadableBucket) -> list[Order]:
    """Oldest first."""
    return unpack_orders(bucket.get(KEY))


def unpack_orders(body: bytes | None) -> list[Order]:
    with skipping_damage(), unpacking(KEY):
        if body is not None:
            version, packed = msgspec.msgpack.decode(body, type=tuple[int, msgspec.Raw])
            refuse_newer(KEY, version, FORMAT)
            return msgspec.msgpack.decode(packed, type=list[Order])
    return []


def store_order(bucket: S3Bucket, order: Order) -> None:
    """In place of the same command's unfinished one. Raises Conflict if another is stored at that moment."""
    stored = bucket.get_stored(KEY)
    others = [old for old in unpack_orders(stored.body if stored else None) if old.done_at or old.call != order.call]
    bucket.replace(KEY, msgspec.msgpack.encode((FORMAT, [*others, order]), order="deterministic"), stored)


class WarmOrders:
    """Keep one while the container is warm: the object is downloaded only when it has changed."""

    def __init__(self) -> None:
        self._stored: Stored | None = None
        self._orders: list[Order] = []

    def current(self, bucket: S3Bucket) -> list[Order]:
        if (stored := bucket.get_stored(KEY, self._stored)) is not self._stored:
            self._stored, self._orders = stored, unpack_orders(stored.body if stored else None)
        return self._orders

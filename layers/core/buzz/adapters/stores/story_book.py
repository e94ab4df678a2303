"""The story book in the bucket."""

import zlib

import msgspec

from buzz.adapters.aws.bucket import ReadableBucket, S3Bucket
from buzz.adapters.stores.damage import skipping_damage, unpacking
from buzz.models.errors import refuse_newer
from buzz.stories.book import StoryBook

KEY = "work/stories"
FORMAT = 1


def read_book(bucket: ReadableBucket) -> StoryBook:
    """Without a readable one each angle is a story, until the next tick makes it again."""
    with skipping_damage():
        return whole_book(bucket)
    return StoryBook()


def whole_book(bucket: ReadableBucket) -> StoryBook:
    """Raises Damaged."""
    if (body := bucket.get(KEY)) is None:
        return StoryBook()
    with unpacking(KEY):
        version, packed = msgspec.msgpack.decode(zlib.decompress(body), type=tuple[int, msgspec.Raw])
        refuse_newer(KEY, version, FORMAT)
        return msgspec.msgpack.decode(packed, type=StoryBook)


def write_book(bucket: S3Bucket, book: StoryBook) -> None:
    bucket.put(KEY, zlib.compress(msgspec.msgpack.encode((FORMAT, book)), 1))

"""The story book in the bucket."""

from buzz.adapters.aws.bucket import ReadableBucket, S3Bucket
from buzz.adapters.stores.codec import pack, unpack
from buzz.adapters.stores.damage import skipping_damage
from buzz.adapters.stores.feedback_store import read_feedback
from buzz.stories.book import StoryBook
from buzz.stories.corrections import corrected

KEY = "work/stories"
FORMAT = 1


def read_book(bucket: ReadableBucket) -> StoryBook:
    """With readers' corrections. Without a readable one each angle is a story, until the next tick makes it again."""
    grouped = StoryBook()
    with skipping_damage():
        grouped = whole_book(bucket)
    return corrected(grouped, read_feedback(bucket))


def whole_book(bucket: ReadableBucket) -> StoryBook:
    """As it was grouped. Raises Damaged."""
    body = bucket.get(KEY)
    return StoryBook() if body is None else unpack(KEY, body, StoryBook, FORMAT)


def write_book(bucket: S3Bucket, book: StoryBook) -> None:
    bucket.put(KEY, pack((FORMAT, book)))

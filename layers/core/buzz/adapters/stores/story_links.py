"""The links across languages in the bucket. The meaning function writes them, and detect reads them."""

import msgspec

from buzz.adapters.aws.bucket import ReadableBucket, S3Bucket
from buzz.adapters.stores.damage import skipping_damage, unpacking
from buzz.stories.languages.links import Links

KEY = "work/meaning/links"


def read_links(bucket: ReadableBucket) -> Links:
    """Without readable ones, each language has its own stories until the next are written."""
    if (body := bucket.get(KEY)) is not None:
        with skipping_damage(), unpacking(KEY):
            return msgspec.msgpack.decode(body, type=Links)
    return Links()


def write_links(bucket: S3Bucket, links: Links) -> None:
    bucket.put(KEY, msgspec.msgpack.encode(links))

"""The learned dictionary in the bucket."""

from collections.abc import Sequence

import msgspec

from buzz.adapters.aws.bucket import ReadableBucket, S3Bucket
from buzz.adapters.stores.codec import decode_json
from buzz.adapters.stores.damage import skipping_damage
from buzz.models.learned import LearnedWord

KEY = "work/words.json"
FORMAT = 1


class _Dictionary(msgspec.Struct):
    format: int
    words: list[LearnedWord]


def read_learned(bucket: ReadableBucket) -> list[LearnedWord]:
    """None are left of a damaged one. Those still in use are learned again."""
    body = bucket.get(KEY)
    with skipping_damage():
        return decode_json(KEY, body, _Dictionary, FORMAT).words if body else []
    return []


def write_learned(bucket: S3Bucket, words: Sequence[LearnedWord]) -> None:
    bucket.put(KEY, msgspec.json.encode(_Dictionary(FORMAT, list(words))))

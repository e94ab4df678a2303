"""Looking through the bucket for damaged objects, by their form alone."""

import gzip
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import msgspec

from buzz.adapters.aws.bucket import ReadableBucket
from buzz.adapters.stores import hour_files, story_book
from buzz.adapters.stores.damage import Damaged, unpacking

# The rest of `work/`, and the inbox, mend themselves when they are next read.
SURVEYED = (
    *("config/", "archive/", "sightings/", "alerts/", "events/"),
    *(hour_files.PREFIX, story_book.KEY, "reports/", "aggregates/", "own/", "stories/"),
)
_AT_ONCE = 6
_RAW = msgspec.json.Decoder(dict[str, msgspec.Raw] | list[msgspec.Raw])


def keys_to_survey(bucket: ReadableBucket, prefixes: Iterable[str], objects: int, size: int) -> Iterator[str]:
    """Of each prefix, the empty objects, and the newest others up to that number and size in all."""
    for prefix in prefixes:
        left = size
        for number, found in enumerate(reversed(list(bucket.listing(prefix)))):
            left -= found.size
            if not found.size or (number < objects and left >= 0):
                yield found.key


def damage_in(bucket: ReadableBucket, keys: Iterable[str]) -> list[Damaged]:
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        return [found for found in pool.map(partial(_damage_of, bucket), sorted(set(keys))) if found]


def _damage_of(bucket: ReadableBucket, key: str) -> Damaged | None:
    try:
        with unpacking(key):
            if hour_files.hour_of_key(key) is not None:
                hour_files.read_packed(bucket, key)
            elif key == story_book.KEY:
                story_book.whole_book(bucket)
            elif ".json" in key and (body := bucket.get(key)) is not None:
                _decode(key, body)
    except Damaged as damage:
        return damage
    return None


def _decode(key: str, body: bytes) -> None:
    if key.endswith(".gz"):
        if not body:
            raise Damaged(key)
        key, body = key.removesuffix(".gz"), gzip.decompress(body)
    if key.endswith(".json"):
        _RAW.decode(body)
    elif key.endswith(".jsonl"):
        for line in body.splitlines():
            _RAW.decode(line)

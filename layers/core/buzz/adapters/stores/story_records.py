"""`stories/date=YYYY-MM-DD/stories.jsonl.gz`: a line for each story that had an item on that UTC day."""

import gzip
from collections.abc import Iterable, Iterator, Sequence
from datetime import date

import msgspec

from buzz.adapters.aws.bucket import ReadableBucket, S3Bucket
from buzz.adapters.stores.damage import skipping_damage, unpacking
from buzz.briefing.recorded_stories import book_of
from buzz.briefing.timelines import Timeline
from buzz.stories.book import StoryBook

PREFIX = "stories/"
_BOOK_DAYS = 7
_NAME = "/stories.jsonl.gz"
_TIMELINE = msgspec.json.Decoder(Timeline)


def recorded_days(bucket: ReadableBucket) -> list[date]:
    """Oldest first."""
    keys = (key for key in bucket.keys(f"{PREFIX}date=") if key.endswith(_NAME))
    return [date.fromisoformat(key.partition("=")[2][:10]) for key in keys]


def write_timelines(bucket: S3Bucket, day: date, timelines: Iterable[Timeline]) -> None:
    bucket.put(day_key(day), gzip.compress(msgspec.json.Encoder().encode_lines(timelines), 4, mtime=0))


def read_timelines(bucket: ReadableBucket, day: date, holding: str = "") -> Iterator[Timeline]:
    """With `holding`, only the lines in which that id stands, which are found without decoding the others."""
    wanted = msgspec.json.encode(holding) if holding else b""
    with unpacking(day_key(day)):
        for line in gzip.decompress(bucket.get(day_key(day)) or b"").splitlines():
            if wanted in line:
                yield _TIMELINE.decode(line)


def recorded_angles(bucket: ReadableBucket, day: date) -> dict[str, str]:
    """By message_id. With them, items that are counted again go back into the stories that they were in."""
    with skipping_damage():
        return {item.message_id: item.angle for line in read_timelines(bucket, day) for item in line.items}
    return {}


def recorded_book(bucket: ReadableBucket, days: Sequence[date] = ()) -> StoryBook:
    """These days' stories, by default the latest days', to stand in for a book that is lost."""

    def newest_first() -> Iterator[Timeline]:
        for day in reversed(days or recorded_days(bucket)[-_BOOK_DAYS:]):
            with skipping_damage():
                yield from read_timelines(bucket, day)

    return book_of(newest_first(), StoryBook())


def day_key(day: date) -> str:
    return f"{PREFIX}date={day}{_NAME}"

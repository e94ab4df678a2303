"""What is stored but damaged, and what is to be done about it?"""

from collections.abc import Iterator

from buzz.adapters.aws.bucket import FolderBucket, ReadableBucket
from buzz.adapters.stores import set_aside
from buzz.adapters.stores.damage_survey import SURVEYED, damage_in, keys_to_survey
from buzz.adapters.stores.short_hours import short_hours
from buzz.models.times import DAY
from buzz.sources.records.messages import REBUILD

# Of each kind, the newest. S3 is slow to read through, and seldom at fault.
_IN_A_FOLDER, _IN_S3 = (10_000, 30_000_000), (12, 5_000_000)
_TOLD_FOR = 7 * DAY  # a loss that a stage has got over
_WRITERS = {"reports": "report", "aggregates": "report", "own": "report", "stories": "report", "events": "radar"}


def damage_by_stage(bucket: ReadableBucket, now: int) -> Iterator[tuple[str, str]]:
    """The stage that writes each damaged object, and the object's name with the remedy."""
    keys = set(keys_to_survey(bucket, SURVEYED, *(_IN_A_FOLDER if isinstance(bucket, FolderBucket) else _IN_S3)))
    keys.update(rejected.origin for _, rejected in _noted(bucket, REBUILD, 0))  # left in place, and perhaps restored
    for stage in ("detect", "radar"):
        for key, rejected in _noted(bucket, stage, now - _TOLD_FOR):
            yield stage, rejected.reason + (f". Its bytes are in {key}" if rejected.original else "")
    for damage in (*damage_in(bucket, keys), *short_hours(bucket, 0, now + DAY)):
        yield _WRITERS.get(damage.key.partition("/")[0], "detect"), str(damage)


def _noted(bucket: ReadableBucket, stage: str, since: int) -> Iterator[tuple[str, set_aside.Rejected]]:
    first = set_aside.day_prefix(stage, since)
    for key in (key for key in bucket.keys(f"{set_aside.PREFIX}{stage}/") if key >= first):
        yield from ((key, rejected) for rejected in set_aside.read_set_aside(bucket, key) if rejected.is_damage)

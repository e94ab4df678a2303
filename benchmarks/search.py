"""python -m benchmarks.search FOLDER: search a generated year of 2,400 items a day, and price the index.

The year is written to FOLDER once. Waits for S3 are assumed as the cost meter assumes them.
"""

import gzip
import json
import resource
import sys
import time
from collections import Counter
from collections.abc import Iterator
from itertools import cycle
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import msgspec

from benchmarks.generated import Stream
from buzz.adapters.aws.bucket import FolderBucket, ObjectInfo
from buzz.adapters.stores import archive
from buzz.adapters.stores.search_index.layout import PREFIX
from buzz.adapters.stores.search_index.upkeep import Upkeep
from buzz.config.config import Config
from buzz.local.cost.prices import added, priced
from buzz.models.times import DAY, HOUR, from_iso, iso
from buzz.queries.search import totals
from buzz.queries.search.items import item_page
from buzz.queries.search.request import SearchRequest
from buzz.queries.search.stories import story_page
from buzz.queries.stored_data import StoredData

PER_DAY = 2400
NOW = from_iso("2026-03-29T23:30:00Z")  # late in a month and a day, when the index is in the most pieces
QUERIES = {
    "common word": "发展",
    "rare word": "口琴",
    "absent word": "zebra",
    "common words, seldom together": "发展 问题 工作 -经济",
    "absent phrase of common characters": '"国中大人发"',
}
_CORE_MB, _WEB_MB, _INDEX_MB = 1769, 512, 1024
_ROUND_TRIP_SECONDS, _BYTES_PER_SECOND = 0.035, 70e6
_LISTED_KEY_SECONDS = 0.0002  # botocore's parsing
_COLD_SECONDS_A_MONTH = 4 * 360


class CountedBucket(FolderBucket):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.used: Counter[str] = Counter()
        self.started = time.process_time()

    def get(self, key: str) -> bytes | None:
        body = super().get(key)
        self.used.update(gets=1, bytes=len(body or b""))
        return body

    def open(self, key: str) -> Any:
        self.used.update(gets=1)
        return super().open(key)

    def put(self, key: str, body: bytes) -> None:
        self.used.update(puts_and_lists=1, bytes=len(body))
        super().put(key, body)

    def keys(self, prefix: str) -> Iterator[str]:
        return (found.key for found in self.listing(prefix))

    def listing(self, prefix: str) -> Iterator[ObjectInfo]:
        listed = list(super().listing(prefix))
        self.used.update(puts_and_lists=1, listed=len(listed))
        return iter(listed)

    def folders(self, prefix: str) -> list[str]:
        self.used.update(puts_and_lists=1)
        return super().folders(prefix)

    def on_lambda(self, memory: int) -> float:
        """The seconds since it was made, at the function's share of a core and with S3's waits."""
        cpu = time.process_time() - self.started + self.used["listed"] * _LISTED_KEY_SECONDS
        calls = self.used["gets"] + self.used["puts_and_lists"]
        return cpu * _CORE_MB / memory + calls * _ROUND_TRIP_SECONDS + self.used["bytes"] / _BYTES_PER_SECOND


def write_year(folder: Path) -> None:
    """One generated month's texts, over and over. No segment is longer, so none holds a text twice."""
    bucket, first = FolderBucket(folder), NOW - NOW % DAY - 364 * DAY
    records = cycle(Stream(PER_DAY).between(0, 31 * DAY))
    for hour in range(first, NOW, HOUR):
        times = range(hour, hour + HOUR, DAY // PER_DAY)
        items = (next(records) | {"message_id": f"generated-{at}", "produced_at": iso(at)} for at in times)
        key = f"{archive.ITEMS}date={iso(hour)[:10]}/{iso(hour)[11:13]}.jsonl.gz"
        bucket.put(key, gzip.compress(msgspec.json.Encoder().encode_lines(items), 4))


def upkeep(folder: Path, redo: str | None = None, month: str = "", check: bool = False) -> dict[str, float]:
    """The usage of one run of the index function, after the segment of the period `redo` was deleted."""
    FolderBucket(folder).delete(list(FolderBucket(folder).keys(f"{PREFIX}{redo}_")))
    bucket = CountedBucket(folder)
    keeper = Upkeep(bucket, NOW, month)
    if check:
        keeper.drop_damaged(0)
    for planned in keeper.missing():
        keeper.write(planned)
        bucket.used.update(gets=len(planned.hours))  # the working sets, which the generated year lacks
    return {
        "lambda_gb_seconds": bucket.on_lambda(_INDEX_MB) * _INDEX_MB / 1024,
        "s3_gets": bucket.used["gets"],
        "s3_puts_and_lists": bucket.used["puts_and_lists"],
    }


def dollars_a_month(folder: Path, index_bytes: int, months_segment: dict[str, float]) -> dict[str, float]:
    """With a year stored. Each day's segment is written twice, for late items, and so is each longer one."""
    month = iso(NOW)[:7]
    standing = {"lambda_requests": 720, "scheduler_runs": 720, "dynamodb_read_units": 720}
    standing |= {"lambda_gb_seconds": _COLD_SECONDS_A_MONTH * _INDEX_MB // 1024}
    usage = added(
        (1, {**standing, "s3_gb_months": index_bytes / 1024**3}),
        (720, upkeep(folder, month=month)),
        (30, upkeep(folder, check=True)),
        (60, upkeep(folder, f"{month}-28", month)),
        (6, upkeep(folder, f"{month}-1", month)),
        (2, months_segment),
    )
    return {service: round(dollars, 3) for service, dollars in priced(usage).items() if dollars}


def search(folder: Path, query: str, as_stories: bool) -> dict[str, Any]:
    """In a new process, so that nothing is warm."""
    bucket = CountedBucket(folder)
    data = StoredData(bucket, lambda: Config({}))
    totals.COUNTING_SECONDS = 0  # it is bounded by the real clock, which does not hold the waits that are added here
    asked = SearchRequest.read(data, query)
    found = story_page(data, asked, 20).stories if as_stories else item_page(data, asked, 20).items
    return {
        "found": len(found),
        "cpu_seconds": round(time.process_time() - bucket.started, 2),
        "web_seconds": round(bucket.on_lambda(_WEB_MB), 1),
        "s3_calls": bucket.used["gets"] + bucket.used["puts_and_lists"],
        "peak_mb": _peak_mb(),
    }


def _peak_mb() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def build(folder: Path) -> dict[str, Any]:
    if not archive.months(FolderBucket(folder)):
        write_year(folder)
    upkeep(folder)
    started = time.process_time()
    months_segment = upkeep(folder, "2026-01", "2026-01")
    seconds = round(time.process_time() - started)
    archived, indexed = (sum(one.size for one in FolderBucket(folder).listing(at)) for at in (archive.ITEMS, PREFIX))
    sizes = {"archive_mb": archived // 10**6, "index_mb": indexed // 10**6, "peak_mb": _peak_mb()}
    return {
        "cpu_seconds_to_index_a_month": seconds,
        **sizes,
        "dollars": dollars_a_month(folder, indexed, months_segment),
    }


def main() -> None:
    folder = Path(sys.argv[1])
    with get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        print(json.dumps(pool.apply(build, (folder,))), flush=True)
        for name, as_stories in [*((name, False) for name in QUERIES), ("common word", True), ("rare word", True)]:
            figures = pool.apply(search, (folder, QUERIES[name], as_stories))
            print(json.dumps({"query": name, "stories": as_stories, **figures}), flush=True)


if __name__ == "__main__":
    main()

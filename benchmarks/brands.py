"""python -m benchmarks.brands: the CPU time to count one hour of generated posts for the brand report."""

import argparse
import gzip
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks.generated import Stream
from buzz.adapters.aws.bucket import FolderBucket
from buzz.adapters.stores import archive
from buzz.adapters.stores.hour_files import hour_key, pack_hour
from buzz.brands.tally import tally_mentions
from buzz.config.config import Config
from buzz.ledger.hour import WorkingSet
from buzz.models.times import HOUR, from_iso
from buzz.queries.mention_scan import GroupScan
from buzz.queries.periods import TimeSpan
from buzz.queries.stored_data import StoredData
from buzz.sources.records.items import read_item
from buzz.stages.arrivals import Preparer

START = from_iso("2026-03-02T00:00:00Z")
COMMONER_WORDS = 100  # no brand is among a stream's commonest words


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts-a-day", type=int, default=250_000)
    parser.add_argument("--groups", type=int, default=20)
    options = parser.parse_args()
    preparer = Preparer(Config({}))
    records = Stream(options.posts_a_day).between(START, START + HOUR - 1)
    arrivals = preparer.prepare_all([read_item(record, preparer.config, START + HOUR) for record in records])
    entries = [arrival.entry for arrival in arrivals]
    for number, entry in enumerate(entries):
        entry.angle = str(number % 500)
    words = Counter(term for entry in entries for term in entry.terms).most_common(COMMONER_WORDS + options.groups)
    config = Config({"frequency_words.txt": "\n\n".join(word for word, _ in words[COMMONER_WORDS:])})
    with tempfile.TemporaryDirectory() as folder:
        bucket = FolderBucket(Path(folder))
        bucket.put(archive.hour_key(archive.ITEMS, START), gzip.compress(b"\n".join(one.line for one in arrivals)))
        bucket.put(hour_key(START), pack_hour(WorkingSet(START, entries), b""))
        began = time.process_time()
        mentions = GroupScan(StoredData(bucket, lambda: config)).mentions(TimeSpan(START, START + HOUR))
        found = sum(tally.items for tally in tally_mentions(mentions, config.zone, {}).values())
        seconds = time.process_time() - began
    print(f"{len(entries):,} posts, {found:,} mentions: {seconds:.2f} s, {1e6 * seconds / len(entries):.0f} µs a post")


if __name__ == "__main__":
    main()

"""CPU time of analysis and repost finding, as a multiple of `jieba.lcut` over the same texts.

    python benchmarks/text_speed.py ARTICLES.jsonl.gz STREAM.jsonl.gz

ARTICLES has a `text` on each line. STREAM is a file of items. The two sides take turns on small batches, so that a
busy machine slows both alike. Loading dictionaries and libraries is left out of both.
"""

import itertools
import json
import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import datasketch  # noqa: F401
import jieba

from buzz.adapters.item_files import read_items, read_lines
from buzz.config.config import Config
from buzz.models.entry import Entry
from buzz.models.item import Item
from buzz.models.times import DAY, HOUR, hour_of
from buzz.text.analyzer import Analyzer
from buzz.trends.reposts import SignatureTable, find_reposts

TICK = 300


class RepostTicks:
    """Finds reposts tick by tick against hourly tables, as the fold does."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._hours: dict[int, list[Entry]] = defaultdict(list)
        self._tables: dict[int, SignatureTable] = {}

    def add(self, new: Sequence[Entry]) -> None:
        hour = hour_of(new[0].at)
        self._hours[hour] += new
        self._tables[hour] = SignatureTable.build(self._hours[hour])
        near = range(hour - self._config.settings.reposts.days * DAY, hour + 1, HOUR)
        list(find_reposts(new, (self._tables[past] for past in near if past in self._tables), self._config))


def measure(batches: Iterable[list[Item]], config: Config, reposts: RepostTicks | None = None) -> dict[str, float]:
    analyzer = Analyzer(config)
    plain = analysis = finding = 0.0
    for batch in batches:
        started = time.process_time()
        for item in batch:
            jieba.lcut(item.title + item.content)
        cut = time.process_time()
        entries = [analyzer.analyze(item) for item in batch]
        analysed = time.process_time()
        if reposts:
            reposts.add(entries)
        plain, analysis = plain + cut - started, analysis + analysed - cut
        finding += time.process_time() - analysed
    return {
        "lcut_seconds": round(plain, 2),
        "analysis": round(analysis / plain, 2),
        "reposts": round(finding / plain, 2),
    }


def main(articles: Path, stream: Path) -> None:
    jieba.setLogLevel(60)
    jieba.initialize()
    config = Config({})
    texts = [json.loads(line)["text"] for _, line in read_lines(articles)]
    items = [Item(message_id="", source="s", channel="media", produced_at=1, content=text) for text in texts]
    print("articles", json.dumps(measure((items[at : at + 20] for at in range(0, len(items), 20)), config)))
    items = sorted(read_items([stream], config, int(time.time()), print), key=lambda item: item.produced_at)
    ticks = (list(tick) for _, tick in itertools.groupby(items, lambda item: item.produced_at // TICK))
    print("titles", json.dumps(measure(ticks, config, RepostTicks(config))))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))

"""python -m benchmarks.served_site FOLDER: the CPU seconds of the served pages, on a replay's output.

The first figure is that of a server that has read nothing yet, and the second that of the visits after it.
"""

import gc
import sys
import time
from pathlib import Path
from statistics import median
from urllib.parse import parse_qsl, urlsplit

from buzz.adapters.gc_tuning import collect_rarely
from buzz.adapters.stores.report_store import reported_days
from buzz.api.calls import SiteCall
from buzz.api.site import answer
from buzz.cli.target import Target

RUNS = 3


def cpu_seconds(target: Target, address: str) -> float:
    gc.collect()  # the servers of earlier runs are not this one's garbage
    parts, started = urlsplit(address), time.process_time()
    event = {"rawPath": parts.path, "queryStringParameters": dict(parse_qsl(parts.query))}
    reply = answer(SiteCall(target.stored(), "http://localhost/"), event)
    if reply["statusCode"] != 200:
        raise SystemExit(f"{address} gave {reply['statusCode']}")
    return time.process_time() - started


def main(folder: Path) -> None:
    collect_rarely()
    data = Target(folder, None, None).stored()
    day, word = reported_days(data.bucket)[-2], data.latest.news.keywords[0].word
    story = max(data.latest.news.real_stories(), key=lambda one: one.items)
    filters = [f"?category={story.category or 'world'}", f"?tag={story.sources[0]}", f"?word={word}"]
    addresses = [
        *(path + query for path in ("/", f"/story/{story.story}") for query in ("", *filters)),
        f"/?day={day}&exclude_category=sports",
        f"/search?q={word}&view=stories",
    ]
    for address in addresses:
        cpu_seconds(Target(folder, None, None), address)  # imports and templates are not the page's work
        runs = [
            [cpu_seconds(target, address) for _ in range(2)]
            for target in (Target(folder, None, None) for _ in range(RUNS))
        ]
        first, later = map(median, zip(*runs, strict=True))
        print(f"{first:5.2f} s {later:5.2f} s  {address}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""python -m benchmarks.served_site FOLDER: the CPU seconds of the served pages, on a replay's output.

Each page is asked for as `buzz serve` asks, with nothing kept from the call before. Only imports and templates are warm.
"""

import sys
import time
from pathlib import Path
from statistics import median
from urllib.parse import parse_qsl, urlsplit

from buzz.adapters.stores.report_store import reported_days
from buzz.api.calls import Call
from buzz.api.site import answer
from buzz.cli.target import Target

RUNS = 3


def cpu_seconds(target: Target, address: str) -> float:
    parts, started = urlsplit(address), time.process_time()
    event = {"rawPath": parts.path, "queryStringParameters": dict(parse_qsl(parts.query))}
    reply = answer(Call(target.stored(), "http://localhost/"), event)
    if reply["statusCode"] != 200:
        raise SystemExit(f"{address} gave {reply['statusCode']}")
    return time.process_time() - started


def main(folder: Path) -> None:
    target = Target(folder, None, None)
    data = target.stored()
    day, word = reported_days(data.bucket)[-2], data.latest.news.keywords[0].word
    story = max(data.latest.news.real_stories(), key=lambda one: one.items)
    filters = [f"?category={story.category or 'world'}", f"?tag={story.sources[0]}", f"?word={word}"]
    addresses = [
        *(path + query for path in ("/", f"/story/{story.story}") for query in ("", *filters)),
        f"/?day={day}&exclude_category=sports",
        f"/search?q={word}&view=stories",
    ]
    for address in addresses:
        print(f"{median(cpu_seconds(target, address) for _ in range(RUNS)):5.2f} s  {address}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""python -m benchmarks.alerts BENCH STREAM...: buzz beside five published burst formulas, as a Markdown table.

BENCH is the folder that holds score_alerts.py and peer_detectors.py. Each STREAM has its -events.json beside it.
"""

import argparse
import copy
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

COLUMNS = ("early", "caught", "lag_min", "repeats", "spread", "per_day")
Row = tuple[str, dict[str, Any]]


def buzz_rows(path: Path, plain: bool) -> Iterator[Row]:
    scorer = import_module("score_alerts")
    stream = scorer.Stream(path)
    alerts = _backtest(path, None)
    yield "**buzz**", scorer.score(stream, alerts)
    events = sorted(stream.events, key=lambda event: event["onset"])
    for name, half in (("first", events[: len(events) // 2]), ("second", events[len(events) // 2 :])):
        part = copy.copy(stream)
        part.events = half
        yield f"buzz, {name} half of the events", scorer.score(part, alerts, with_spread=False) | {"per_day": None}
    if plain:
        yield (
            "buzz with `detector: buzz_score`",
            scorer.score(stream, _backtest(path, "alerts: {detector: buzz_score}")),
        )


def peer_rows(bench: Path, path: Path) -> Iterator[Row]:
    """Each formula with the window and threshold that suit this very stream best."""
    for row in _json_lines([sys.executable, bench / "peer_detectors.py", path]):
        yield row["formula"], row


def _backtest(path: Path, settings: str | None) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "buzz.yaml").write_text(settings or "")
        options = ["--config", folder] if settings else []
        return _json_lines([Path(sys.executable).with_name("buzz"), "backtest", path, *options])


def _json_lines(command: list[str | Path]) -> list[dict[str, Any]]:
    return [
        json.loads(line) for line in subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bench", type=Path)
    parser.add_argument("streams", type=Path, nargs="+")
    parser.add_argument("--quick", action="store_true", help="only buzz with its default detector")
    arguments = parser.parse_args()
    sys.path.insert(0, str(arguments.bench))
    print("| Stream | Detector |", " | ".join(COLUMNS), "|\n|" + " --- |" * (2 + len(COLUMNS)))
    for path in arguments.streams:
        for rows in (buzz_rows(path, not arguments.quick), () if arguments.quick else peer_rows(arguments.bench, path)):
            for name, scores in rows:
                cells = ["" if scores[column] is None else str(scores[column]) for column in COLUMNS]
                print(f"| {path.name.partition('.')[0]} | {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()

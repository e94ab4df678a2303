"""python -m benchmarks.scale [PER_DAY...]: each function's time and memory over an hour of posts. Linux only."""

import json
import logging
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from moto.server import ThreadedMotoServer

from benchmarks.busy_stack import START, busy_stack
from benchmarks.containers import Container, container
from benchmarks.generated import Stream
from buzz.local.stack import LocalStack
from buzz.models.times import HOUR, TICK
from buzz.records.messages import envelopes

_FUNCTIONS = ("process", "detect", "report")


def measure(per_day: int) -> dict[str, Any]:
    stream = Stream(per_day)
    with busy_stack(stream) as stack, _moto_on_loopback() as endpoint, ExitStack() as running:
        containers = {
            name: running.enter_context(container(stack.template.functions[name], endpoint)) for name in _FUNCTIONS
        }
        for tick in range(START + TICK, START + HOUR + 1, TICK):
            _tick(stack, containers, stream, tick)
    result: dict[str, Any] = {"per_day": per_day}
    for name, done in containers.items():
        seconds = [run["seconds"] for run in done.runs]
        result[name] = {
            "cold_seconds": round(seconds[0], 1),
            "longest_warm_seconds": round(max(seconds[1:]), 1),
            "hour_seconds": round(sum(seconds), 1),
            "peak_mb": done.runs[-1]["peak_mb"],
        }
    result["hour_seconds"] = round(sum(result[name]["hour_seconds"] for name in _FUNCTIONS), 1)
    return result


def _tick(stack: LocalStack, containers: dict[str, Container], stream: Stream, tick: int) -> None:
    stack.move_clock(tick)
    stack.send(envelopes("items", "generated", stream.between(tick - TICK, tick), tick))
    while records := stack.receive("process"):
        containers["process"].invoke(tick, {"Records": records})
        stack.delete("process", records)
    containers["detect"].invoke(tick, {})
    containers["report"].invoke(tick, {"force": tick == START + TICK})  # so that the cold run does all its work
    last = {name: (round(done.runs[-1]["seconds"], 1), done.runs[-1]["peak_mb"]) for name, done in containers.items()}
    print(f"minute {(tick - START) // 60}: seconds and MB {last}", file=sys.stderr)


@contextmanager
def _moto_on_loopback() -> Iterator[str]:
    """It shares this process's state with the local stack."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    server.start()
    try:
        yield "http://{}:{}".format(*server.get_host_and_port())
    finally:
        server.stop()


if __name__ == "__main__":
    for rate in [int(argument) for argument in sys.argv[1:]] or [100_000, 1_000_000]:
        print(json.dumps(measure(rate)), flush=True)

"""One function in a process of its own, as Lambda runs it. It reads invocations and writes their time and memory."""

import contextlib
import json
import os
import runpy
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import time_machine


def peak_mb() -> int:
    """`getrusage` would include the parent's peak."""
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(status["VmHWM"].split()[0]) // 1024


def main(handler_file: str, timeout: float, cores: float) -> None:
    """Its time runs out as it would with Lambda's share of a core."""

    def milliseconds_left() -> float:
        return 1000 * (timeout - (time.process_time() - used) / cores)

    context = SimpleNamespace(aws_request_id="benchmark", get_remaining_time_in_millis=milliseconds_left)
    handler = runpy.run_path(handler_file)["handler"]
    used = time.process_time()
    heavy = [name for name in ("jieba", "numpy", "moto") if name in sys.modules]
    print(json.dumps({"seconds": used, "imports": heavy}), flush=True)
    for line in sys.stdin:
        now, event = json.loads(line)
        with time_machine.travel(now, tick=False), Path(os.devnull).open("w") as log, contextlib.redirect_stdout(log):
            reply = handler(event, context)
        print(json.dumps({"seconds": time.process_time() - used, "peak_mb": peak_mb(), "reply": reply}), flush=True)
        used = time.process_time()


if __name__ == "__main__":
    main(sys.argv[1], float(sys.argv[2]), float(sys.argv[3]))

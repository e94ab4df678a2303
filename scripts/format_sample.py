"""python -m scripts.format_sample N: stores a generated data folder in today's format, N, for later ones to open."""

import json
import sys
import tempfile
import zipfile
from http import HTTPStatus
from pathlib import Path

from buzz.adapters.stores.report_store import DASHBOARD_KEY
from buzz.local.demo.site import serving
from buzz.local.emulator.layout import LOGS
from buzz.local.emulator.stack import LocalStack
from buzz.models.times import MINUTE
from tests.faults import scenario
from tests.support.pipeline import item

with tempfile.TemporaryDirectory() as scratch:
    data = Path(scratch)
    with (
        serving(lambda path: scenario.feed() if path == "/feed" else HTTPStatus.NOT_FOUND) as site,
        LocalStack(scenario.config_files(site), start=scenario.START - MINUTE, data=data) as stack,
    ):
        for tick, bodies in scenario.messages_by_tick().items():
            stack.advance(tick - 1)
            stack.send(bodies)
            stack.advance(tick)
        tickets = (f"Kettle leaks at order {n}, says Wrenna Tidemark on 555-01{n}7" for n in range(6))
        stack.send(
            json.dumps(item(f"t{n}", text, stack.now, "tickets", channel="own")) for n, text in enumerate(tickets)
        )
        stack.advance(stack.now + 5 * MINUTE)
        stack.invoke("report", {"force": True})
        stack.send([json.dumps(item("left-in-inbox", "Meadow lantern parade", stack.now))])
        stack.drain()
        stack.send([json.dumps(item("left-in-queue", "Copper bakery closes", stack.now))])

    # Mode x: a released sample must never be replaced.
    with zipfile.ZipFile(
        Path(__file__).parents[1] / f"tests/formats/format-{int(sys.argv[1])}.zip", "x", zipfile.ZIP_LZMA
    ) as out:
        for path in sorted(data.rglob("*")):
            name = path.relative_to(data).as_posix()
            if path.is_file() and name != DASHBOARD_KEY and not name.startswith(LOGS):
                out.write(path, name)

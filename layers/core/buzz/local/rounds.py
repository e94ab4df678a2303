"""The local stack on a user's data folder: opening it, and one round of work after a pause of any length."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from buzz.local.folder import stopped_clock
from buzz.local.stack import LocalStack


@contextmanager
def open_folder(data: Path, files: Mapping[str, str] | None, **environment: str) -> Iterator[LocalStack]:
    """On the real clock, with the user's secrets and real chat channels."""
    secrets = {name: value for name, value in os.environ.items() if name.startswith("BUZZ_SECRET_")}
    with LocalStack(files, data=data, environment={**secrets, "BUZZ_DELIVERY": "local", **environment}) as stack:
        yield stack


@contextmanager
def open_to_read(data: Path) -> Iterator[LocalStack]:
    """With no function running. A folder that was made on a simulated clock has the time at which that stopped."""
    with LocalStack(None, data=data, functions=(), start=stopped_clock(data)) as stack:
        yield stack


def settle(stack: LocalStack) -> None:
    """Take what is queued through to the reports."""
    stack.drain()
    stack.run("detect")
    stack.run("radar")
    stack.run("report", {"force": True})
    stack.run("notify")

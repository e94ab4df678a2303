"""A stored object that is empty, cut short or garbage: how that is noticed, and what the user is told to do."""

import gzip
import logging
import struct
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import msgspec

from buzz.models.errors import BuzzError

T = TypeVar("T")

_UNREADABLE = (msgspec.DecodeError, ValueError, zlib.error, gzip.BadGzipFile, EOFError, struct.error)
_RESTORE = "restore it from a copy, or delete it"
_WRITE_AGAIN = f"`buzz rebuild` writes a day within the retention again; if it is older, {_RESTORE}"
_DROP_LINE = "its other lines are still read; restore it from a copy, or remove the damaged line"
_REMEDIES = {
    "config/": "store your configuration again with `buzz config push FOLDER`",
    "feedback/": "mend its JSON, or delete it to start without readers' feedback",
    "kept-history/": "delete it, and send that place's history again with `buzz events forecast HISTORY --keep`",
    "inbox/": "its items were not counted; send them again if they were your own",
    "work/hours/": "detect makes it again from the archive when it next needs it, and `buzz rebuild` does so at once",
    "work/slots/": "detect makes it again when it next needs it, and `buzz rebuild` does so at once",
    "work/stories": "the next tick or `buzz run` makes it again from the story records",
    "work/radar/": "polled listings come back within a day; repeat any `buzz events add`",
    "work/forecasts/latest": "the radar forecasts again within an hour",
    "work/": "buzz goes on without it",
    "reports/latest": "it is written again within an hour, or by the next `buzz run`",
    "reports/daily/": _WRITE_AGAIN,
    "aggregates/": _WRITE_AGAIN,
    "stories/": _WRITE_AGAIN,
    "alerts/": _DROP_LINE,
    "rejected/": _DROP_LINE,
    "events/changes/": _DROP_LINE,
    "events/latest": "the radar writes it again within a day",
    "events/demand": "the radar writes it again within a day",
}

log = logging.getLogger("buzz")


class Damaged(BuzzError):
    def __init__(self, key: str, remedy: str = "") -> None:
        remedy = remedy or next((text for prefix, text in _REMEDIES.items() if key.startswith(prefix)), _RESTORE)
        super().__init__(f"{key} is damaged; {remedy}")
        self.key = key


@contextmanager
def unpacking(key: str) -> Iterator[None]:
    """Turns a failure to unpack the object into `Damaged`."""
    try:
        yield
    except _UNREADABLE as error:
        raise Damaged(key) from error


@contextmanager
def skipping_damage() -> Iterator[None]:
    """For work that must go on without the object. A command prints the warning, and a function logs it."""
    try:
        yield
    except Damaged as error:
        log.warning("%s", error)


def sound_lines(key: str, body: bytes | None, decode: Callable[[bytes], T]) -> list[T]:
    """Those of a log that can still be read."""
    lines, sound = (body or b"").splitlines(), []
    for line in lines:
        try:
            sound.append(decode(line))
        except _UNREADABLE:
            continue
    if len(sound) < len(lines):
        log.warning("%s", Damaged(key))
    return sound


def with_lines(body: bytes, lines: list[bytes]) -> bytes:
    """A log with more lines, which a last line that was cut short does not run into."""
    return b"".join(line + b"\n" for line in [*body.splitlines(), *lines])

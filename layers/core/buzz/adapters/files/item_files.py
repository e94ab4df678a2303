"""Reading JSON Lines files, gzipped or not."""

import codecs
import gzip
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path

from buzz.adapters.stores.set_aside import Rejected
from buzz.config.config import Config
from buzz.models.errors import BadInput
from buzz.models.item import Item
from buzz.sources.records.items import parse_record, read_item
from buzz.text.publishers import with_publishers

MAX_LINE_BYTES = 4_000_000
_READ_TOGETHER = 5000  # among which an article without a link finds its publisher


def read_lines(path: Path) -> Iterator[tuple[int, bytes]]:
    """The numbered lines that are not blank. One over the limit is cut just past it."""
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES + 1), b""), 1):
                rest = line
                while len(rest) > MAX_LINE_BYTES and not rest.endswith(b"\n"):
                    rest = file.readline(MAX_LINE_BYTES + 1)
                if text := line.removeprefix(codecs.BOM_UTF8).strip():
                    yield number, text
    except (OSError, EOFError, zlib.error) as error:
        raise BadInput(f"{path} cannot be read: {error}") from error


def read_items(paths: Iterable[Path], config: Config, now: int, reject: Callable[[Rejected], None]) -> Iterator[Item]:
    """Each good line's item. Bad lines go to `reject`."""
    items = _items(paths, config, now, reject)
    while batch := list(islice(items, _READ_TOGETHER)):
        yield from with_publishers(batch, config)


def _items(paths: Iterable[Path], config: Config, now: int, reject: Callable[[Rejected], None]) -> Iterator[Item]:
    for path in paths:
        for number, line in read_lines(path):
            try:
                if len(line) > MAX_LINE_BYTES:
                    raise BadInput(f"the line is longer than {MAX_LINE_BYTES // 1_000_000} MB; its start is kept")
                yield read_item(parse_record(line), config, now)
            except BadInput as error:
                reject(Rejected(f"{path.name}:{number}", str(error), line))

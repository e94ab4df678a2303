"""The word lists that come with buzz, in `data/`.

A list has `[sections]` of entries parted by spaces. In an entry, `_` stands for a space.
"""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files


@cache
def sections(name: str) -> Mapping[str, tuple[str, ...]]:
    found: dict[str, list[str]] = {}
    entries: list[str] = []
    for line in files("buzz.text").joinpath("data", f"{name}.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            entries = found.setdefault(line.strip("[]"), [])
        elif not line.startswith("#"):
            entries += (entry.replace("_", " ") for entry in line.split())
    return {section: tuple(entries) for section, entries in found.items()}


@cache
def words(name: str, *wanted: str) -> frozenset[str]:
    return frozenset(word for section in wanted for word in sections(name)[section])


def characters(name: str, section: str) -> frozenset[str]:
    return frozenset("".join(sections(name)[section]))

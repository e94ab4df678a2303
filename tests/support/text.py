"""Analysing small texts under a given configuration."""

from functools import cache

from buzz.config.config import Config
from buzz.models.item import Item
from buzz.text.analyzer import Analyzer

NOON = 1_772_452_800


def config_of(**files):
    """`aliases_txt="..."` is the file `aliases.txt`."""
    return Config({".".join(name.rsplit("_", 1)): text for name, text in files.items()})


@cache
def analyzer_of(learned=(), **files):
    return Analyzer(config_of(**files), learned)


def item_of(title="", content="", name="a", at=NOON, **fields):
    fields = {"source": f"source-{name}", "channel": "media", **fields}
    return Item(message_id=name, produced_at=at, title=title, content=content, **fields)


def entry_of(title="", content="", **fields):
    return analyzer_of().analyze(item_of(title, content, **fields))


def terms_of(title, **files):
    return analyzer_of(**files).analyze(item_of(title)).terms

"""New entries for `sources.yaml`, appended as text so that the user's comments and layout stay."""

import re
from collections.abc import Iterable, Sequence
from typing import Any
from urllib.parse import urlsplit

import yaml

from buzz.config.sources import Source, web_address
from buzz.sources.feeds.discovery import Subscription
from buzz.text.plain import one_line
from buzz.text.urls import url_key

_MAX_NAME = 60


def new_entries(
    offered: Iterable[Subscription], sources: Sequence[Source], tags: Sequence[str]
) -> tuple[list[dict[str, Any]], list[str]]:
    """An entry for each feed that is not yet a source, and why each of the others was left out."""
    names = {source.name for source in sources}
    addresses = {url_key(source.url): source.name for source in sources if source.url}
    entries, left_out = [], []
    for title, url, folders in ((one.title, one.url, one.folders) for one in offered):
        try:
            url = web_address(url)
        except ValueError as error:
            left_out.append(f"{title or 'a feed'}: its address {error}")
            continue
        if known := addresses.get(url_key(url)):
            left_out.append(f"{title or url}: already there as {known}")
            continue
        name = _unused(one_line(title, _MAX_NAME) or urlsplit(url).hostname or url, names)
        names.add(name)
        addresses[url_key(url)] = name
        labels = list(dict.fromkeys([*folders, *tags]))
        entries.append({"name": name, "url": url} | ({"tags": labels} if labels else {}))
    return entries, left_out


def with_entries(text: str, entries: list[dict[str, Any]]) -> str:
    text = re.sub(r"(?m)^\[\s*\][ \t]*$", "", text).rstrip()
    first = re.search(r"(?m)^( *)- ", text)
    lines = yaml.safe_dump(entries, allow_unicode=True, sort_keys=False, width=1000).splitlines()
    return "\n".join([*([text, ""] if text else []), *(f"{first[1] if first else ''}{line}" for line in lines), ""])


def _unused(name: str, names: set[str]) -> str:
    return next(one for n in range(1, len(names) + 2) if (one := name if n == 1 else f"{name} {n}") not in names)

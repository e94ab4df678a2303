"""Who is behind an item, under one name however many feeds carry it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, lru_cache
from urllib.parse import urlsplit

from msgspec import structs
from publicsuffixlist import PublicSuffixList

from buzz.config.config import Config
from buzz.config.sources import COMMUNITIES, Source
from buzz.models.entry import Entry
from buzz.models.item import Item
from buzz.text import bundled
from buzz.text.links import destination

_CARRIERS = bundled.words("publishers", "carriers")
_PLATFORMS = bundled.words("publishers", "platforms")
_SUBDOMAINS = bundled.words("publishers", "subdomains")
_SAME = dict(pair.split("=") for pair in bundled.words("publishers", "same"))
_ADDRESS = re.compile(r"https?://\S+|(?:[\w-]+\.)+[a-z]{2,}", re.IGNORECASE)
_BRIDGE = re.compile(r"rsshub|rss-?bridge")  # these make feeds of other sites, under any domain
_suffixes = cache(PublicSuffixList)


def publisher_of(item: Item, source: Source | None) -> str:
    """Empty where the item's source is an outlet of its own."""
    if item.channel == "own":
        return ""
    if item.publisher:
        return _writer_at(item.extra.get("publisher_url")) or _name(item.publisher)
    if source and source.publisher:
        return _name(source.publisher)
    if source and source.kind in COMMUNITIES:
        return _site(_host(source.url)) if source.url else source.kind
    if item.rank:
        return ""
    if item.channel == "community":
        return _site(_host(source.url if source else None)) or _name(item.source.partition("/")[0])
    return _writer_at(item.url) or _name(item.source)


def with_publishers(items: Sequence[Item], config: Config) -> list[Item]:
    """An article whose link names no publisher gets the one that most links of its source name, among `items`."""
    named: dict[str, Counter[str]] = defaultdict(Counter)
    unnamed = []
    for place, item in enumerate(items):
        if item.channel == "media" and not (item.rank or item.publisher):
            host = _host(item.url and destination(item.url))
            host = host if _writer(host) else ""
            named[item.source][host] += bool(item.url)
            unnamed += [] if host else [place]
    usual = {name: _usual_host(hosts) for name, hosts in named.items()}
    filled = list(items)
    for place in unnamed:
        item, source = items[place], config.source(items[place].source)
        is_open = not (source and source.publisher) and "publisher" not in item.extra
        if is_open and usual[item.source] and _writer(usual[item.source]) != _name(item.source):
            filled[place] = structs.replace(item, publisher=usual[item.source])
    return filled


def links_elsewhere(post: Entry) -> bool:
    """Whether its address is a publisher's other than its own community."""
    return _writer_at(post.url).partition(".")[0] not in post.outlet


def _usual_host(hosts: Counter[str]) -> str:
    commonest = hosts.most_common(1)[0][0]
    agreeing = sum(count for host, count in hosts.items() if _writer(host) == _writer(commonest))
    return commonest if 2 * agreeing > hosts.total() else ""


def _writer_at(url: object) -> str:
    return _writer(_host(destination(url))) if isinstance(url, str) else ""


def _host(url: str | None) -> str:
    with suppress(ValueError):
        return (urlsplit(url or "").hostname or "").rstrip(".")
    return ""


@lru_cache(5000)
def _writer(host: str) -> str:
    return "" if _is_under(host, _PLATFORMS) else _site(host)


@lru_cache(5000)
def _site(host: str) -> str:
    """Its registered domain, as a name. Empty for an IP address, and for a host that carries other sites' items."""
    if not host or host[-1].isdigit() or ":" in host or _is_under(host, _CARRIERS) or _BRIDGE.search(host):
        return ""
    domain = _suffixes().privatesuffix(host) or ""
    if domain in _SUBDOMAINS:
        own = host.removeprefix("www.").split(".")[-3:]
        domain = ".".join(own) if len(own) == 3 else ""
    return _plain(domain)


@lru_cache(5000)
def _name(written: str) -> str:
    """
    >>> _name("The Guardian"), _name("www.theguardian.com"), _name("https://www.bbc.co.uk/news")
    ('theguardian', 'theguardian', 'bbc')
    """
    site = _ADDRESS.fullmatch(written) and _writer(_host(written if "://" in written else f"//{written}"))
    return site or _plain("".join(written.casefold().split()))


def _plain(name: str) -> str:
    """Without `.com`, a domain is most often the publisher's name, so the two count as one."""
    name = name.removesuffix(".com")
    return _SAME.get(name, name)


def _is_under(host: str, domains: frozenset[str]) -> bool:
    labels = host.split(".")
    return any(".".join(labels[start:]) in domains for start in range(len(labels)))

"""Addresses without the parts that only track a click."""

from urllib.parse import urlsplit, urlunsplit


def clean_url(url: str) -> str:
    """An address that still works, without tracking parameters."""
    parts = urlsplit(url.strip())
    query = "&".join(pair for pair in parts.query.split("&") if pair and not pair.lower().startswith("utm_"))
    return urlunsplit(parts._replace(query=query))


def url_key(url: str) -> str:
    """The same for every spelling of one page's address."""
    parts = urlsplit(clean_url(url))
    return f"{parts.netloc.lower().removeprefix('www.')}{parts.path.rstrip('/')}?{parts.query}"

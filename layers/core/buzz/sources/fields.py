"""Small readers for the values that sites send."""

import html
import math
import re
import unicodedata
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from buzz.text.markup import strip_html

_MARKUP = re.compile(r"</\w+>|<br\s*/?>|<\w+\s+\w+=", re.I)
_ENTITY = re.compile(r"&#?\w{2,8};")
_NUMBER = re.compile(r"(-?(?:\d{1,3}(?:,\d{3})+|\d{1,18})(?:\.\d+)?)\s*([万萬亿億千]|[kmw]\b)?", re.I)
_SCALES = {"千": 1e3, "k": 1e3, "万": 1e4, "萬": 1e4, "w": 1e4, "m": 1e6, "亿": 1e8, "億": 1e8}
_HALF_PAIR = re.compile("[\ud800-\udfff]")


def amount(value: object) -> float | None:
    """The number in a value such as `1880 万热度`, `剧集 324385` or `1.2k points`.

    >>> amount("321 万热度")
    3210000.0
    """
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(value) if abs(value) < math.ldexp(1, 63) else None
    found = _NUMBER.search(unicodedata.normalize("NFKC", value[:200])) if isinstance(value, str) else None
    return round(float(found[1].replace(",", "")) * _SCALES.get((found[2] or "").lower(), 1), 6) if found else None


def title_text(title: str, may_hold_tags: bool = True) -> str:
    """A title as plain text. A tag that nothing closes, as in `Styling <dialog>`, is what the title is about."""
    if may_hold_tags and _MARKUP.search(title):
        title = strip_html(title)
    for _ in range(2):  # many feeds escape twice
        title = _ENTITY.sub(lambda entity: html.unescape(entity[0]), title)
    return " ".join(title.split())


def dig(value: Any, *path: str | int) -> Any:
    """The value at a path of keys and positions, or None where the path ends early."""
    for step in path:
        try:
            value = value[step]
        except (LookupError, TypeError):
            return None
    return value


def with_query(url: str, **values: object) -> str:
    """The address with these parameters set. Those given as None are left as they were."""
    parts = urlsplit(url)
    query = dict(parse_qsl(parts.query, keep_blank_values=True))
    query |= {name: str(value) for name, value in values.items() if value is not None}
    return parts._replace(query=urlencode(query, safe=",{}")).geturl()


def whole_characters(text: str) -> str:
    """Without the half of an emoji that a site leaves where it cuts a text."""
    return _HALF_PAIR.sub("", text)


def table(value: object) -> list[Any]:
    """The rows of a reply. Anything but a list means that the format has changed."""
    if not isinstance(value, list):
        raise TypeError("no list of rows")
    return value

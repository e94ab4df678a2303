"""Masks phone numbers, email addresses, and card and identity numbers.

Countries write such numbers in too many ways to list, so every number of seven digits or more goes, unless it reads as
a date, a version or an amount. An order number goes with them, which does less harm than a phone number that stays.
"""

import re
from typing import Any, TypeVar, cast
from urllib.parse import unquote

MASK = "•••"
MIN_DIGITS = 7

T = TypeVar("T")

# Chinese has no spaces, so an address ends where its own alphabet does.
_LETTER = r"[^\W\u2e80-\u9fff]"
_EMAIL = (
    rf"(?<!{_LETTER})(?:{_LETTER}|[.%+'-]){{1,64}} ?[@＠] ?(?:{_LETTER}|-){{1,63}}(?:[.．](?:{_LETTER}|-){{2,63}})+"
)
_DAY = r"(?:(?:19|20)\d\d[-./][01]?\d[-./][0-3]?\d|[0-3]?\d[-./][0-3]?\d[-./](?:19|20)\d\d)"
_HARMLESS = (
    rf"{_DAY}(?![-.]?\d)",
    r"(?:19|20)\d\d ?[-–] ?(?:19|20)\d\d(?![-. ]?\d)",  # a span of years
    r"[012]?\d:[0-5]\d(?::[0-5]\d)?",
    r"0x[0-9a-fA-F]+",  # an error code
    r"[$€£¥￥] ?\d[\d,.]*",
    r"\d{1,2}\.\d\.[\d.]+",  # a version
)
_GAP = r"(?:[ \u00a0\u3000]?[-.–—－‐‑/][ \u00a0]?|[ \u00a0\u3000]{1,2}| ?[(（]|[)）][ -]?)"
_PREFIX = r"[+＋(（]{1,2}|(?<![A-Za-z])[A-Z]{1,2}"  # of a dialling code, or of a passport
_CHECK_DIGIT = r"[Xx](?![A-Za-z])|(?<=[(（]\d)[)）]"
_NUMBER = rf"(?:{_PREFIX})?\d+(?:{_GAP}(?!{_DAY}|\d\d?:\d\d)\d+)*(?:{_CHECK_DIGIT})?"
# These have letters in the middle: an IBAN, a British insurance number, and the Chinese way to spell digits out.
_OTHERS = (
    r"(?<![A-Za-z])[A-Z]{2}\d\d ?[A-Z]{4}(?: ?\d){7,26}",
    r"(?<![A-Za-z])[A-Z]{2}(?: ?\d\d){3} ?[A-D](?![A-Za-z])",
    r"[〇零一幺二三四五六七八九]{7,}",
)
_FOUND = re.compile(rf"{_EMAIL}|{'|'.join(_OTHERS)}|(?P<harmless>{'|'.join(_HARMLESS)})|(?P<number>{_NUMBER})")
# Fields of buzz's records that hold ids and names of its own.
_NOT_TEXT = frozenset(
    "alert_id story angle angles message_id message_ids merged aliases key subtopic source sources next".split()  # noqa: SIM905
)


def mask(text: str) -> str:
    """
    >>> mask("Since 2026-03-02 09:30 on 5.2.1: call +44 20 7946 0958, or 发给 li.na@example.cn")
    'Since 2026-03-02 09:30 on 5.2.1: call •••, or 发给 •••'
    """
    return _FOUND.sub(_masked_match, text)


def masked(record: T) -> T:
    """A JSON record with every text masked. A link whose query holds such data is left out, as it would not work."""
    return cast(T, _masked("", record))


def _masked_match(found: re.Match[str]) -> str:
    is_short = found["number"] and sum(map(str.isdecimal, found[0])) < MIN_DIGITS
    return found[0] if found["harmless"] or is_short else MASK


def _masked(field: str, value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _masked(name, inner) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_masked(field, inner) for inner in value]
    if not isinstance(value, str) or field in _NOT_TEXT:
        return value
    if field in ("url", "urls"):
        return None if _is_personal_link(unquote(value)) else value
    return mask(value)


def _is_personal_link(url: str) -> bool:
    """The long number in a ticket's path is its own."""
    query = url.partition("?")[2]
    return bool(re.search(_EMAIL, url)) or mask(query) != query

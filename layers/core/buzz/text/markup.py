"""Text without its HTML.

A parser would eat plain text such as `a<b and c>d` or `List<String>`, and takes quadratic time on deep nesting.
"""

import html
import re

_BLOCKS = (
    "address|article|aside|blockquote|body|br|caption|center|dd|details|div|dl|dt|figcaption|figure|footer|form|"
    "h[1-6]|head|header|hr|html|li|main|nav|ol|p|pre|section|summary|table|tbody|td|tfoot|th|thead|title|tr|ul"
)
_INLINE = (
    "a|abbr|audio|b|big|button|cite|code|col|colgroup|del|em|embed|font|i|iframe|img|input|ins|kbd|label|link|mark|"
    "meta|noscript|object|picture|q|s|small|source|span|strike|strong|sub|sup|svg|time|tt|u|video|wbr|[a-z]+:[a-z]+"
)
_ATTRIBUTES = r"""\s[^<>=]*+=(?:"[^"<]*+"|'[^'<]*+'|[^<>])*+"""
_HIDDEN = re.compile(
    r"<(script|style)\b[^<>]*+>(?:(?!<\1\b).)*?</\1\s*>|<!--(?:(?!<!--).)*?-->|<[!?](?:doctype|xml)[^<>]*+>",
    re.IGNORECASE | re.DOTALL,
)
_BLOCK_TAG = re.compile(rf"</?(?=[a-z])(?:{_BLOCKS})(?:{_ATTRIBUTES}|\s*+/?)>", re.IGNORECASE)
_OTHER_TAG = re.compile(
    rf"</?(?=[a-z])(?:{_INLINE})\s*+/?>|<[a-z][\w:-]*+{_ATTRIBUTES}>|</[a-z][\w:-]*+>|<(?:video|audio|details) \w+>",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|\w{2,31});")  # without the `;`, `?a=1&copy=2` is an address
_SPACES = re.compile(r"[^\S\n]+")


def strip_html(text: str) -> str:
    """
    >>> strip_html("<p>Fish &amp; <b>chips</b></p><p>a < b</p>")
    'Fish & chips\\na < b'
    """
    if "<" in text:
        bare = _OTHER_TAG.sub("", _BLOCK_TAG.sub("\n", _HIDDEN.sub("", text)))
        if bare != text:
            text = "\n".join(line for line in map(str.strip, _SPACES.sub(" ", bare).split("\n")) if line)
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return text.strip()

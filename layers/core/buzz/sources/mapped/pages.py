"""A web page, parsed within limits."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from buzz.models.errors import BadInput
from buzz.sources.kind import Reply
from buzz.text.urls import web_link

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser

MAX_TAGS = 200_000
MAX_DEPTH = 2000  # an HTML parser's time grows with the square of the depth
_TAG = re.compile(r"<(/?)([a-zA-Z][^\s<>/]*+)")
_SELF_CLOSING = frozenset(
    {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
    | {"p", "li", "dd", "dt", "td", "th", "tr", "option", "a", "path"}
)


@dataclass(frozen=True)
class WebPage:
    tree: "LexborHTMLParser"
    base: str  # of relative links


def parse_page(reply: Reply) -> WebPage:
    from selectolax.lexbor import LexborHTMLParser

    text = reply.text()
    _check_size(text)
    tree = LexborHTMLParser(text)
    base = tree.css_first("base[href]")
    return WebPage(tree, (base and web_link(base.attributes["href"], reply.url)) or reply.url)


def _check_size(text: str) -> None:
    unclosed: dict[str, int] = {}
    depth = 0
    for count, tag in enumerate(_TAG.finditer(text)):
        if (name := tag[2].lower()) not in _SELF_CLOSING:
            step = 1 if not tag[1] else -1 if unclosed.get(name) else 0
            unclosed[name] = unclosed.get(name, 0) + step
            depth += step
        if depth > MAX_DEPTH or count > MAX_TAGS:
            raise BadInput(f"the page has more than {MAX_TAGS} tags or is nested deeper than {MAX_DEPTH} levels")

"""Finding a site's feeds in its page, and reading a feed reader's OPML export."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from buzz.models.errors import BadInput
from buzz.sources.decoding import decode_text
from buzz.sources.fields import title_text
from buzz.sources.kind import Reply
from buzz.sources.mapped.pages import parse_page
from buzz.text.plain import one_line
from buzz.text.urls import web_link

_FEED_TYPES = {"application/rss+xml", "application/atom+xml", "application/feed+json", "application/rdf+xml"}
_MAX_FOLDER_DEPTH = 50
_OUTLINE = re.compile(
    r"""<!--.*?(?:-->|\Z)|(</outline\s*>)|<outline\b((?:"[^"]*+"|'[^']*+'|[^<>"']){0,5000}+)>""", re.I | re.S
)
_ATTRIBUTE = re.compile(r"""(?<![\w:])([\w:]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)')""")


@dataclass(frozen=True)
class Subscription:
    title: str
    url: str
    folders: tuple[str, ...] = ()


def feeds_of_page(reply: Reply) -> list[str]:
    """In the page's order, which puts its main feed first, with comment feeds last."""
    page = parse_page(reply)
    links = [
        web_link(link.attributes.get("href"), page.base)
        for link in page.tree.css("link[href][type]")
        if (link.attributes["type"] or "").partition(";")[0].strip().lower() in _FEED_TYPES
    ]
    return sorted(dict.fromkeys(filter(None, links)), key=lambda url: "comment" in url)


def read_opml(data: bytes) -> Iterator[Subscription]:
    """Without an XML parser, as readers export bare ampersands and vary the case of `xmlUrl`."""
    text = decode_text(data)
    if not re.search(r"<opml[\s>]", text, re.I):
        raise BadInput("not an OPML file")
    if not re.search(r"</opml\s*>", text, re.I):
        raise BadInput("the OPML file is cut short: </opml> is missing")
    folders: list[str] = []
    for tag in _OUTLINE.finditer(text):
        if tag[1]:
            del folders[-1:]
        elif tag[2] is not None:
            values = {name.lower(): _value(double or single) for name, double, single in _ATTRIBUTE.findall(tag[2])}
            title = values.get("title") or values.get("text", "")
            if url := values.get("xmlurl"):
                yield Subscription(
                    title,
                    re.sub(r"^feed:(?=http)", "", url).replace("feed://", "http://", 1),
                    tuple(filter(None, folders)),
                )
            if not tag[2].rstrip().endswith("/"):
                folders.append("" if url else title)
            if len(folders) > _MAX_FOLDER_DEPTH:
                raise BadInput(f"the OPML file is nested deeper than {_MAX_FOLDER_DEPTH} levels")


def _value(written: str) -> str:
    return one_line(title_text(written, may_hold_tags=False))

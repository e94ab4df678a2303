"""The entries of RSS, Atom and JSON Feed, in one shape."""

import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from buzz.models.errors import BadInput
from buzz.sources.fields import dig, tag_list, title_text
from buzz.sources.reading import MAX_ROWS
from buzz.text.markup import strip_html
from buzz.text.urls import web_link

# What feed software adds to every summary, and would count as words.
_BOILERPLATE = re.compile(
    r"submitted by\s+/?u?/?[\w-]+.{0,80}?\[link\].{0,30}\Z"
    r"|The post .{1,300} (?:appeared first|first appeared) on .{1,100}\Z"
    r"|(?:\[(?:…|\.\.\.)\]|Continue reading\W*|Read more\W*|查看全文|阅读全文|阅读原文)\Z|\AComments\Z",
    re.S,
)
_TAIL = 500
_FOOTER_LINES = 8
_FEWEST_REPEATS = 5


@dataclass
class FeedEntry:
    title: str
    content: str
    link: str | None
    guid: str
    time: object
    author: str | None
    tags: Sequence[str] = ()
    publisher: str | None = None  # from the `source` element, with which an aggregator credits it
    publisher_url: str | None = None
    shared_link: bool = False  # other entries of the feed have the same one
    shared_guid: bool = False
    alone: bool = False  # the feed lists no other, and may use its link again for the next


def parse_feed(xml: str) -> Any:
    """What feedparser makes of mended XML."""
    import feedparser  # an unchanged poll never needs it

    # A stream, because feedparser takes bytes or text for a file name or address if it can.
    return feedparser.parse(
        io.BytesIO(xml.encode(errors="ignore")),
        response_headers={"content-type": "application/xml; charset=utf-8"},
        sanitize_html=False,
        resolve_relative_uris=False,
    )


def xml_entries(xml: str, base: str) -> list[FeedEntry]:
    parsed = parse_feed(xml)
    base = base or web_link(parsed.feed.get("link")) or ""
    language = parsed.feed.get("language") or ""
    return [_xml_entry(entry, base, language, parsed.get("version", "").startswith("atom")) for entry in parsed.entries]


def json_entries(feed: Any, base: str) -> list[FeedEntry]:
    if not isinstance(dig(feed, "items"), list):
        raise BadInput("the reply is JSON but not a JSON Feed; the kind json reads other APIs")
    base = base or web_link(feed.get("feed_url")) or web_link(feed.get("home_page_url")) or ""
    return [_json_entry(item, base) for item in feed["items"][: MAX_ROWS + 1]]


def drop_footers(entries: Sequence[FeedEntry]) -> None:
    """A line that most entries end with is the site's signature. Untitled entries are known by their text."""
    endings = [set(entry.content.rsplit("\n", _FOOTER_LINES)[-_FOOTER_LINES:]) for entry in entries]
    counts = Counter(line for ending in endings for line in ending)
    footers = {line for line, count in counts.items() if count >= max(_FEWEST_REPEATS, 0.8 * len(entries))}
    for entry in entries if footers else ():
        lines = entry.content.split("\n")
        while entry.title and len(lines) > 1 and lines[-1] in footers:
            lines.pop()
        entry.content = "\n".join(lines)


def _xml_entry(entry: Any, base: str, language: str, atom: bool) -> FeedEntry:
    fields = dict(entry)  # feedparser's own lookups fall back from one date to another, with warnings
    texts = [_body(part) for part in (*fields.get("content", ()), fields.get("summary_detail"))]
    title = fields.get("title", "")
    plain = atom and dig(fields, "title_detail", "type") == "text/plain"
    time = fields.get("published") or fields.get("created") or fields.get("updated") or fields.get("date")
    if isinstance(time, str) and language.lower().startswith(("zh", "en-us")):
        time = (
            time.replace("CST", "+0800" if language.lower().startswith("zh") else "-0600") if "+" not in time else time
        )
    guid = fields.get("id", "")
    # feedparser takes any guid for the link, although many that claim to be one are bare numbers.
    link = None if fields.get("link") == guid and "/" not in guid else fields.get("link")
    credit = fields.get("source") or {}
    credited_url = web_link(credit.get("href") or credit.get("link"))
    return FeedEntry(
        title=title_text(title, may_hold_tags=not plain),
        content=_without_boilerplate(max(texts, key=len) or strip_html(fields.get("summary", ""))),
        link=web_link(fields.get("feedburner_origlink") or link, base),
        guid=guid,
        time=time,
        author=dig(fields, "author_detail", "name") or fields.get("author"),
        tags=tag_list([tag.get("label") or tag.get("term") for tag in fields.get("tags", ())]),
        publisher=title_text(credit.get("title", "")) or credited_url,
        publisher_url=credited_url,
    )


def _body(part: Any) -> str:
    value = dig(part, "value") or ""
    return value if dig(part, "type") == "text/plain" and "</" not in value else strip_html(value)


def _json_entry(item: Any, base: str) -> FeedEntry:
    def text(*path: str | int) -> str:
        value = dig(item, *path)
        return str(value) if isinstance(value, str | int | float) else ""

    guid = text("id")
    return FeedEntry(
        title=title_text(text("title")),
        content=_without_boilerplate(text("content_text") or strip_html(text("content_html") or text("summary"))),
        link=web_link(text("url") or text("external_url") or (guid if guid.startswith("http") else ""), base),
        guid=guid,
        time=text("date_published") or text("date_modified"),
        author=text("authors", 0, "name") or text("author", "name"),
        tags=tag_list(dig(item, "tags")),
    )


def _without_boilerplate(content: str) -> str:
    return (content[:-_TAIL] + _BOILERPLATE.sub("", content[-_TAIL:].rstrip())).strip()

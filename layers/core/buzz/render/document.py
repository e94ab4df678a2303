"""A message as structure. It is built once, and a writer lays it out as text, HTML, a chat's markup or a terminal's."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import IntEnum
from typing import Any
from urllib.parse import quote

from msgspec import Struct, structs

from buzz.render.phrases import Phrases
from buzz.text.plain import one_line
from buzz.text.urls import web_link

MAX_ADDRESS = 700


class Kind(IntEnum):
    """Stored as numbers, so that `buzz forget` takes no kind's name for a quoted word."""

    TEXT = 0
    HEADING = 1
    ENTRY = 2  # of a list
    QUOTE = 3  # a passage from an item
    LINK = 4
    CHART = 5  # its text is its title. Only HTML draws it, so it must show nothing that a reader cannot do without
    SUBHEADING = 6


class Bar(Struct, frozen=True, omit_defaults=True):
    label: str
    value: float
    text: str  # the value as it is read
    negative: float = 0  # the part of the value that is drawn in red


class Line(Struct, frozen=True, omit_defaults=True):
    """Its texts are only ever text: each writer escapes them, and none looks into them for a layout."""

    text: str = ""
    kind: Kind = Kind.TEXT
    label: str = ""  # stands before the text, with its own colon
    command: str = ""  # stands after the text, for the reader to type
    number: int = 0  # of an entry in a ranked list
    url: str = ""  # of a link
    details: tuple["Line", ...] = ()
    story: str = ""  # a link for feedback on it follows this line, once the message's reader is known
    bars: tuple[Bar, ...] = ()  # of a chart

    def __bool__(self) -> bool:
        return bool(self.text or self.url or self.command)


Block = Sequence[Line]  # a long message is cut between blocks


class Document(Struct, frozen=True):
    subject: str
    blocks: Sequence[Block]
    record: Mapping[str, Any] = {}  # the same as data, for webhooks
    link: str | None = None  # what a tap on a notification opens
    is_urgent: bool = False  # for the channels that have a priority of their own


def block(*lines: Line | str) -> tuple[Line, ...]:
    """Without the empty ones, so that a builder needs no test for each line that it may have nothing for."""
    return tuple(filter(None, (Line(one_line(line)) if isinstance(line, str) else line for line in lines)))


def heading(text: str, *details: Line | str) -> Line:
    return Line(one_line(text), Kind.HEADING, details=block(*details))


def entry(text: str, *details: Line | str, number: int = 0) -> Line:
    return Line(one_line(text), Kind.ENTRY, number=number, details=block(*details))


def chart(title: str, bars: Iterable[Bar]) -> Line:
    drawn = tuple(bars)
    return Line(one_line(title), Kind.CHART, bars=drawn) if any(bar.value for bar in drawn) else Line()


def quoted(text: str, limit: int | None = None) -> Line:
    return Line(one_line(text, limit), Kind.QUOTE)


def labelled(label: str, text: str, say: Phrases) -> Line:
    return Line(one_line(text), label=say.labelled(label, ""))


def link(url: str | None, text: str = "") -> Line:
    """Only a web address, in characters that no client takes for its end."""
    address = quote(web_link(url) or "", "%/:=&?~#+!$,;'@()*[]", errors="replace")
    return Line(one_line(text), Kind.LINK, url=address) if 0 < len(address) <= MAX_ADDRESS else Line()


def with_feedback_links(lines: Iterable[Line], link_for: Callable[[str], Line]) -> tuple[Line, ...]:
    linked = (structs.replace(line, details=with_feedback_links(line.details, link_for)) for line in lines)
    return block(*(one for line in linked for one in (line, link_for(line.story) if line.story else "")))


def section(title: str, lines: Iterable[Line]) -> list[Block]:
    """A block for each line. The heading shares the first, so that no part of a message ends on it."""
    blocks: list[Block] = [[line] for line in lines]
    return [[heading(title), *blocks[0]], *blocks[1:]] if blocks else []

"""Lines for the terminal: a document's, and text that is wrapped or cut to its width."""

import re
from collections.abc import Iterator

from rich.cells import cell_len
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from buzz.render.document import Block, Kind, Line
from buzz.render.messages.text import mark_of

_BREAKABLE = re.compile(r"[「（]*(?:[^\s\u2e80-\uffef]+|.)[，。、；：？！」）…]* *")
_STYLES = {Kind.HEADING: "bold", Kind.QUOTE: "italic", Kind.LINK: "dim"}


def terminal_lines(lines: Block, nested: bool = False) -> Group:
    return Group(*(piece for line in lines for piece in _pieces(line, nested)))


def _pieces(line: Line, nested: bool) -> Iterator[RenderableType]:
    words = " ".join(filter(None, (line.text, line.url)))
    style = "bold" if line.number else _STYLES.get(line.kind, "")
    text = Text.assemble((line.label, "bold"), (words, style), (line.command, "dim"))
    details = terminal_lines(line.details, nested=True)
    if mark := mark_of(line, nested):
        table = Table.grid(Column(no_wrap=True), Column(ratio=1, overflow="fold"), padding=(0, 1), expand=True)
        table.add_row(Text(mark.rjust(3) if line.number else mark), Group(text, details))
        yield table
    else:
        yield text
        if line.details:
            yield Padding(details, (0, 0, 0, 2), expand=False)


def wrapped(text: str, width: int) -> str:
    """Rich breaks lines only at spaces, which leaves Chinese text ragged."""
    lines = [""]
    for piece in _BREAKABLE.findall(text):
        if cell_len(lines[-1] + piece.rstrip()) > width:
            lines.append("")
        lines[-1] += piece
    return "\n".join(line.rstrip() for line in lines if line)


def single_line(*parts: str | tuple[str, str]) -> Text:
    """Cut to one line. A part is a text, or a text and its style."""
    styled = [(part, "") if isinstance(part, str) else part for part in parts]
    return Text.assemble(*styled, no_wrap=True, overflow="ellipsis")

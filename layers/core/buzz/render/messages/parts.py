"""A document in numbered parts, for a channel that limits the size of a message."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from msgspec import structs

from buzz.render.document import Block, Document, Line, block
from buzz.render.messages.text import TextWriter, inert, plain_text
from buzz.text.plain import one_line

MARK = "[buzz]"  # starts every part, so that it can be a bot's required keyword
_MAX_HEADING = 200
_MAX_SUBJECT = 99
_WIDEST_NUMBER = " (999/999)"

Fits = Callable[[str], bool]


@dataclass(frozen=True)
class Part:
    subject: str
    blocks: Sequence[Block]
    writer: TextWriter

    @property
    def body(self) -> str:
        return self.writer(self.blocks)

    @property
    def text(self) -> str:
        return f"{self.writer.escape(self.subject)}\n\n{self.body}"


def chat_parts(message: Document, writer: TextWriter, fits: Fits) -> list[Part]:
    return _parts(f"{MARK} {inert(one_line(message.subject, _MAX_HEADING))}", message.blocks, writer, fits)


def email_parts(message: Document, fits: Fits) -> list[Part]:
    """A subject that has to be cut is repeated whole in the body."""
    whole = one_line(f"{MARK} {message.subject}")
    subject = one_line(whole, _MAX_SUBJECT - len(_WIDEST_NUMBER))
    return _parts(subject, [*([] if subject == whole else [block(message.subject)]), *message.blocks], plain_text, fits)


def _parts(subject: str, blocks: Sequence[Block], writer: TextWriter, fits: Fits) -> list[Part]:
    """As many blocks together as fit. One that is too large alone is cut between lines, failing that anywhere."""

    def holds(some: Sequence[Block]) -> bool:
        return fits(Part(subject + _WIDEST_NUMBER, some, writer).text)

    bodies: list[list[Block]] = []
    for piece in blocks:
        if bodies and holds([*bodies[-1], piece]):
            bodies[-1].append(piece)
        else:
            bodies += [[cut] for cut in _cut(piece, lambda lines: holds([lines]))]
    if len(bodies) == 1:
        return [Part(subject, bodies[0], writer)]
    return [Part(f"{subject} ({n}/{len(bodies)})", body, writer) for n, body in enumerate(bodies, 1)]


def _cut(lines: Block, holds: Callable[[Block], bool]) -> list[Block]:
    if holds(lines):
        return [lines]
    cuts: list[Block] = []
    for line in _flattened(lines):
        if cuts and holds([*cuts[-1], line]):
            cuts[-1] = [*cuts[-1], line]
        elif holds([line]):
            cuts.append([line])
        else:
            cuts += ([Line(text)] for text in _slices(plain_text([[line]]), lambda text: holds([Line(text)])))
    return cuts


def _flattened(lines: Block) -> Iterator[Line]:
    for line in lines:
        yield structs.replace(line, details=())
        yield from _flattened(line.details)


def _slices(text: str, fits: Fits) -> Iterator[str]:
    def longest(rest: str) -> int:
        return max(bisect_left(range(len(rest)), True, key=lambda last: not fits(rest[: last + 1])), 1)

    while text:
        yield text[: (end := longest(text))]
        text = text[end:]

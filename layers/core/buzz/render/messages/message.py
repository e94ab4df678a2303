"""A message as plain text, and its parts for a channel that limits their size."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

from buzz.text.plain import one_line

MARK = "[buzz]"  # starts every part, so that it can be a bot's required keyword
_MAX_HEADING = 200
_MAX_SUBJECT = 99
_WIDEST_NUMBER = " (999/999)"

_ADDRESS_OR_MARKUP = re.compile(r"(https?://[!-~]+)|@|<(?=\S)|\]\(")
_HARMLESS = {"@": "＠", "<": "＜", "](": "] ("}


@dataclass(frozen=True)
class Message:
    subject: str
    blocks: Sequence[str]  # parts are cut between them
    record: Mapping[str, Any] = field(default_factory=dict)  # the same as data, for webhooks
    link: str | None = None  # what a tap on a notification opens
    is_urgent: bool = False  # for the channels that have a priority of their own


@dataclass(frozen=True)
class Part:
    subject: str
    body: str

    @property
    def text(self) -> str:
        return f"{self.subject}\n\n{self.body}"


def inert(text: str) -> str:
    """Even in plain-text messages, chat services act on mentions, tags and `[text](address)` links."""

    def replace(found: re.Match[str]) -> str:
        if found[1]:
            return re.sub(r"[@<>\]\"]", lambda char: quote(char[0]), found[1])
        return _HARMLESS[found[0]]

    return _ADDRESS_OR_MARKUP.sub(replace, text)


def chat_parts(message: Message, fits: Callable[[str], bool]) -> list[Part]:
    subject = f"{MARK} {inert(one_line(message.subject, _MAX_HEADING))}"
    return _parts(subject, [inert(block) for block in message.blocks], fits)


def email_parts(message: Message, fits: Callable[[str], bool]) -> list[Part]:
    """A subject that has to be cut is repeated whole in the body."""
    whole = one_line(f"{MARK} {message.subject}")
    subject = one_line(whole, _MAX_SUBJECT - len(_WIDEST_NUMBER))
    return _parts(subject, [*([] if subject == whole else [one_line(message.subject)]), *message.blocks], fits)


def _parts(subject: str, blocks: Sequence[str], fits: Callable[[str], bool]) -> list[Part]:
    bodies = list(_packed(blocks, ("\n\n", "\n", ""), lambda body: fits(Part(subject + _WIDEST_NUMBER, body).text)))
    if len(bodies) == 1:
        return [Part(subject, bodies[0])]
    return [Part(f"{subject} ({n}/{len(bodies)})", body) for n, body in enumerate(bodies, 1)]


def _packed(pieces: Sequence[str], joints: Sequence[str], fits: Callable[[str], bool]) -> Iterator[str]:
    """As many pieces together as fit. One that is too large alone is cut between lines, failing that anywhere."""
    joint, finer = joints[0], joints[1:]
    body = ""
    for piece in pieces:
        if body and fits(body + joint + piece):
            body += joint + piece
            continue
        if body:
            yield body
        body = piece
        if finer and not fits(piece):
            *whole, body = _packed(piece.split(finer[0]) if finer[0] else piece, finer, fits)
            yield from whole
    if body:
        yield body

"""From a model's reply to drafts. The reply is untrusted: only checked sentences are kept, and only as text."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from buzz.briefing.quotes import link_of
from buzz.briefing.records import Written
from buzz.briefing.writing.drafts import Draft
from buzz.briefing.writing.grounding import flaw
from buzz.briefing.writing.material import Material, Quote
from buzz.models.times import iso
from buzz.text.plain import one_line

Role = Literal["summary", "new", "angle", "translation"]

MAX_SENTENCES = 3
MAX_ANGLES = 2
MAX_LENGTH = 400
_MAX_LINES, _MAX_LINE = 60, 2000
_ROLES: dict[str, Role] = {"summary": "summary", "new": "new", "angle": "angle"}
_LABEL = re.compile(r"(?:[-•*#]+ ?|\d[.)] )?(?:(summary|new|angle)s? ?[:：] ?)?", re.IGNORECASE)
_CITATION = r"[\[【]\d{1,2}(?: ?[,，、] ?\d{1,2})*[\]】]"
_CITATIONS = re.compile(rf" ?{_CITATION}")
# After citations that close a sentence, whichever side of the full stop they stand on.
_CITED_SENTENCE = re.compile(rf".+?(?:[.!?。！？][”\"]?(?: ?{_CITATION})+|{_CITATION}[.!?。！？]|$)")
_NUMBERED = re.compile(r"[\[【]?(\d{1,2})[\]】.、):]+ ?(.+)")
_MARK = re.compile(r" ?\((?:new|rare)\)")


class Stamp(NamedTuple):
    model: str
    recipe: str
    at: int


class _Sentence(NamedTuple):
    role: Role
    text: str
    quotes: Sequence[Quote]


def read_reply(reply: str, material: Material, stamp: Stamp) -> list[tuple[Draft, str | None]]:
    """Each draft, with the reason if it has nothing to show."""
    lines = [one_line(line[:_MAX_LINE].replace("**", "")) for line in reply.strip().splitlines()[:_MAX_LINES]]
    if material.about == "headline":
        return list(_translations(lines, material, stamp))
    sentences = [sentence for line in lines for sentence in _sentences(line, material.quotes)]
    told = [one for one in sentences if one.role != "angle"]
    # One invented figure spoils the summary: the other sentences may lean on it.
    problem = next(filter(None, (_flaw(one, material.language) for one in told)), None)
    new = [one for one in told if one.role == "new" and any(quote.new for quote in one.quotes)][:1]
    kept = [*[one for one in told if one.role == "summary"][: MAX_SENTENCES - len(new)], *new]
    if problem or not kept:
        return [(_draft(material, material.key, material.quotes, [], stamp), problem or "no sentence")]
    angles = (one for one in sentences if one.role == "angle" and any(quote.rare for quote in one.quotes))
    kept += [one for one in angles if not _flaw(one, material.language)][:MAX_ANGLES]
    return [(_draft(material, material.key, material.quotes, kept, stamp), None)]


def _sentences(line: str, quotes: Sequence[Quote]) -> Iterator[_Sentence]:
    """A line that cites nothing is passed over, unless it is meant as the summary."""
    label = _LABEL.match(line)
    assert label
    role = _ROLES[(label[1] or "summary").lower()]
    for sentence in _CITED_SENTENCE.findall(line[label.end() :]):
        numbers = dict.fromkeys(int(n) for cited in _CITATIONS.findall(sentence) for n in re.findall(r"\d+", cited))
        text = _MARK.sub("", _CITATIONS.sub("", sentence)).strip()
        if any(map(str.isalnum, text)) and (numbers or (label[1] and role == "summary")):
            known = all(0 < number <= len(quotes) for number in numbers)
            yield _Sentence(role, text, [quotes[number - 1] for number in numbers] if known else [])


def _translations(lines: Sequence[str], material: Material, stamp: Stamp) -> Iterator[tuple[Draft, str | None]]:
    by_number = {int(found[1]): found[2] for found in map(_NUMBERED.fullmatch, reversed(lines)) if found}
    for number, quote in enumerate(material.quotes, 1):
        sentence = _Sentence("translation", by_number.get(number, ""), [quote])
        problem = _flaw(sentence, material.language) if sentence.text else "no translation"
        yield _draft(material, quote.entry.id, [quote], [] if problem else [sentence], stamp), problem


def _flaw(sentence: _Sentence, language: str) -> str | None:
    if not sentence.quotes:
        return "a sentence that names none of its items"
    if len(sentence.text) > MAX_LENGTH:
        return "a sentence that is too long"
    if sentence.role == "translation":
        return flaw(sentence.text, sentence.quotes[0].headline, language)
    return flaw(sentence.text, "\n".join(f"{one.entry.source}\n{one.text}" for one in sentence.quotes), language)


def _draft(material: Material, key: str, read: Sequence[Quote], kept: Sequence[_Sentence], stamp: Stamp) -> Draft:
    lines = [
        Written(
            about=material.about,
            key=key,
            role=sentence.role,
            language=material.language,
            text=sentence.text,
            message_ids=[quote.entry.id for quote in sentence.quotes],
            sources=[quote.entry.source for quote in sentence.quotes],
            urls=[link_of(quote.entry.url) for quote in sentence.quotes],
            model=stamp.model,
            at=iso(stamp.at),
        )
        for sentence in kept
    ]
    return Draft(
        about=material.about,
        key=key,
        language=material.language,
        at=stamp.at,
        recipe=stamp.recipe,
        read=[quote.entry.id for quote in read],
        newest=max(quote.entry.at for quote in read),
        generation=max(quote.entry.generation for quote in read),
        lines=lines,
    )

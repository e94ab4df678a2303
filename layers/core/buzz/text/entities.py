"""People, organisations, places and products, from the listed names, jieba's tags and rules."""

from collections.abc import Iterator

from buzz.text import bundled, chinese
from buzz.text.entities_en import latin_spans
from buzz.text.normalise import has_han
from buzz.text.spans import Span, without_overlaps
from buzz.text.tokens import LATIN, LISTED, MARK, NUMBER, Text, Token

_SURNAMES = bundled.characters("clues", "surnames")
_FOREIGN = bundled.characters("clues", "transliteration")
_ORGANISATION_ENDINGS = bundled.words("clues", "organisation endings")
_PLACE_ENDINGS = bundled.words("clues", "place endings")
_ROLES = bundled.words("clues", "roles")
_SPEECH = bundled.words("clues", "speech")
_LONG_ENDINGS = tuple(ending for ending in sorted(_ORGANISATION_ENDINGS) if len(ending) > 1)
_SHORT_ENDINGS = tuple(ending for ending in sorted(_ORGANISATION_ENDINGS) if len(ending) == 1)
_PERIODICALS = ("报", "周刊", "杂志", "月刊")
_NOUNS = frozenset({"n", "vn", "j", "b", "l", "nz", "nr", "nrt", "ns", "nt", "ng", "f", "s", LISTED, LATIN})
_UNKNOWN = frozenset({chinese.GUESS, chinese.FOREIGN, chinese.PERSON, "nz", "nrt", "nr", LATIN})
_MAX_NAME_TOKENS = 6
_MAX_TITLE_TOKENS = 12


def find_entities(text: Text) -> list[Span]:
    """In the order of the text. Where two overlap, the longer stays."""
    listed = [Span(at, at + 1, token.type) for at, token in enumerate(text.tokens) if token.type]
    found = _chinese_spans(text.tokens) if has_han(text.folded) else ()
    return without_overlaps([*listed, *found, *latin_spans(text)])


def _chinese_spans(tokens: list[Token]) -> Iterator[Span]:
    for at, token in enumerate(tokens):
        if token.tag == MARK:
            if token.word == "《":
                yield from _titled_work(tokens, at)
            continue
        if token.word.endswith(_LONG_ENDINGS) or (token.word.endswith(_SHORT_ENDINGS) and token.tag in _NOUNS | {"q"}):
            yield from _organisation(tokens, at)
        if token.word in _PLACE_ENDINGS and at and _can_name_a_place(tokens[at - 1]):
            yield Span(at - 1, at + 1, "LOC")
        if not token.term or token.tag == LISTED:
            continue
        if _is_person(tokens, at):
            yield Span(at, _end_of_dotted_name(tokens, at), "PER")
        elif _is_place(token):
            yield Span(at, at + 1, "LOC")
        elif token.tag == "nt" and len(token.word) > 2:
            yield Span(at, at + 1, "ORG")


def _titled_work(tokens: list[Token], opening: int) -> Iterator[Span]:
    for at in range(opening + 2, min(opening + _MAX_TITLE_TOKENS, len(tokens))):
        if tokens[at].word == "》":
            yield Span(opening + 1, at, "ORG" if tokens[at - 1].word.endswith(_PERIODICALS) else "PRODUCT")
            return


def _organisation(tokens: list[Token], last: int) -> Iterator[Span]:
    """Back from an ending such as 公司, over nouns, to the furthest place or proper name."""
    first = None
    for at in range(last - 1, max(last - _MAX_NAME_TOKENS, -1), -1):
        token = tokens[at]
        if token.word in _ROLES or not (token.tag in _NOUNS or token.tag in _UNKNOWN or token.word in _PLACE_ENDINGS):
            break
        if token.type in ("LOC", "ORG") or _is_place(token) or token.tag == "nt":
            first = at
        elif first is not None:
            if token.word not in _PLACE_ENDINGS:
                break
        elif token.tag in _UNKNOWN and len(tokens[last].word) > 1 and at >= last - 3:
            yield Span(at, last + 1, "ORG")
    if first is not None:
        yield Span(first, last + 1, "ORG")


def _can_name_a_place(token: Token) -> bool:
    return len(token.word) > 1 and token.tag != LATIN and (token.tag in _UNKNOWN or token.tag == "ns")


def _is_place(token: Token) -> bool:
    return token.tag == "ns" and len(token.word) > 1


def _is_person(tokens: list[Token], at: int) -> bool:
    word, tag = tokens[at].word, tokens[at].tag
    if tag in (chinese.PERSON, chinese.FOREIGN):
        return True
    if tag not in ("nr", "nrt", "nrfg", chinese.GUESS):
        return False
    before = tokens[at - 1].word if at else ""
    after = tokens[at + 1].word if at + 1 < len(tokens) else ""
    introduced = before in _ROLES or after in _ROLES or after in _SPEECH or after == "·"
    if _FOREIGN.issuperset(word):
        return introduced or len(word) > 2
    return word[0] in _SURNAMES and len(word) < 4 and (introduced or (len(word) == 3 and tag != chinese.GUESS))


def _end_of_dotted_name(tokens: list[Token], at: int) -> int:
    end = at + 1
    while end + 1 < len(tokens) and tokens[end].word in "·•" and tokens[end + 1].tag not in (MARK, NUMBER):
        end += 2
    return end

"""A headline without its column's label and its publisher's name, and the words on which its news turns."""

import re
from collections.abc import Callable
from functools import partial

from buzz.models.entry import EntityType
from buzz.text import bundled
from buzz.text.entities.chinese_names import NAME_TAGS, word_type
from buzz.text.normalise import HAN, is_han
from buzz.text.words.chinese import PERSON
from buzz.text.words.tokens import LATIN, MARK, NUMBER, Text, Token

_MOST_PARTS = 3  # as in `Headline - World - Example News`
_FEWEST_WORDS = 3
_FEWEST_COLUMN_WORDS = 4
_LONGEST_NAME = 6  # words
_LONGEST_LABEL = 3
_TURNING = bundled.words("headline_frames", "turning words")
_PUBLISHERS = bundled.words("headline_frames", "publisher words")
_COLUMNS = bundled.words("headline_frames", "column words")
_CONNECTING = bundled.words("clues", "empty words")
_CHINESE_NEGATION = tuple("不未没无非别否勿")
_LAST_PART = re.compile(
    rf"(?:\s[-–—:·•»]+\s|[|_丨]|(?<=[{HAN}?!”》])[-–—]+)(?P<part>(?:(?!\s[-–—]\s)[^|_丨–—]){{2,50}})$"
    r"|[(【\[](?P<bracketed>[^()【】\[\]]{2,30})[)】\]]\s*$"
)
_FIRST_PART = re.compile(
    r"\s*(?:[(【\[](?P<bracketed>[^()【】\[\]]{1,20})[)】\]]|(?P<part>[^|丨:]{2,24})[|丨]|(?P<speaker>[^|丨:]{2,24}):)"
)
_PARTING = re.compile(r"[-–—:·•»|_丨)】\]]")  # either pattern needs one
_DOMAIN = re.compile(r"\s*[\w.-]+\.[a-z]{2,4}\s*", re.ASCII)


def bare_headline(title: Text, read: Callable[[str], Text]) -> Text:
    if not _PARTING.search(title.written):
        return title
    for pattern, is_frame in ((_LAST_PART.search, _is_publisher), (_FIRST_PART.match, _is_label)):
        for _ in range(_MOST_PARTS):
            if not (found := pattern(title.written)):
                break
            part = read(found[found.lastgroup or 0])
            read_rest = partial(read, title.written.replace(found[0], " ", 1))
            if not is_frame(part, read_rest, found.lastgroup):
                break
            if len(_words(rest := read_rest())) < max(_FEWEST_WORDS, len(_words(part))):
                break
            title = rest
    return title


def without_columnist(bare: Text, read: Callable[[str], Text]) -> Text | None:
    """What follows a person's name and a colon or bar, if that is too long to be said twice by chance."""
    if not (found := _FIRST_PART.match(bare.written)) or found["bracketed"]:
        return None
    part = read(found[found.lastgroup or 0])
    words = _words(part)
    if not 0 < len(words) <= _LONGEST_LABEL or any(_turns(token.word) or token.tag == NUMBER for token in words):
        return None
    is_known = any(token.tag == PERSON or token.type == "PER" for token in words)
    is_spelt_so = len(words) > 1 and all(token.tag == LATIN and not _is_lower(part, token) for token in words)
    if not (is_known or (is_spelt_so and not all(token.type for token in words))):
        return None
    rest = read(bare.written[found.end() :])
    return rest if len(_words(rest)) >= _FEWEST_COLUMN_WORDS else None


def is_decisive(word: str, tag: str, term: str) -> bool:
    """Whether a headline says something else once this word is added to it. So it does with any name."""
    return _turns(word) or (tag == "v" and bool(term)) or tag == NUMBER


def is_fact(word: str, tag: str, listed_as: EntityType | None) -> bool:
    """Surely a person, a place or another name."""
    return bool(listed_as or tag == PERSON or (tag in NAME_TAGS and word_type(word, tag)))


def _is_publisher(part: Text, read_rest: Callable[[], Text], form: str | None) -> bool:
    """A name by its last word, or by capitals that the headline lacks. Any other ending belongs to the news."""
    words = _words(part)
    if not 0 < len(words) <= _LONGEST_NAME or any(_turns(token.word) for token in words):
        return False
    if _DOMAIN.fullmatch(part.folded):
        return True
    is_named = not any(_is_lower(part, token) for token in words)
    if _ends_in(words, _PUBLISHERS | _COLUMNS):
        return is_named
    if form == "bracketed" or not _tells_nothing(words):
        return False
    if any(is_han(token.word) for token in words):
        return len(words) == 1 and words[0].type == "ORG"
    rest = read_rest()
    in_title_case = not any(token.term and (is_han(token.word) or _is_lower(rest, token)) for token in rest.tokens)
    return is_named and (not in_title_case or words[0].type == "ORG")


def _is_label(part: Text, _: Callable[[], Text], form: str | None) -> bool:
    """Before a colon there is more often a speaker than a label."""
    words = _words(part)
    if not words or any(_turns(token.word) for token in words):
        return False
    if _ends_in(words, _COLUMNS) and not any(token.type or token.tag in (NUMBER, PERSON) for token in words):
        return True
    if form == "speaker" or len(words) > _LONGEST_LABEL:
        return False
    return _tells_nothing(words) and not any(is_fact(token.word, token.tag, token.type) for token in words)


def _tells_nothing(words: list[Token]) -> bool:
    return not any(token.tag in (NUMBER, PERSON) or token.type in ("LOC", "PER", "PRODUCT") for token in words)


def _ends_in(words: list[Token], endings: frozenset[str]) -> bool:
    last = words[-1].word
    return last in endings or (is_han(last) and (last[-1:] in endings or last[-2:] in endings))


def _is_lower(text: Text, token: Token) -> bool:
    return token.tag == LATIN and text.written[token.start : token.end].islower()


def _words(text: Text) -> list[Token]:
    return [token for token in text.tokens if token.tag != MARK and token.word not in _CONNECTING]


def _turns(word: str) -> bool:
    return word in _TURNING or word.endswith("n't") or word.startswith(_CHINESE_NEGATION)

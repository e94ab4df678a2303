"""Sentences as words, and the phrases of themes in them. A Chinese character is a word, so no dictionary is needed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from buzz.text.normalise import HAN
from buzz.text.watch.folding import folded

BREAK = ","  # stands where no phrase may reach across
GAP = frozenset[str]()  # in a phrase, up to `_MAX_GAP` other words

Phrase = tuple[frozenset[str], ...]  # for each place, the words that may stand there

_MAX_GAP = 3
_SENTENCE_END = re.compile(r"(?<=[.!?…])\s+|(?<=[。！？；])|(?<=[a-z]{2}[.!?])(?=[A-Z])|\n")
_WORD = re.compile(rf"([{HAN}]|[^\W_{HAN}]+)|[,;:.!?()、。]")
_NEGATIONS = frozenset(
    {"not", "never", "cant", "cannot", "wont", "doesnt", "dont", "didnt", "isnt", "couldnt", "wouldnt", "unable"}
)


def sentences_of(text: str) -> list[str]:
    return list(filter(None, map(str.strip, _SENTENCE_END.split(text))))


def words_of(text: str) -> list[str]:
    """
    >>> words_of("Won’t sign-in, 閃退")
    ['wont', 'sign', 'in', ',', '闪', '退']
    """
    return [word or BREAK for word in _WORD.findall(folded(text).replace("'", ""))]


def bundled_phrase(entry: str) -> Phrase:
    """As `review_themes.txt` writes one."""
    places: list[frozenset[str]] = []
    for part in entry.split():
        if part in ("~", "NOT"):
            places.append(GAP if part == "~" else _NEGATIONS)
        elif part.isascii():
            forms = (_with_endings(word[:-1]) if word.endswith("+") else {word} for word in part.split("|"))
            places.append(frozenset[str]().union(*forms))
        else:
            places += (frozenset(character) for character in part)
    return tuple(places)


def typed_phrase(text: str) -> Phrase:
    """Each English word takes its endings, and a plural also stands for its singular."""
    words = (word for word in words_of(text) if word != BREAK)
    return tuple(_with_endings(word) | _with_endings(singular(word)) for word in words)


@lru_cache(50_000)
def singular(word: str) -> str:
    """A stem would join organisation to organised.

    >>> [singular(word) for word in ("classes", "replies", "meetings", "status", "ads")]
    ['class', 'reply', 'meeting', 'status', 'ads']
    """
    return re.sub(r"(?<=ss|sh|ch|.x)es$|(?<=\w\w[^sui])s$", "", re.sub(r"(?<=\w\w)ies$", "y", word))


def _with_endings(word: str) -> frozenset[str]:
    if not (word.isascii() and word.isalpha()):
        return frozenset({word})
    bases = {word.removesuffix("e"), *([word + word[-1]] if len(word) > 2 else [])}
    forms = {word, f"{word}s", *(base + ending for base in bases for ending in ("es", "ed", "ing"))}
    return frozenset(forms | ({f"{word[:-1]}ies", f"{word[:-1]}ied"} if word.endswith("y") else set()))


class Hit(NamedTuple):
    theme: str
    places: tuple[int, ...]  # of the phrase's own words


class ThemeFinder:
    def __init__(self, phrases: Iterable[tuple[Phrase, str]]) -> None:
        self._by_first_word: dict[str, list[tuple[Phrase, str]]] = defaultdict(list)
        for phrase, theme in phrases:
            for word in phrase[0] if phrase else ():
                self._by_first_word[word].append((phrase, theme))

    def find(self, words: Sequence[str]) -> Iterator[Hit]:
        """The longest phrases at each place, but for those that lie within an earlier one."""
        taken: set[int] = set()
        for start, word in enumerate(words):
            if candidates := self._by_first_word.get(word):
                hits = [Hit(theme, at) for phrase, theme in candidates if (at := _places(phrase, words, start))]
                longest = max((len(hit.places) for hit in hits), default=0)
                kept = [hit for hit in hits if len(hit.places) == longest and not taken.issuperset(hit.places)]
                taken.update(place for hit in kept for place in hit.places)
                yield from kept


def _places(phrase: Phrase, words: Sequence[str], at: int) -> tuple[int, ...] | None:
    if not phrase:
        return ()
    if phrase[0]:
        rest = _places(phrase[1:], words, at + 1) if at < len(words) and words[at] in phrase[0] else None
        return None if rest is None else (at, *rest)
    starts = (start for start in range(at, at + _MAX_GAP + 1) if BREAK not in words[at:start])
    return next(filter(None, (_places(phrase[1:], words, start) for start in starts)), None)

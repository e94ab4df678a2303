"""A text's words, with a watch group's names among them. It needs no segmenter, so every function reads alike."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from buzz.models.entry import Entry
from buzz.text import bundled
from buzz.text.tone.cues import stem
from buzz.text.watch.folding import folded

Spans = Callable[[str], Iterable[tuple[int, int]]]  # where the names stand in a folded text

NAME = "\ufffc"  # stands for each of them

_HAN = "\u4e00-\u9fff"
_PIECE = re.compile(rf"(?P<han>[{_HAN}]+)|[0-9][0-9.,]*%|[^\W{_HAN}]+(?:'t)?|'s\b|\S")
_HAN_PAIR = re.compile(f"(?=([{_HAN}]{{2}}))")
_STOP_WORDS = bundled.words("stopwords", "en", "zh")
_LISTS = map(bundled.sections, ("stance", "good_and_bad_news", "tone"))
_LISTED = frozenset(entry for sections in _LISTS for entries in sections.values() for entry in entries)
_ALONE = frozenset("被遭不没未涨跌")  # the listed characters that seldom are just a part of another word
_LONGEST = 6  # characters


def words_naming(entry: Entry, spans: Spans) -> list[str]:
    """Of its headline or, if only that has a name, its snippet. Empty if neither has."""
    texts = (_words(folded(text), spans) for text in (entry.headline, entry.snippet))
    return next((words for words in texts if NAME in words), [])


def content_words(words: Sequence[str]) -> frozenset[str]:
    """What tells one story from another: stems, and pairs of Chinese characters."""
    stems = (stem(word) for word in words if word.isascii() and word.isalnum() and word not in _STOP_WORDS)
    pairs = _HAN_PAIR.findall("".join(" " if word in _STOP_WORDS else word for word in words))
    return frozenset([*stems, *pairs])


def _words(text: str, spans: Spans) -> list[str]:
    words, done = list[str](), 0
    for start, end in [*sorted(spans(text)), (len(text), len(text))]:
        if start >= done:
            for piece in _PIECE.finditer(text, done, start):
                words += _cut(piece[0]) if piece["han"] else [piece[0]]
            words.append(NAME)
            done = end
    return [word for word in words[:-1] if word != "'s"]


def _cut(run: str) -> Iterator[str]:
    """By longest match in the word lists. What they lack is taken two characters at a time, as most words are."""
    while run:
        word = _listed_opening(run) or (
            run[0] if run[0] in _ALONE or _listed_opening(run[1:]) or run[1:2] in _ALONE else run[:2]
        )
        yield word
        run = run[len(word) :]


def _listed_opening(run: str) -> str:
    return next((run[:length] for length in range(min(len(run), _LONGEST), 1, -1) if run[:length] in _LISTED), "")

"""Joining the fragments of learned words, and noting the fragments that may be words still to learn."""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

from buzz.models.learned import LearnedWord
from buzz.text import bundled, chinese
from buzz.text.normalise import is_han
from buzz.text.tokens import LISTED, Text, Token

MAX_LENGTH = 6
LEARNED = "nz"

_RUN_TOKENS = 60
_GRAMMAR = bundled.characters("stopwords", "zh characters")
_AMOUNTS = frozenset("一二两三四五六七八九十百千万亿几多半第")


class LearnedWords:
    def __init__(self, learned: Sequence[LearnedWord], vetoed: Collection[str]) -> None:
        self._starts = {word.word: word.starts for word in learned if word.word not in vetoed}
        self._openings = {word[:2] for word in self._starts}

    def join(self, text: Text, at: int) -> None:
        """Applies the words that were in force at that time."""
        if not self._starts:
            return
        tokens, folded = text.tokens, text.folded
        joined: list[Token] = []
        done = 0
        for first, token in enumerate(tokens):
            opens = folded[token.start : token.start + 2] in self._openings
            if opens and first >= done and (end := self._end(text, first, at)):
                word = folded[token.start : tokens[end - 1].end]
                joined += [*tokens[done:first], Token(token.start, tokens[end - 1].end, word, LEARNED, word)]
                done = end
        text.tokens = joined + tokens[done:]

    def _end(self, text: Text, first: int, at: int) -> int:
        start = text.tokens[first].start
        for end in range(min(first + MAX_LENGTH, len(text.tokens)), first + 1, -1):
            if self._starts.get(text.folded[start : text.tokens[end - 1].end], at + 1) <= at:
                return end
        return 0


def fragment_runs(text: Text) -> Iterator[str]:
    """Two or three neighbours, parted by spaces, of which at most one is a word of the dictionary."""
    recent: list[Token] = []
    for token in text.tokens[:_RUN_TOKENS]:
        if token.tag == LISTED or not _is_piece(token.word) or not (token.term or len(token.word) == 1):
            recent = []
            continue
        recent = [*recent[-2:], token] if recent and recent[-1].end == token.start else [token]
        run, known = token.word, _is_known(token)
        for earlier in recent[-2::-1]:
            run, known = f"{earlier.word} {run}", known + _is_known(earlier)
            if known > 1 or token.end - earlier.start > MAX_LENGTH:
                break
            yield run


def _is_known(token: Token) -> int:
    return len(token.word) > 1 and token.tag != chinese.GUESS


@lru_cache(50_000)
def _is_piece(word: str) -> bool:
    return len(word) < 4 and is_han(word) and word not in _GRAMMAR and word not in _AMOUNTS

"""Joining the fragments of learned words, and noting the fragments that may be words still to learn."""

from collections.abc import Collection, Iterator, Sequence

from buzz.models.learned import LearnedWord
from buzz.text import bundled, chinese
from buzz.text.normalise import is_han
from buzz.text.tokens import LISTED, Text, Token

MAX_LENGTH = 6
MAX_PIECES = 3
LEARNED = "nz"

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
        tokens, joined, first = text.tokens, [], 0
        while first < len(tokens):
            end = self._end(text, first, at)
            if end:
                word = text.folded[tokens[first].start : tokens[end - 1].end]
                joined.append(Token(tokens[first].start, tokens[end - 1].end, word, LEARNED, word))
            else:
                joined.append(tokens[first])
            first = end or first + 1
        text.tokens = joined

    def _end(self, text: Text, first: int, at: int) -> int:
        start = text.tokens[first].start
        if text.folded[start : start + 2] in self._openings:
            for end in range(min(first + MAX_LENGTH, len(text.tokens)), first + 1, -1):
                if self._starts.get(text.folded[start : text.tokens[end - 1].end], at + 1) <= at:
                    return end
        return 0


def fragment_runs(text: Text) -> Iterator[str]:
    """Two or three neighbours, parted by spaces, of which one is a lone character or a guess of jieba's."""
    tokens = text.tokens
    for first in range(len(tokens) - 1):
        if not _is_piece(tokens[first]):
            continue
        for end in range(first + 2, min(first + MAX_PIECES, len(tokens)) + 1):
            pieces = tokens[first:end]
            length = pieces[-1].end - pieces[0].start
            if length > MAX_LENGTH or not _is_piece(pieces[-1]) or pieces[-2].end != pieces[-1].start:
                break
            if sum(len(piece.word) > 1 and piece.tag != chinese.GUESS for piece in pieces) <= 1:
                yield " ".join(piece.word for piece in pieces)


def _is_piece(token: Token) -> bool:
    if len(token.word) == 1:
        return is_han(token.word) and token.word not in _GRAMMAR and token.word not in _AMOUNTS
    return bool(token.term) and token.tag != LISTED and len(token.word) < 4 and is_han(token.word)

"""Finds the entries of a word list among a text's words. It needs no segmenter, so any function can use it."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from msgspec import Struct
from Stemmer import Stemmer

stem = lru_cache(100_000)(Stemmer("english").stemWord)


class Cue(Struct, frozen=True, gc=False):
    start: int  # among the words
    end: int
    kind: str


class CueFinder:
    """An English word stands for all its endings, unless it begins with `=`. The longest entry at a place wins."""

    def __init__(self, entries_by_kind: Mapping[str, Sequence[str]]) -> None:
        words = (word for entries in entries_by_kind.values() for entry in entries for word in entry.split())
        self._exact = {word[1:] for word in words if word.startswith("=")}
        self._form, self._read = lru_cache(100_000)(self._form_of), lru_cache(100_000)(self._read_word)
        self.kinds = {
            "".join(self._form(word.lstrip("=")) for word in entry.split(" ")): kind
            for kind, entries in entries_by_kind.items()
            for entry in entries
        }
        self._beginnings = {entry[:length] for entry in self.kinds for length in range(1, len(entry) + 1)}

    def find(self, words: Sequence[str]) -> list[Cue]:
        cues, done = [], 0
        for at, word in enumerate(words):
            if not (read := self._read(word)) or at < done:
                continue
            form, within = read
            found, end = None, at + 1
            while form in self._beginnings:
                found = Cue(at, end, self.kinds[form]) if form in self.kinds else found
                form = form + self._form(words[end]) if end < len(words) else None
                end += 1
            if found:
                done = found.end
                cues.append(found)
            elif within:
                cues += [Cue(at, at + 1, kind) for kind in within]
        return cues

    def _form_of(self, word: str) -> str:
        """English words end in a space, so that joined words do not spell another."""
        if not (word.isascii() and word[0].isalnum()):
            return "" if word == "-" else word
        return f"{word if word in self._exact else stem(word)} "

    def _read_word(self, word: str) -> tuple[str | None, tuple[str, ...]] | None:
        """Its form, if an entry begins so, and the entries within it: jieba keeps 同比下降 and 立案侦查 whole."""
        form, within, at = self._form(word), [], 0
        while len(word) > 2 and not word.isascii() and at < len(word):
            part = next((word[at:end] for end in range(len(word), at + 1, -1) if word[at:end] in self.kinds), "")
            within += [self.kinds[part]] if part else []
            at += len(part) or 1
        opening = form if form in self._beginnings else None
        return (opening, tuple(within)) if opening or within else None

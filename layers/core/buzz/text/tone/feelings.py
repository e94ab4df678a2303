"""How glad or upset a text sounds, by its words and emoticons."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from buzz.text import bundled
from buzz.text.tone.clauses import negation_before
from buzz.text.tone.cues import stem

_VALUES = {"pos": 1.0, "neg": -1.0, "pos strong": 2.0, "neg strong": -2.0}
_WORDS = {word: value for section, value in _VALUES.items() for word in bundled.words("tone", section)}
_STEMS = {stem(word): value for word, value in sorted(_WORDS.items()) if word.isascii()}
_FACES = {face: 2 * _VALUES[side] for side in ("pos", "neg") for face in bundled.words("tone", f"{side} faces")}
_BEGINNINGS = {word[:length] for word in _WORDS for length in range(1, len(word))}
_STOP_WORDS = bundled.words("stopwords", *bundled.sections("stopwords"))  # "please" has the stem of "pleased"
_PERSONAL = bundled.words("tone", "personal")
_EXPECTED = bundled.words("tone", "goes without saying")


def face_score(emoticons: Sequence[str]) -> float:
    return sum(_FACES.get(face[1:-1], 0) for face in sorted(set(emoticons)))


def personal_words(words: Sequence[str]) -> int:
    """Those that show someone talking."""
    return sum([word in _PERSONAL for word in words])


def feelings_in(words: Sequence[str]) -> Iterator[tuple[int, float]]:
    """The place of each word that carries a feeling, with its worth. A negation is spent on the first that it meets."""
    done = 0
    for at, word in enumerate(words):
        if at < done or not (single := _read(word)):
            continue
        pair = _WORDS.get(word + words[at + 1]) if at + 1 < len(words) else None
        value, is_expected = pair or single[0], single[1]
        negation = negation_before(words, at)
        is_negated = negation is not None and negation >= done
        if value or (is_expected and is_negated):
            done = at + 2 if pair else at + 1
            # "Not happy" is as bad as "unhappy", but "not afraid" is hardly glad.
            yield at, value if not is_negated else -1 if is_expected else -value / 4 if value < 0 else -value


@lru_cache(100_000)
def _read(word: str) -> tuple[float, bool] | None:
    """Its worth, and whether it goes without saying. None if no entry is it or begins with it."""
    term = stem(word) if word.isascii() else word
    value = (
        _WORDS.get(word)
        or (word not in _STOP_WORDS and _STEMS.get(term))
        or (0 if word.isalpha() else _FACES.get(word, 0))
    )
    is_expected = not _EXPECTED.isdisjoint((word, term))
    return (value, is_expected) if value or is_expected or word in _BEGINNINGS else None

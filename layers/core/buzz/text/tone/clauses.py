"""What a clause does to the words in it: a negation reaches to its end, and a fault that it mends is praise."""

from collections.abc import Iterator, Sequence

from buzz.text import bundled

NEGATIONS = bundled.words("tone", "negations")
_ENDS = frozenset(",.。!?;:\n") | bundled.words("tone", "ends a clause")
_NOT_NEGATED = bundled.words("tone", "only looks negated")
MENDED, _UNMENDED = bundled.words("tone", "mended"), bundled.words("tone", "still to mend") | NEGATIONS
_EMPTY = bundled.words("tone", "carries no meaning")
# Many a post has no punctuation, so a clause also ends after so many words with a meaning, or of any kind.
_REACH, _LONGEST_CLAUSE = 3, 12


def clauses(words: Sequence[str]) -> Iterator[range]:
    """Each with the word or mark that ends it."""
    start = 0
    for end in [*(at + 1 for at, word in enumerate(words) if word in _ENDS), len(words)]:
        if start < end:
            yield range(start, end)
        start = end


def negation_before(words: Sequence[str], at: int) -> int | None:
    """The place of the negation that reaches this word."""
    reach = _REACH
    for place in range(at - 1, max(at - _LONGEST_CLAUSE, -1), -1):
        if words[place] in NEGATIONS:
            return place
        reach -= words[place] not in _EMPTY
        if not reach or words[place] in _ENDS or words[place] in _NOT_NEGATED:
            break
    return None


def mending(words: Sequence[str]) -> list[range]:
    """The clauses which say that something has been put right."""
    if MENDED.isdisjoint(words):
        return []
    held = ((clause, words[clause.start : clause.stop]) for clause in clauses(words))
    return [clause for clause, own in held if not MENDED.isdisjoint(own) and _UNMENDED.isdisjoint(own)]

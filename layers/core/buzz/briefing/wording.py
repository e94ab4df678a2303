"""Which of an item's words say what it is about, and how a word is shown."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

from buzz.models.entry import IN_TITLE, Entry

MAX_CORE_TERMS = 16
_KEYWORDS = 8
_SPELLING_VOTES = 30


def core_terms(entry: Entry, title_only: bool = False) -> Sequence[str]:
    """The title's terms and the best keywords. A long body's other words would link everything to everything."""
    # The title's terms come first, so the two ends tell whether the item is only a title, or has none.
    all_alike = not entry.places or entry.places[0] & IN_TITLE == entry.places[-1] & IN_TITLE
    if all_alike and len(entry.terms) <= MAX_CORE_TERMS:
        return entry.terms
    titled = [term for term, place in zip(entry.terms, entry.places, strict=False) if place & IN_TITLE]
    if title_only and titled:
        return titled
    return list(dict.fromkeys((*entry.keywords[:_KEYWORDS], *titled)))[:MAX_CORE_TERMS]


def spelling(term: str, entries: Iterable[Entry]) -> str:
    """The way that most of the entries write the term."""
    votes = Counter(islice((entry.show(term) for entry in entries if term in entry.terms), _SPELLING_VOTES))
    return min(votes, key=lambda word: (-votes[word], word), default=term)

"""Words that buzz learned from its own stream."""

from msgspec import Struct

from buzz.models.times import HOUR

# A word is saved at least this long before it starts, so that every worker has read it by then.
WORDS_NOTICE = HOUR


class LearnedWord(Struct, frozen=True):
    """The dictionary's version for an item is the set of words with `starts` at or before its time."""

    word: str
    starts: int  # a local midnight
    per_hour: float  # items an hour that held it before then, so that its first day is no burst

"""The words of a text that are good or bad, as news or as feelings."""

from collections.abc import Sequence
from typing import NamedTuple

from buzz.text.tone.clauses import MENDED, mending
from buzz.text.tone.feelings import feelings_in
from buzz.text.tone.news import news_in

PRAISE = 2.0  # for a mended fault


class Charges(NamedTuple):
    """Worths by the word's place, below zero for the bad."""

    news: dict[int, float]
    feelings: dict[int, float]


def charges_in(words: Sequence[str]) -> Charges:
    charges = Charges({}, dict(feelings_in(words)))
    for cue, value in news_in(words):
        charges.news[cue.start] = charges.news.get(cue.start, 0) + value
    for clause in mending(words):
        faults = [(kind, at) for kind in charges for at in clause if kind.get(at, 0) < 0]
        for kind, at in faults:
            del kind[at]
        if any(words[at] not in MENDED for _, at in faults):
            charges.feelings[faults[0][1]] = PRAISE
    return charges

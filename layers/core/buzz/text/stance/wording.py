"""What a text's words say about a name in it: who acts against whom, who wins, and how near the bad news stands."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from buzz.text import bundled
from buzz.text.stance.reading import NAME
from buzz.text.tone.charges import charges_in
from buzz.text.tone.clauses import negation_before
from buzz.text.tone.cues import Cue, CueFinder

NEAR = 8  # words, over which news loses most of its bearing on a name
ACROSS_CLAUSES = 0.5
_REACH = 4  # words between a verb and its subject or object
_BREAKS = frozenset(",.。!?;:|–—")
_FINDERS = {kind: CueFinder({kind: entries}) for kind, entries in bundled.sections("stance").items()}


class Wording(NamedTuple):
    """Each is from 0 to 1. `data/stance.txt` has the words behind most."""

    bad_near: float = 0
    bad_anywhere: float = 0
    bad_for_subject: float = 0  # the name opens the sentence
    good_near: float = 0
    upset: float = 0
    glad: float = 0
    acted_against: float = 0
    trouble: float = 0
    a_stir: float = 0
    panned: float = 0
    anothers_trouble: float = 0
    prevails: float = 0
    mends: float = 0
    offers: float = 0
    in_passing: float = 0


class Sentence:
    """`words` have the name at least once."""

    def __init__(self, words: Sequence[str]) -> None:
        self._words = words
        self._names = [at for at, word in enumerate(words) if word == NAME]
        self._cues = {kind: finder.find(words) for kind, finder in _FINDERS.items()}  # a word may be of several kinds
        self._charges = charges_in(words)

    def wording(self) -> Wording:
        names, cues, (news, feelings) = self._names, self._cues, self._charges
        verbs = [(verb, name) for name in names for verb in self._after("acts against", name, _REACH)]
        suffered = {verb.start for verb, name in verbs if self._is_passive(verb, name)}
        own_acts = {verb.start for verb, _ in verbs} - suffered
        for name in (name for name in names if self._words[name - 1 : name] == ["by"]):  # as in "sued by Acme"
            own_acts.update(verb.start for verb in self._before("acts against", name, 1))
        wins = [cue for name in names for cue in self._after("prevails", name, 2)]
        wins = [*wins, *(cue for name in names for cue in self._before("cleared", name, 1))]
        prevails = any(negation_before(self._words, cue.start) is None for cue in wins)
        # What it does to another is no harm to it, and what it has prevailed over no longer is.
        harmless = range(min(own_acts, default=len(self._words)) * (not prevails), len(self._words))
        news = {at: value for at, value in news.items() if value > 0 or at not in harmless}
        bad, in_passing = self._near(news, -1), all(map(self._is_in_passing, names))
        anywhere = _saturated(-value / 2 for value in news.values() if value < 0)
        first_individual = min((cue.start for cue in cues["an individual"]), default=math.inf)
        is_sentenced = any(self._after("sentenced", name, 1) for name in names if name < first_individual)
        is_anothers = bool(cues["an individual"] or cues["sentenced"]) and not is_sentenced
        return Wording(
            bad_near=bad,
            bad_anywhere=anywhere,
            bad_for_subject=bad * (names[0] <= 1 and not in_passing),
            good_near=self._near(news, 1),
            upset=self._near(feelings, -1),
            glad=self._near(feelings, 1),
            acted_against=bool(suffered) or any(map(self._is_object, names)),
            trouble=_saturated(0.7 for cue in cues["trouble"] if cue.start not in harmless),
            a_stir=_saturated(0.5 for _ in cues["a stir"]),
            panned=_saturated(0.7 for cue in cues["panned"] if negation_before(self._words, cue.start) is None),
            anothers_trouble=is_anothers * anywhere,
            prevails=prevails,
            mends=any(self._after("mends", name, _REACH + 2) for name in names),
            offers=_saturated(0.7 for _ in cues["offers"]) * (1 - bad),
            in_passing=in_passing,
        )

    def is_preferred(self) -> bool:
        """As in "Zoom is better" or 还不如钉钉."""
        return any(
            self._before("preferred", name, 1) or self._after("preferred after", name, 3) for name in self._names
        )

    def opinion(self) -> float:
        """The sum of what is good and bad in the clauses that have the name."""
        charged = (pair for kind in self._charges for pair in kind.items())
        return sum(value for at, value in charged if any(self._in_one_clause(at, name) for name in self._names))

    def _near(self, values: Mapping[int, float], sign: int) -> float:
        def nearness(at: int, name: int) -> float:
            return math.exp(-abs(at - name) / NEAR) * (1 if self._in_one_clause(at, name) else ACROSS_CLAUSES)

        signed = ((at, sign * value / 2) for at, value in values.items() if sign * value > 0)
        return _saturated(value * max(nearness(at, name) for name in self._names) for at, value in signed)

    def _is_object(self, name: int) -> bool:
        verbs = self._before("acts against", name, _REACH)
        return bool(self._before("against", name)) or not all(map(self._is_passive, verbs))

    def _is_passive(self, verb: Cue, subject: int = -1) -> bool:
        """In 遭青柚起诉 the mark of the passive stands before the one who acts, so it must follow the `subject`."""
        words = self._words
        is_left_open = words[verb.end : verb.end + 1] in ([], ["$"]) or self._after("done by", verb.end - 1)
        return bool(
            (words[verb.end - 1].endswith("ed") and is_left_open)
            or any(one.start > subject for one in self._before("done to", verb.start, 2))
        )

    def _is_in_passing(self, name: int) -> bool:
        return bool(self._before("a place", name) or self._after("its people", name))

    def _before(self, kind: str, at: int, reach: int = 0) -> list[Cue]:
        return [cue for cue in self._cues[kind] if 0 <= at - cue.end <= reach and self._in_one_clause(cue.start, at)]

    def _after(self, kind: str, at: int, reach: int = 0) -> list[Cue]:
        near = (cue for cue in self._cues[kind] if 0 < cue.start - at <= reach + 1)
        return [cue for cue in near if self._in_one_clause(cue.start, at)]

    def _in_one_clause(self, one: int, other: int) -> bool:
        return _BREAKS.isdisjoint(self._words[min(one, other) : max(one, other)])


def _saturated(values: Iterable[float]) -> float:
    """A second cue adds less than the first."""
    return math.tanh(sum(values))

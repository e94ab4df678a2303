"""Whether what happened is good or bad: events, and things that go up or down."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from buzz.text import bundled
from buzz.text.tone.clauses import negation_before
from buzz.text.tone.cues import Cue, CueFinder

BAD, GOOD = -2.0, 1.5  # where a headline has one of each, a reader wants to hear of the bad

_SECTIONS = bundled.sections("good_and_bad_news")
_EVENTS = {"bad": BAD, "bad, unless it falls": BAD, "slightly bad": BAD / 4, "good": GOOD}
_SUBJECTS = {"more is better": 1, "less is better": -1, "neither is better": 0, "bad, unless it falls": -1}
_DIRECTIONS = {"up": 1, "down": -1, "up, of itself": 1, "down, of itself": -1}
_TELLING = frozenset(_EVENTS | _DIRECTIONS)  # the other kinds only change what these say
_NEGATION, _UNDOING, _PAUSE = "negation", "ends the bad", "pause"
_ASIDES = {"in spite of": 0.0, "because of": 0.5}
_SUBJECT_REACH, _UNDOING_REACH, _NEGATION_REACH, _FIGURE_REACH = 7, 3, 2, 3  # in words

_NEGATIONS = bundled.sections("tone")["negations"] + _SECTIONS[_NEGATION]
_CUES = CueFinder({_PAUSE: tuple(",。!?;:|\n"), _NEGATION: (), **_SECTIONS} | {_NEGATION: _NEGATIONS})


def news_in(words: Sequence[str]) -> Iterator[tuple[Cue, float]]:
    """Each piece of good or bad news, with its worth."""
    cues = _CUES.find(words)
    kinds = {cue.kind for cue in cues}
    if kinds.isdisjoint(_TELLING):
        return
    if "a bargain" in kinds:
        cues = [cue for cue in cues if cue.kind not in _DIRECTIONS and words[cue.end - 1] != "low"]
    for is_pause, clause in groupby(cues, lambda cue: cue.kind == _PAUSE):
        if not is_pause:
            yield from _clause_news(list(clause), words)


def _clause_news(cues: list[Cue], words: Sequence[str]) -> Iterator[tuple[Cue, float]]:
    values = {cue: _EVENTS[cue.kind] for cue in cues if cue.kind in _EVENTS}
    for cue in cues:
        if direction := _DIRECTIONS.get(cue.kind):
            subject = _subject_of(cue, cues)
            if subject:
                values.pop(subject, None)  # a loss that narrows is no longer a loss
                direction *= _SUBJECTS[subject.kind]
            elif not (cue.kind.endswith("of itself") or _has_figure(words[cue.end : cue.end + _FIGURE_REACH])):
                direction = 0
            values[cue] = GOOD if direction > 0 else BAD if direction < 0 else 0
    score, weight = 0.0, 1.0
    for cue in cues:
        if cue.kind in _ASIDES and (score or cue.kind == "in spite of"):
            weight = _ASIDES[cue.kind]
        elif value := values.get(cue):
            score += (worth := weight * _after_negation(cue, value, cues, words))
            yield cue, worth


def _subject_of(direction: Cue, cues: list[Cue]) -> Cue | None:
    """What follows at once, as in `cuts costs`; else the nearest before it; else one a little further on."""
    before = [cue for cue in cues if cue.kind in _SUBJECTS and 0 <= direction.start - cue.start <= _SUBJECT_REACH]
    before = [cue for cue in before if cue.kind not in _EVENTS or direction.start - cue.end < _UNDOING_REACH]
    following = next((cue for cue in cues if cue.start >= direction.end and cue.kind in (*_SUBJECTS, *_ASIDES)), None)
    if following and following.kind in _SUBJECTS:
        reach = 0 if before or direction.kind.endswith("of itself") else _UNDOING_REACH
        if following.start - direction.end <= reach:
            return following
    # In `share price falls` it is the share that counts.
    return next((cue for cue in before[:-3:-1] if _SUBJECTS[cue.kind]), before[-1] if before else None)


def _has_figure(words: Sequence[str]) -> bool:
    is_share = any(word.endswith("%") or word in ("percent", "per", "pc", "pct") for word in words)
    return is_share and any(word[0].isdigit() for word in words)


def _after_negation(cue: Cue, value: float, cues: list[Cue], words: Sequence[str]) -> float:
    """Good news that does not come is bad, but bad news that does not come is hardly good."""
    if value < 0 and negation_before(words, cue.start) is not None:
        return 0
    for other in cues:
        gap = cue.start - other.end
        if other.kind == _NEGATION and 0 <= gap < _NEGATION_REACH:
            return BAD if value > 0 else 0
        if other.kind == _UNDOING and value < 0 and (0 <= gap <= _UNDOING_REACH or 0 <= other.start - cue.end <= 1):
            return 0
    return value

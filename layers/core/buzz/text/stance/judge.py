"""An item's stance towards a watch group, from its own words and from what was lately said of the group."""

import json
import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from importlib.resources import files

from buzz.config.config import Config
from buzz.models.entry import Entry, Tone
from buzz.models.feedback import Feedback
from buzz.models.times import HOUR
from buzz.text.stance.reading import content_words, words_naming
from buzz.text.stance.wording import Sentence, Wording
from buzz.text.watch.watch_list import WatchList

# Logistic models of "neg" and of "pos", which `make fit` writes.
WEIGHTS: dict[str, dict[str, float]] = json.loads(files("buzz.text.stance").joinpath("weights.json").read_bytes())
MEASURES = "1", *Wording._fields, "bad lately", "bad in its story", "crisis"
LEAST_CHANCE = 0.44  # under a half, since bad news that is missed costs more than a false alarm

LATELY, MAX_EARLIER = 48 * HOUR, 50
_BY_STARS: dict[int | None, Tone] = {1: "neg", 2: "neg", 3: "neu", 4: "pos", 5: "pos"}
_DOUBT = 2  # earlier items' worth of evidence that says neither


class Named:
    """An entry, as it bears on one group. It is read only when it is needed."""

    def __init__(self, entry: Entry, label: str, watch_list: WatchList) -> None:
        self.entry, self.label, self._watch_list = entry, label, watch_list

    @cached_property
    def sentence(self) -> Sentence | None:
        """None if a pattern has matched, or a word too far into the text."""
        return Sentence(self._words) if self._words else None

    @cached_property
    def _words(self) -> list[str]:
        return words_naming(self.entry, partial(self._watch_list.spans, self.label))

    @cached_property
    def wording(self) -> Wording:
        return self.sentence.wording() if self.sentence else Wording()

    @cached_property
    def evidence(self) -> tuple[float, float]:
        """How plainly its words are bad, and how plainly good or harmless. Many a crisis's headlines are neither."""
        said = self.wording
        bad = max(
            said.bad_near,
            said.upset,
            said.acted_against,
            said.trouble,
            said.panned,
            0.6 * max(said.a_stir, said.bad_anywhere),
        )
        return bad * (1 - said.in_passing / 2) * (1 - said.anothers_trouble), max(
            said.good_near, said.glad, said.offers, said.prevails
        )

    @cached_property
    def subject(self) -> frozenset[str]:
        return content_words(self._words)


class Judge:
    def __init__(self, config: Config, feedback: Feedback | None = None) -> None:
        self._watch_list, self._ours = WatchList(config), config.settings.brands.ours
        marks = feedback.of("stance") if feedback else ()
        self._corrected = {(mark.message_id, mark.group): mark.stance for mark in marks}

    def named(self, entry: Entry, label: str) -> Named:
        return Named(entry, label, self._watch_list)

    def is_corrected(self, item: Named) -> bool:
        return (item.entry.id, item.label) in self._corrected

    def stance(self, item: Named, earlier: Sequence[Named]) -> Tone:
        """`earlier` are the group's public items, oldest first. Only those before it count, so it never changes."""
        entry, sentence = item.entry, item.sentence
        if corrected := self._corrected.get((entry.id, item.label)):
            return corrected
        if entry.channel == "own":
            return self._in_own_data(item)
        if not sentence:  # a group of patterns has only the item's tone to go by
            return "neu" if self._watch_list.has_words(item.label) else entry.tone
        if entry.channel == "community" and not entry.rank and sentence.opinion() <= -2 and item.wording.upset:
            return "neg"  # the models know headlines, which seldom curse
        values = measures(item, earlier)
        bad, good = (_chance(WEIGHTS[side], values) for side in ("neg", "pos"))
        return "neu" if max(bad, good) < LEAST_CHANCE else "neg" if bad > good else "pos"

    def _in_own_data(self, item: Named) -> Tone:
        """A review's stars are for the user's own product and its features. Another firm is judged by its clause."""
        entry, sentence, label = item.entry, item.sentence, item.label
        whole = _BY_STARS.get(entry.rating, entry.tone)
        if label in self._ours:
            return whole
        if sentence and sentence.is_preferred() and whole == "neg":
            return "pos"
        if not self._watch_list.is_name(label):
            return whole
        opinion = sentence.opinion() if sentence else 0
        return "neg" if opinion < 0 else "pos" if opinion >= 1 else "neu"


class Stances:
    """Of entries that are at hand together. `known` are gone through only once a stance is asked for."""

    def __init__(self, known: Iterable[Entry], config: Config, feedback: Feedback | None = None) -> None:
        self._known, self._config, self._feedback = known, config, feedback
        self._judged: dict[tuple[str, str], Tone] = {}

    def of(self, entry: Entry, label: str) -> Tone:
        if (entry.id, label) not in self._judged:
            item = self._judge.named(entry, label)
            self._judged[entry.id, label] = self._judge.stance(item, self._by_group.get(label, ()))
        return self._judged[entry.id, label]

    @cached_property
    def _judge(self) -> Judge:
        return Judge(self._config, self._feedback)

    @cached_property
    def _by_group(self) -> dict[str, list[Named]]:
        found: dict[str, list[Named]] = {}
        public = (entry for entry in self._known if entry.watch and not entry.own_source)
        for entry in sorted(public, key=lambda entry: entry.order):
            for label in entry.watch:
                found.setdefault(label, []).append(self._judge.named(entry, label))
        return found


def measures(item: Named, earlier: Sequence[Named]) -> tuple[float, ...]:
    """In the order of `MEASURES`."""
    entry = item.entry
    end = bisect_left(earlier, entry.order, key=lambda one: one.entry.order)
    lately = [earlier[at] for at in range(max(end - MAX_EARLIER, 0), end) if earlier[at].entry.at > entry.at - LATELY]
    close = [(_closeness(item, one), one) for one in lately]
    # A harmless headline that shares no word with a crisis is no part of it.
    is_linked = item.evidence[0] or any(closeness for closeness, _ in close)
    bad = _balance([(1, one) for one in lately], _DOUBT) if is_linked else 0
    in_story = _balance(close, _DOUBT / 2)
    return 1, *item.wording, bad, in_story, bad * math.log1p(len(lately)) / 3


def _closeness(one: Named, other: Named) -> float:
    """Headlines that share a third of their words are on one story."""
    shared = len(one.subject & other.subject)
    return min(3 * shared / math.sqrt(len(one.subject) * len(other.subject)), 1) ** 2 if shared else 0


def _balance(weighted: Sequence[tuple[float, Named]], doubt: float) -> float:
    """From 0, where the good outweighs the bad, to 1. A calm past does not soften bad news."""
    bad, good = (sum(weight * one.evidence[side] for weight, one in weighted) for side in (0, 1))
    return max(bad - good, 0) / (bad + good + doubt)


def _chance(weights: dict[str, float], values: Sequence[float]) -> float:
    return 1 / (1 + math.exp(-sum(weights[name] * value for name, value in zip(MEASURES, values, strict=True))))

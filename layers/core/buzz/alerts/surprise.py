"""How unexpected a story's words and word pairs are in a span of time."""

import copy
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations

from msgspec import Struct

from buzz.alerts.rhythms import Rhythms
from buzz.config.config import Config
from buzz.ledger.bursts import UNSEEN_WORD, surprise
from buzz.ledger.history import History
from buzz.models.entry import mean_weight
from buzz.models.times import HOUR
from buzz.stories.features import BODY, TITLE, Doc
from buzz.stories.window import Window

SHORT, LONG = 90 * 60, 24 * HOUR  # a busy stream's window is shorter, and so are these
MAX_WORDS, MAX_PAIRED = 8, 4
MAX_LEADING = 20
MIN_ITEMS = 3
MIN_SURPRISE = 1.0
UNSEEN_PAIR = 1 / 5000  # there are many more pairs than words, so an unseen pair says less
UNSEEN_USES = 0.5  # in the whole baseline: a short history proves little about a word that it lacks
FURTHER_ITEM = 0.5
# The hours before a span tell what is usual now only if they are this many.
MIN_EARLIER = 6 * HOUR
# A source with this many times its usual items may be new, or back from an outage, and this share of what it
# brings may hold any one word.
SURGE, SURGE_SHARE = 3, 0.15
SOURCE_PRIOR = 5


class Key(Struct, frozen=True):
    """A word or pair, and the story's items in the span that hold it."""

    terms: tuple[str, ...]
    docs: list[Doc]
    count: float
    expected: float
    minutes: int  # of the span
    weight: float = 1  # in a sample, the items that each of these stands for. The two figures above are the sample's

    @property
    def surprise(self) -> float:
        return surprise(self.count, self.expected)


def leading_terms(doc: Doc) -> Sequence[str]:
    return (doc.titled or doc.entry.keywords or doc.entry.terms)[:MAX_LEADING]


def has_voices(docs: Iterable[Doc], least: int) -> bool:
    voices = set()
    for doc in docs:
        voices.add(doc.entry.voice)
        if len(voices) >= least:
            return True
    return False


class Spans:
    """One tick's view of a short span, which sees a story break, and a long one, which sees it build."""

    def __init__(self, window: Window, history: History, now: int, config: Config) -> None:
        self.window, self.now = window, now
        self._config, self._baseline = config, history.baseline()
        longest = max((now - window.start) // 600 * 300, 600)
        long = min(LONG, longest - longest % HOUR or longest)
        self.starts = now - min(SHORT, max(long // 1200 * 300, 600)), now - long
        self._count_items(self.starts)
        self._earlier = max(window.index.size - self._held[1], 1)
        self._usual_items = max(self._baseline.items, 1e-9)
        self._unseen = max(UNSEEN_WORD, UNSEEN_USES / max(self._baseline.items * self._baseline.hours, 1))
        self._is_earlier = (window.index.times > 0) & (window.index.times <= self.starts[1])
        self._earlier_holders: dict[str, set[int]] = {}
        self.rhythms = Rhythms(history, self.starts[0], now)

    def since(self, at: int) -> "Spans":
        """For a story so large that only its items from that time on are read: they meet as much of the stream."""
        part = copy.copy(self)
        part._count_items([max(start, at - 1) for start in self.starts])
        return part

    def best_key(self, docs: Sequence[Doc]) -> Key | None:
        """The most surprising word or pair of some items, given oldest first. The short span is preferred."""
        short, long = (
            self._best_in([doc for doc in docs if doc.entry.at > start], span) for span, start in enumerate(self.starts)
        )
        return long if long and long.surprise > 1.5 * (short.surprise if short else 0) else short

    def _best_in(self, docs: Sequence[Doc], span: int) -> Key | None:
        if len(docs) < MIN_ITEMS:
            return None
        uses = Counter([term for doc in docs for term in leading_terms(doc)])
        terms = [term for term, count in uses.most_common(MAX_WORDS) if count >= MIN_ITEMS]
        shares = {term: self._share(term, len(self._held_earlier(term))) for term in terms}
        choices: list[tuple[tuple[str, ...], float, float]] = [((term,), shares[term], self._unseen) for term in terms]
        # Earlier items hold a lately learned word only in pieces, so nothing says how usual a pair with it is.
        settled = [term for term in terms if self._baseline.learned.get(term, 0) <= self.window.start]
        for one, other in combinations(settled[:MAX_PAIRED], 2):
            together = len(self._held_earlier(one) & self._held_earlier(other)) / self._earlier
            choices.append(((one, other), max(together, shares[one] * shares[other]), max(self._unseen, UNSEEN_PAIR)))
        best, to_beat = None, MIN_SURPRISE
        holding = {term: [doc for doc in docs if term in doc.features] for term in terms}
        for words, share, unseen in choices:
            holders = holding[words[0]]
            if len(words) > 1:
                holders = [doc for doc in holders if words[1] in doc.features]
            # Weighing only lowers a surprise, so most choices need no closer look.
            weight = mean_weight([doc.entry for doc in holders]) if self.volumes != self._held else 1
            if surprise(len(holders), (share + unseen) * self.volumes[span] / weight) > to_beat:
                key = self._key(words, holders, share, unseen, span, weight)
                if key and key.surprise > to_beat:
                    best, to_beat = key, key.surprise
        return best

    def _key(
        self, terms: tuple[str, ...], docs: list[Doc], share: float, unseen: float, span: int, weight: float
    ) -> Key | None:
        if not has_voices(docs, self._config.settings.bursts.min_voices):
            return None
        expected = self._in_one_source(docs, share * self.volumes[span], span) + unseen * self.volumes[span]
        expected = max(expected, *map(self.rhythms.count, terms)) / weight
        return Key(terms, docs, _weighed(terms, docs), expected, (self.now - self.starts[span]) // 60, weight)

    def _held_earlier(self, term: str) -> set[int]:
        """The numbers of the items before the long span that hold a term."""
        if term not in self._earlier_holders:
            numbers = self.window.index.holders(term)
            self._earlier_holders[term] = set(numbers[self._is_earlier[numbers]].tolist())
        return self._earlier_holders[term]

    def _share(self, term: str, earlier: int) -> float:
        usual = self._baseline.per_hour(term) / self._usual_items
        return max(usual, earlier / self._earlier) if self.starts[1] - self.window.start >= MIN_EARLIER else usual

    def _in_one_source(self, docs: Sequence[Doc], expected: float, span: int) -> float:
        """Where one source holds most of the items, its own rise in volume explains part of them."""
        sources = sorted(doc.entry.source for doc in docs)
        source = sources[len(sources) // 2]  # a majority covers the middle
        if 2 * (held := sources.count(source)) <= len(docs):
            return expected
        hours = self._baseline.weighted_hours(self.starts[span], self.now, self._config.zone)
        items, usual = self._sources(span)[source], self._baseline.sources.get(source, 0) * hours
        if usual:
            rise = (items + SOURCE_PRIOR) / (usual + SOURCE_PRIOR) * self._usual_items * hours / self.volumes[span]
            expected *= max(rise, 1)
        return max(expected, SURGE_SHARE * (items - usual - held)) if items > SURGE * usual else expected

    def _count_items(self, starts: Sequence[int]) -> None:
        window = self.window
        self._held = [max(window.count_after(start), 1) for start in starts]
        self.volumes = [max(window.items_after(start), 1) for start in starts] if window.is_sample else self._held
        self._sources = cache(lambda span: window.sources_after(starts[span]))


def _weighed(terms: Sequence[str], docs: Iterable[Doc]) -> float:
    """An outlet's first item counts in full and its others half. An author's repeats and an outlet's copies do not."""
    best: dict[str, float] = {}
    authors: set[str] = set()
    total = 0.0
    for doc in docs:
        entry = doc.entry
        if entry.outlet in best and (entry.repost_of or (entry.author and entry.voice in authors)):
            continue
        if entry.author:
            authors.add(entry.voice)
        weak = entry.snippet and any(doc.features[term] < TITLE for term in terms)
        weight = BODY / TITLE if weak else 1.0
        best[entry.outlet] = max(weight, best.get(entry.outlet, 0))
        total += weight
    return FURTHER_ITEM * total + (1 - FURTHER_ITEM) * sum(best.values())

"""How unexpected an item's words and word pairs are in a span of time."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import combinations
from statistics import median_low

from msgspec import Struct

from buzz.config.config import Config
from buzz.models.entry import IN_TITLE, Entry
from buzz.models.times import DAY, HOUR, hours_between
from buzz.trends.history import History
from buzz.trends.index import BODY, TITLE, Doc
from buzz.trends.window import Window

MAX_WORDS = 10
MIN_ITEMS = 3
# Any word is expected in this share of items, so a busy stream needs more of a new word than a quiet one.
UNSEEN_SHARE = 1 / 5000
FURTHER_ITEM = 0.5
# The hours before a span tell what is usual now only if they are this many.
MIN_EARLIER = 6 * HOUR
# A source with this many times its usual items may be new, or back from an outage, and this share of what it
# brings may hold any one word.
SURGE, SURGE_SHARE = 3, 0.15
SOURCE_PRIOR = 5
RITUAL = 3
RITUAL_DAYS = 7


class Key(Struct, frozen=True):
    """A word or pair, and the items of the span that hold it."""

    terms: tuple[str, ...]
    docs: list[Doc]
    count: float
    expected: float
    ritual: bool = False  # as usual at this time of the day or week

    @property
    def surprise(self) -> float:
        return surprise(self.count, self.expected)


def surprise(count: float, expected: float) -> float:
    """Poisson surprise: about -ln of the chance of so high a count.

    >>> round(surprise(5, 0.1), 1), surprise(5, 6)
    (14.7, 0.0)
    """
    return count * math.log(count / expected) - count + expected if count > expected else 0.0


def leading_terms(entry: Entry) -> Sequence[str]:
    title = [term for term, bits in zip(entry.terms, entry.places, strict=True) if bits & IN_TITLE]
    return (title or entry.keywords or entry.terms)[: 2 * MAX_WORDS]


class Spans:
    """One tick's view of a short span, which sees a story break, and a long one, which sees it build."""

    def __init__(self, window: Window, history: History, now: int, config: Config) -> None:
        self.window, self.now = window, now
        self._history, self._config, self._baseline = history, config, history.baseline()
        settings = config.settings.alerts
        longest = max((now - window.start) // 600 * 300, 600)
        long = min(settings.long_window_minutes * 60, longest)
        self.starts = now - min(settings.short_window_minutes * 60, max(long // 1200 * 300, 600)), now - long
        self.volumes = [max(window.count_after(start), 1) for start in self.starts]
        self._earlier = max(window.index.size - self.volumes[1], 1)
        self._usual_items = max(self._baseline.items, 1e-9)
        self._holders: dict[str, tuple[set[int], set[int]]] = {}
        self._rituals: dict[str, float] = {}

    def keys(self, doc: Doc, skip: frozenset[str]) -> list[Key | None]:
        """The item's most surprising word or pair in each span. Items in `skip` are not counted."""
        best: list[Key | None] = [None, None]
        for terms, numbers, share in sorted(self._choices(doc), key=lambda choice: (choice[2], choice[0])):
            if not any(
                self._could_beat(len(numbers), share * n, key) for n, key in zip(self.volumes, best, strict=True)
            ):
                continue
            docs = [self.window.index.docs[number] for number in numbers]
            docs = sorted((doc for doc in docs if not doc.muted and doc.entry.id not in skip), key=_order)
            for span, start in enumerate(self.starts):
                within = [doc for doc in docs if doc.entry.at > start]
                if self._could_beat(len(within), share * self.volumes[span], best[span]):
                    best[span] = self._better(best[span], terms, within, share, span)
        return best

    def word_surprise(self, term: str) -> float:
        """A quick estimate, for choosing which items to look at."""
        recent, earlier = self._holding(term)
        return surprise(FURTHER_ITEM * len(recent), (self._share(term, len(earlier)) + UNSEEN_SHARE) * self.volumes[1])

    def first_use(self, key: Key) -> int:
        """When the key was first used in the long span."""
        numbers = set.intersection(*(self._holding(term)[0] for term in key.terms))
        return min(self.window.index.docs[number].entry.at for number in numbers)

    def _better(self, best: Key | None, terms: tuple[str, ...], docs: list[Doc], share: float, span: int) -> Key | None:
        if len({doc.entry.voice for doc in docs}) < self._config.settings.bursts.min_voices:
            return best
        count, expected = _weighed(terms, docs), share * self.volumes[span]
        if not self._could_beat(count, expected, best):
            return best
        ritual = max(map(self.ritual, terms))
        key = Key(terms, docs, count, max(self._in_one_source(docs, expected, span), ritual), ritual > expected)
        return key if best is None or key.surprise > best.surprise else best

    @staticmethod
    def _could_beat(count: float, expected: float, best: Key | None) -> bool:
        return surprise(count, expected) > (best.surprise if best else 0)

    def _choices(self, doc: Doc) -> Iterator[tuple[tuple[str, ...], set[int], float]]:
        """Each word and pair with enough items in the long span, and its expected share of items."""
        terms = [term for term in leading_terms(doc.entry) if len(self._holding(term)[0]) >= MIN_ITEMS][:MAX_WORDS]
        shares = {term: self._share(term, len(self._holding(term)[1])) for term in terms}
        for term in terms:
            yield (term,), self._holders[term][0], shares[term] + UNSEEN_SHARE
        for one, other in combinations(terms, 2):
            (recent, earlier), (other_recent, other_earlier) = self._holders[one], self._holders[other]
            if len(both := recent & other_recent) >= MIN_ITEMS:
                share = max(len(earlier & other_earlier) / self._earlier, shares[one] * shares[other])
                yield (one, other), both, share + UNSEEN_SHARE

    def _holding(self, term: str) -> tuple[set[int], set[int]]:
        """The numbers of the items that hold a term in the long span, and before it."""
        if term not in self._holders:
            numbers = self.window.index.holders(term)
            recent = self.window.index.times(numbers) > self.starts[1]
            self._holders[term] = set(numbers[recent].tolist()), set(numbers[~recent].tolist())
        return self._holders[term]

    def _share(self, term: str, earlier: int) -> float:
        usual = self._baseline.per_hour(term) / self._usual_items
        return max(usual, earlier / self._earlier) if self.starts[1] - self.window.start >= MIN_EARLIER else usual

    def _in_one_source(self, docs: Sequence[Doc], expected: float, span: int) -> float:
        """Where one source holds most of the items, its own rise in volume explains part of them."""
        source, held = Counter(doc.entry.source for doc in docs).most_common(1)[0]
        if 2 * held <= len(docs):
            return expected
        hours = self._baseline.weighted_hours(self.starts[span], self.now, self._config.zone)
        items, usual = self._sources[span][source], self._baseline.sources.get(source, 0) * hours
        if usual:
            rise = (items + SOURCE_PRIOR) / (usual + SOURCE_PRIOR) * self._usual_items * hours / self.volumes[span]
            unseen = UNSEEN_SHARE * self.volumes[span]
            expected = (expected - unseen) * max(rise, 1) + unseen
        return max(expected, SURGE_SHARE * (items - usual - held)) if items > SURGE * usual else expected

    @cached_property
    def _sources(self) -> list[Counter[str]]:
        return [self.window.sources_after(start) for start in self.starts]

    def ritual(self, term: str) -> float:
        """The word's count about this time a week ago, or on most days, if that stood far above its mean."""
        if term not in self._rituals:
            days = [sum(terms.get(term, 0) for terms in day) for day in self._same_hours]
            seen = [count for count, day in zip(days, self._same_hours, strict=True) if day]
            count = max(median_low(seen or [0]), days[-1])
            hours = len(hours_between(self.starts[0] - HOUR, self.now + HOUR))
            self._rituals[term] = count if count >= RITUAL * max(self._baseline.per_hour(term) * hours, 1) else 0
        return self._rituals[term]

    @cached_property
    def _same_hours(self) -> list[list[dict[str, int]]]:
        """For each of the last days, the counts of the hours about the short span."""
        hours = hours_between(self.starts[0] - HOUR, self.now + HOUR)
        days = ([self._history.counts(hour - back * DAY) for hour in hours] for back in range(1, RITUAL_DAYS + 1))
        return [[counts.terms for counts in day if counts] for day in days]


def _order(doc: Doc) -> tuple[int, str]:
    return doc.entry.at, doc.entry.id


def _weighed(terms: Sequence[str], docs: Iterable[Doc]) -> float:
    """A source's first item counts in full and its others half. An author's repeats and a source's copies do not."""
    best: dict[str, float] = {}
    authors: set[str] = set()
    total = 0.0
    for doc in docs:
        entry = doc.entry
        if entry.source in best and (entry.repost_of or (entry.author and entry.voice in authors)):
            continue
        if entry.author:
            authors.add(entry.voice)
        weak = entry.snippet and any(doc.features[term] < TITLE for term in terms)
        weight = BODY / TITLE if weak else 1.0
        best[entry.source] = max(weight, best.get(entry.source, 0))
        total += weight
    return FURTHER_ITEM * total + (1 - FURTHER_ITEM) * sum(best.values())

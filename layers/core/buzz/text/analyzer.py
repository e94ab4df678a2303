"""From an item to the entry that is counted."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain, islice
from typing import TypeVar

from msgspec import Struct, structs

from buzz.config.config import Config
from buzz.models.entry import IN_BODY, IN_COMMENT, IN_TITLE, Entity, Entry
from buzz.models.item import Item
from buzz.models.learned import LearnedWord
from buzz.text.categories.classifier import classifier_for
from buzz.text.entities.entity_spans import Span
from buzz.text.entities.finder import find_entities
from buzz.text.labels import short_labels
from buzz.text.markup import strip_html
from buzz.text.normalise import as_written, tidy
from buzz.text.personal_data import mask
from buzz.text.plain import one_line
from buzz.text.publishers import publisher_of
from buzz.text.reposts.signing import MAX_SIGNED_LENGTH, Signer
from buzz.text.tone.overall import tone_of
from buzz.text.words.blacklist import Blacklist
from buzz.text.words.fragments import LearnedWords, fragment_runs
from buzz.text.words.posts import MAX_TAGS, Post, own_words, split_post, without_site_name
from buzz.text.words.products import join_models
from buzz.text.words.senses import settle_senses
from buzz.text.words.term_uses import TermUses, Use, word_strength
from buzz.text.words.terms import Vocabulary
from buzz.text.words.tokens import Text, Tokenizer
from buzz.text.words.userlists import vetoed_words

# An entry is stored for every item, so each of its lists is bounded.
MAX_TERMS = 100
MAX_KEYWORDS = 10
MAX_ENTITIES = 100
MAX_RUNS = 8
HEADLINE_LENGTH = 200
SNIPPET_LENGTH = 200
OWN_MIN_LENGTH = 2  # a search term is short
_ITEMS_AT_ONCE = 100

T = TypeVar("T")


class _Reading(Struct, gc=False):
    """An item on its way through the steps. Parts are by their IN_* place."""

    item: Item
    entry: Entry
    title: str  # without markup
    body: str
    parts: dict[int, str] = {}
    posts: dict[int, Post] = {}
    texts: dict[int, Text] = {}
    spans: dict[int, list[Span]] = {}


class Analyzer:
    """The result depends on the item, the configuration and the learned words alone."""

    def __init__(self, config: Config, learned: Sequence[LearnedWord] = ()) -> None:
        self._config = config
        self._vocabulary = Vocabulary(config)
        self._tokenizer = Tokenizer(self._vocabulary)
        self._strength = lru_cache(50_000)(partial(word_strength, self._tokenizer.cutter.rarity))
        self._signer = Signer(self._tokenizer)
        self._blacklist = Blacklist(config)
        self._classifier = classifier_for(config)
        self.learn(learned)

    def learn(self, learned: Sequence[LearnedWord]) -> None:
        """Replaces the learned words, far faster than a new analyzer would."""
        self._learned = LearnedWords(learned, vetoed_words(self._config), self._tokenizer)

    def analyze(self, item: Item) -> Entry:
        return self.analyze_all([item])[0]

    def analyze_all(self, items: Sequence[Item]) -> list[Entry]:
        """Takes many through each step at once, which is faster: a step's tables stay in the processor's cache."""
        entries: list[Entry] = []
        for start in range(0, len(items), _ITEMS_AT_ONCE):
            readings = [_opened(item) for item in items[start : start + _ITEMS_AT_ONCE]]
            for step in (
                self._split,
                self._cut,
                self._sign,
                self._join,
                _find_entities,
                self._add_terms,
                _add_runs,
                _add_tone,
                self._classify,
            ):
                for reading in readings:
                    step(reading)
            entries += [reading.entry for reading in readings]
        return entries

    def _split(self, reading: _Reading) -> None:
        entry = reading.entry
        parts = reading.parts = self._parts(reading.item, reading.title, reading.body)
        entry.blacklisted = self._blacklist.matches(f"{parts[IN_TITLE]}\n{parts[IN_BODY]}")
        posts = {place: split_post(part) for place, part in parts.items() if part}
        if self._is_too_short(reading.item, posts.values()):
            return
        reading.posts = posts
        entry.topics = _distinct([topic for post in posts.values() for topic in post.topics], MAX_TAGS)
        entry.mentions = _distinct([name for post in posts.values() for name in post.mentions], MAX_TAGS)

    def _cut(self, reading: _Reading) -> None:
        for place, post in reading.posts.items():
            reading.texts[place] = self._tokenizer.read(post.prose)

    def _sign(self, reading: _Reading) -> None:
        if reading.item.channel != "own":
            texts, analysed = reading.texts, reading.parts[IN_BODY]
            whole = _opening(reading.body, MAX_SIGNED_LENGTH) if len(analysed) < len(reading.body) else analysed
            reading.entry.signature = self._signer.sign(
                reading.item.url, texts.get(IN_TITLE), texts.get(IN_BODY), whole
            )

    def _join(self, reading: _Reading) -> None:
        """After signing, so that a learned word changes no signature."""
        for text in reading.texts.values():
            join_models(text)
            self._learned.join(text, reading.item.produced_at)
        settle_senses(reading.texts.values())

    def _classify(self, reading: _Reading) -> None:
        entry, source = reading.entry, self._config.source(reading.item.source)
        entry.publisher = publisher_of(reading.item, source)
        subject = self._classifier.subject(entry, reading.item.tags, source.tags if source else ())
        entry.category, entry.further_categories, entry.routine = (
            subject.category,
            subject.categories[1:],
            subject.routine,
        )

    def _parts(self, item: Item, title: str, body: str) -> dict[int, str]:
        """The title, the body and the comments, as far as they are analysed."""
        limit = self._config.settings.text.max_length
        host = item.url.split("/")[2:3] if item.url else []
        title = without_site_name(_opening(title, limit), " ".join([item.source, *host]))
        comments, room = [], limit
        for comment in item.comments:
            if room <= 0:
                break
            text = _opening(strip_html(comment), room)
            room -= len(text) + 1
            if not self._blacklist.matches(text):  # spam under an article does not silence the article
                comments.append(text)
        return {IN_TITLE: title, IN_BODY: _opening(body, limit - len(title)), IN_COMMENT: "\n".join(comments)}

    def _is_too_short(self, item: Item, posts: Iterable[Post]) -> bool:
        source = self._config.source(item.source)
        least = OWN_MIN_LENGTH if item.channel == "own" else self._config.settings.text.min_length
        least = source.min_length if source and source.min_length else least
        letters = filter(str.isalnum, chain.from_iterable(post.prose for post in posts))
        return len(list(islice(letters, least))) < least

    def _add_terms(self, reading: _Reading) -> None:
        entry, texts, spans = reading.entry, reading.texts, reading.spans
        terms = TermUses(self._strength)
        for place, text in texts.items():
            terms.add(text, place, spans[place])
        ranked, uses = terms.ranked(), terms.uses
        if len(ranked) > MAX_TERMS or not self._vocabulary.dropped.isdisjoint(uses):
            ranked = [term for term in ranked if term not in self._vocabulary.dropped][:MAX_TERMS]
            kept = set(ranked)
            uses = {term: use for term, use in uses.items() if term in kept}
        entry.terms = tuple(uses)
        entry.places = bytes([use.places for use in uses.values()])
        entry.shown = {term: use.shown for term, use in uses.items() if use.shown != term}
        entry.keywords = tuple(ranked[:MAX_KEYWORDS])
        if any(spans.values()):
            entities = [entity for place, text in texts.items() for entity in _entities(text, spans[place], uses)]
            limit = self._config.settings.text.max_length
            written = f"{reading.title[:limit]}\n{reading.body[:limit]}"
            entry.entities = _as_written(_distinct(entities, MAX_ENTITIES), written)


def _opened(item: Item) -> _Reading:
    title, body = strip_html(item.title), strip_html(item.content)
    if item.channel == "own":  # before the text is cut short or into words, which would leave pieces unmasked
        title, body = mask(title), mask(body)
        item = structs.replace(item, comments=tuple(map(mask, item.comments)))
    return _Reading(item, _bare_entry(item, title, body), title, body)


def _find_entities(reading: _Reading) -> None:
    for place, text in reading.texts.items():
        reading.spans[place] = find_entities(text)


def _add_runs(reading: _Reading) -> None:
    reading.entry.runs = _distinct([run for text in reading.texts.values() for run in fragment_runs(text)], MAX_RUNS)


def _add_tone(reading: _Reading) -> None:
    emoticons = [face for post in reading.posts.values() for face in post.emoticons]
    reading.entry.tone = tone_of(reading.texts, emoticons, reading.entry.rating)


def _bare_entry(item: Item, title: str, body: str) -> Entry:
    opening = one_line(body[: 2 * SNIPPET_LENGTH], SNIPPET_LENGTH) if body else ""
    rating = int(item.rating + 0.5) if item.rating else None
    return Entry(
        id=item.message_id,
        source=item.source,
        channel=item.channel,
        at=item.produced_at,
        headline=one_line(title[: 2 * HEADLINE_LENGTH], HEADLINE_LENGTH) or opening or "★" * (rating or 0),
        snippet=opening if title else "",
        url=item.url,
        author=item.author,
        rank=item.rank,
        heat=item.heat,
        backlog=item.backlog,
        rating=rating,
        labels=short_labels(item.labels | item.extra if item.channel == "own" else item.labels),
    )


def _opening(text: str, limit: int) -> str:
    return own_words(tidy(text[:limit])[:limit]) if text else ""


def _entities(text: Text, spans: list[Span], uses: dict[str, Use]) -> Iterator[Entity]:
    """A name of several words counts under its strongest, and a person's under the last."""
    for span in spans:
        tokens = text.tokens[span.first : span.end]
        if terms := [token.term for token in tokens if token.term in uses]:
            term = terms[-1] if span.type == "PER" else max(terms, key=lambda term: uses[term].strength)
            yield Entity(text.written[tokens[0].start : tokens[-1].end], span.type, term)


def _as_written(entities: tuple[Entity, ...], text: str) -> tuple[Entity, ...]:
    tidied = [entity.text for entity in entities]
    if (spellings := as_written(tidied, text)) == tidied:
        return entities
    return tuple([Entity(spelling, old.type, old.term) for spelling, old in zip(spellings, entities, strict=True)])


def _distinct(values: list[T], limit: int) -> tuple[T, ...]:
    return tuple(dict.fromkeys(values))[:limit] if values else ()

"""From an item to the entry that is counted."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from buzz.config.config import Config
from buzz.models.entry import IN_BODY, IN_COMMENT, IN_TITLE, Entity, Entry
from buzz.models.item import Item
from buzz.models.learned import LearnedWord
from buzz.text.blacklist import Blacklist
from buzz.text.entities import find_entities
from buzz.text.keywords import TermUses, Use
from buzz.text.learned import LearnedWords, fragment_runs
from buzz.text.markup import strip_html
from buzz.text.normalise import tidy
from buzz.text.plain import one_line
from buzz.text.posts import MAX_TAGS, Post, own_words, split_post, without_site_name
from buzz.text.products import join_models
from buzz.text.senses import settle_senses
from buzz.text.signing import MAX_SIGNED_LENGTH, Signer
from buzz.text.spans import Span
from buzz.text.terms import Vocabulary
from buzz.text.tokens import Text, Tokenizer
from buzz.text.tone import tone_of
from buzz.text.userlists import vetoed_words

# An entry is stored for every item, so each of its lists is bounded.
MAX_TERMS = 100
MAX_KEYWORDS = 10
MAX_ENTITIES = 100
MAX_RUNS = 8
HEADLINE_LENGTH = 200
SNIPPET_LENGTH = 200
OWN_MIN_LENGTH = 2  # a search term is short

_PLACES = (IN_TITLE, IN_BODY, IN_COMMENT)


class Analyzer:
    """The result depends on the item, the configuration and the learned words alone."""

    def __init__(self, config: Config, learned: Sequence[LearnedWord] = ()) -> None:
        self._config = config
        self._vocabulary = Vocabulary(config)
        self._tokenizer = Tokenizer(self._vocabulary)
        self._signer = Signer(self._tokenizer)
        self._learned = LearnedWords(learned, vetoed_words(config))
        self._blacklist = Blacklist(config)

    def analyze(self, item: Item) -> Entry:
        title, body = strip_html(item.title), strip_html(item.content)
        entry = _bare_entry(item, title, body)
        parts = self._parts(item, title, body)
        entry.blacklisted = self._blacklist.matches(f"{parts[0]}\n{parts[1]}")
        posts = [split_post(part) for part in parts]
        if self._is_too_short(item, posts):
            posts = [split_post("")] * len(posts)
        texts = [self._tokenizer.read(post.prose) for post in posts]
        if item.channel != "own":
            whole = _opening(body, MAX_SIGNED_LENGTH) if len(parts[1]) < len(body) else parts[1]
            entry.signature = self._signer.sign(item.url, texts[0], texts[1], whole)
        texts = [self._refined(text, item.produced_at) for text in texts]
        settle_senses(texts)
        self._add_terms(entry, texts)
        entry.topics = _distinct(chain.from_iterable(post.topics for post in posts), MAX_TAGS)
        entry.mentions = _distinct(chain.from_iterable(post.mentions for post in posts), MAX_TAGS)
        entry.runs = _distinct(chain.from_iterable(map(fragment_runs, texts)), MAX_RUNS)
        entry.tone = tone_of(texts, [face for post in posts for face in post.emoticons])
        return entry

    def _parts(self, item: Item, title: str, body: str) -> tuple[str, str, str]:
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
        return title, _opening(body, limit - len(title)), "\n".join(comments)

    def _is_too_short(self, item: Item, posts: list[Post]) -> bool:
        source = self._config.source(item.source)
        least = OWN_MIN_LENGTH if item.channel == "own" else self._config.settings.text.min_length
        least = source.min_length if source and source.min_length else least
        letters = filter(str.isalnum, chain.from_iterable(post.prose for post in posts))
        return len(list(islice(letters, least))) < least

    def _refined(self, text: Text, at: int) -> Text:
        if text.tokens:
            join_models(text)
            self._learned.join(text, at)
        return text

    def _add_terms(self, entry: Entry, texts: list[Text]) -> None:
        spans = [find_entities(text) if text.tokens else [] for text in texts]
        terms = TermUses(self._tokenizer.cutter.rarity)
        for text, place, found in zip(texts, _PLACES, spans, strict=True):
            terms.add(text, place, found)
        ranked = [term for term in terms.ranked() if term not in self._vocabulary.dropped][:MAX_TERMS]
        kept = set(ranked)
        uses = {term: use for term, use in terms.uses.items() if term in kept}
        entry.terms = tuple(uses)
        entry.places = bytes(use.places for use in uses.values())
        entry.shown = {term: use.shown for term, use in uses.items() if use.shown != term}
        entry.keywords = tuple(ranked[:MAX_KEYWORDS])
        entities = chain.from_iterable(_entities(text, found, uses) for text, found in zip(texts, spans, strict=True))
        entry.entities = tuple(dict.fromkeys(entities))[:MAX_ENTITIES]


def _bare_entry(item: Item, title: str, body: str) -> Entry:
    opening = one_line(body[: 2 * SNIPPET_LENGTH], SNIPPET_LENGTH)
    return Entry(
        id=item.message_id,
        source=item.source,
        channel=item.channel,
        at=item.produced_at,
        headline=one_line(title[: 2 * HEADLINE_LENGTH], HEADLINE_LENGTH) or opening,
        snippet=opening if title else "",
        url=item.url,
        author=item.author,
        rank=item.rank,
        heat=item.heat,
        backlog=item.backlog,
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


def _distinct(values: Iterable[str], limit: int) -> tuple[str, ...]:
    seen: dict[str, None] = {}
    for value in values:
        seen[value] = None
        if len(seen) == limit:
            break
    return tuple(seen)

"""A search as it is asked, through any door."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self, get_args

from buzz.adapters.stores.search_index.segment import Facets
from buzz.config.interests import category_name
from buzz.models.entry import Tone
from buzz.models.errors import WrongCall
from buzz.queries.periods import TimeSpan, read_open_span
from buzz.queries.stored_data import StoredData
from buzz.text.search import SearchQuery

MAX_SOURCES = 100
_TONE_NAMES = {"positive": "pos", "negative": "neg", "neutral": "neu", "正面": "pos", "负面": "neg", "中性": "neu"}


@dataclass(frozen=True)
class SearchRequest:
    query: SearchQuery
    span: TimeSpan
    facets: Facets

    @classmethod
    def read(
        cls,
        data: StoredData,
        query: str,
        since: str | None = None,
        until: str | None = None,
        sources: Sequence[str] = (),
        categories: Sequence[str] = (),
        tones: Sequence[str] = (),
    ) -> Self:
        """A source is a name or a tag. Of each filter, any one value will do."""
        facets = Facets(
            _source_names(data, sources),
            _chosen("category", map(category_name, _each(categories)), data.config.categories),
            _chosen("tone", (_TONE_NAMES.get(tone, tone) for tone in _each(tones)), get_args(Tone)),
        )
        words = SearchQuery(query, data.config)
        if not (words.wanted or any(facets)):
            raise WrongCall("give a word to look for, or a source, category or tone")
        return cls(words, read_open_span(data, since, until), facets)


def _source_names(data: StoredData, given: Sequence[str]) -> frozenset[str]:
    if len(given) > MAX_SOURCES:
        raise WrongCall(f"give at most {MAX_SOURCES} sources")
    wanted = _each(given) | {name.casefold() for name in given if "," in name}
    tagged = (source for source in data.config.sources if not wanted.isdisjoint(map(str.casefold, source.tags)))
    return frozenset(wanted and wanted | {source.name.casefold() for source in tagged})


def _each(given: Sequence[str]) -> set[str]:
    return {part.strip().casefold() for value in given for part in value.split(",")} - {""}


def _chosen(name: str, values: Iterable[str], known: Sequence[str]) -> frozenset[str]:
    chosen = frozenset(values)
    if unknown := sorted(chosen.difference(known)):
        raise WrongCall(f"{unknown[0][:40]!r} is not a {name}; there are {', '.join(known)}")
    return chosen

"""A search as it is asked, through any door."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self, get_args

from buzz.config.interests import category_name
from buzz.models.entry import Tone
from buzz.models.errors import Reason, WrongCall
from buzz.models.item import Channel
from buzz.queries.paging import within
from buzz.queries.periods import ALL_TIME, TimeSpan, read_open_span
from buzz.queries.request import group_labels
from buzz.queries.search.matches import Limits, Matches
from buzz.queries.search.sources import sources_named
from buzz.queries.stored_data import StoredData
from buzz.text.labels import LabelFilter
from buzz.text.search import SearchQuery

MAX_NAMES = 100  # in one filter
QUERY_HELP = 'Words that must all be there, a OR b, "an exact form", and -word to leave out.'
_SECONDS_FOR_A_SOURCE = 5
_OTHER_NAMES = {
    **{"positive": "pos", "negative": "neg", "neutral": "neu", "正面": "pos", "负面": "neg", "中性": "neu"},
    **{"媒体": "media", "社区": "community", "自有": "own"},
}


@dataclass(frozen=True)
class SearchRequest:
    query: SearchQuery
    limits: Limits
    sources: Sequence[str] = ()  # those that the typed names were taken for, where that is not obvious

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
        channels: Sequence[str] = (),
        watch: Sequence[str] = (),
        labels: Sequence[str] = (),
    ) -> Self:
        """Of each filter, any one value will do."""
        words, span = SearchQuery(query, data.config), read_open_span(data, since, until)
        names = _sources(data, sources, span)
        limits = Limits(
            span,
            frozenset(map(str.casefold, names)),
            _chosen("category", map(category_name, _each(categories)), data.config.categories),
            _chosen("tone", _codes(tones), get_args(Tone)),
            _chosen("channel", _codes(channels), get_args(Channel)),
            _groups(data, watch),
            LabelFilter.read(labels),
        )
        if not words.wanted and limits == Limits(span):
            raise WrongCall(Reason("give a word to look for, or a filter"))
        return cls(words, limits, () if limits.sources == set(_each(sources)) else names)


def _sources(data: StoredData, given: Sequence[str], span: TimeSpan) -> list[str]:
    def is_archived(name: str) -> bool:
        """A source that was given up long ago is in no recent report. If the time runs out, it may be there."""
        limits = Limits(ALL_TIME, frozenset({name}))
        walk = Matches(data, SearchQuery("", data.config), limits, in_time=within(_SECONDS_FOR_A_SOURCE))
        return any(walk) or bool(walk.stopped_at or walk.damage)

    whole = [name for name in given if "," in name and (data.config.source(name) or is_archived(name.casefold()))]
    return whole + sources_named(data, _each([name for name in given if name not in whole]), span, is_archived)


def _groups(data: StoredData, given: Sequence[str]) -> frozenset[str]:
    if not _each(given):
        return frozenset()
    whole = set(given).intersection(group_labels(data.config))  # a label may itself hold a comma
    others = _each([name for name in given if name not in whole])
    return frozenset(group_labels(data.config, [*whole, *others]))


def _each(given: Sequence[str]) -> list[str]:
    parts = (part.strip().casefold() for value in given for part in value.replace("，", ",").split(","))
    if len(names := list(dict.fromkeys(filter(None, parts)))) > MAX_NAMES:
        raise WrongCall(Reason("a filter takes {most} names at most", most=MAX_NAMES))
    return names


def _codes(given: Sequence[str]) -> list[str]:
    return [_OTHER_NAMES.get(name, name) for name in _each(given)]


def _chosen(name: str, values: Iterable[str], known: Sequence[str]) -> frozenset[str]:
    chosen = frozenset(values)
    if unknown := sorted(chosen.difference(known)):
        raise WrongCall(
            Reason(
                "{value!r} is not a {name}; there are {known}", value=unknown[0][:40], name=name, known=", ".join(known)
            )
        )
    return chosen

"""What a reader asks of a report: who they are, which time, and which part of the stream. Every door makes one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Self, TypedDict, Unpack

from pydantic import TypeAdapter

from buzz.briefing.scope import Scope
from buzz.config.config import Config
from buzz.config.interests import CategoryNames, Interests
from buzz.models.audience import Audience
from buzz.models.errors import Reason, WrongCall
from buzz.queries.periods import TimeSpan, read_day
from buzz.queries.stored_data import StoredData
from buzz.text.plain import one_line
from buzz.text.watch.folding import folded
from buzz.text.watch.watch_file import WATCH_FILE
from buzz.text.watch.watch_list import WatchList

MAX_NAMES = 100  # in one filter

Typed = Sequence[str] | str | None  # a single text has commas between its names


class Filters(TypedDict, total=False):
    """A scope as it is typed. These are the names of the options and parameters at every door."""

    tag: Typed
    word: Typed
    watch: Typed
    category: Typed
    exclude_category: Typed
    routine: bool


FILTERS = {
    "tag": "Only sources with this tag or name.",
    "word": "Only items with this word.",
    "watch": "Only items of this watch group.",
    "category": "Only stories of this category, such as business or tech.",
    "exclude_category": "No stories of this category.",
    "routine": "Let routine stories, such as deals and puzzles, lead.",
}

_CATEGORY_NAMES = TypeAdapter[tuple[str, ...]](CategoryNames)


@dataclass(frozen=True)
class Request:
    audience: Audience
    when: date | TimeSpan | None = None  # a day, any span, or else the hours of the latest report
    scope: Scope = field(default_factory=Scope)
    language: str = ""  # of the sentences of a report that is ranked anew; by default the configured one
    combined: bool = False  # one report on all that the reader may see, in place of one for each half

    @classmethod
    def read(cls, data: StoredData, day: str | None = None, **filters: Unpack[Filters]) -> Self:
        """Raises `WrongCall` for a day, tag, group or category that there is not."""
        return cls(data.audience, read_day(data, day) if day else None, read_scope(data, **filters))

    @property
    def is_scoped(self) -> bool:
        return self.scope != Scope()


def read_scope(data: StoredData, **filters: Unpack[Filters]) -> Scope:
    config, tags, watch = data.config, _names(filters.get("tag")), _names(filters.get("watch"))
    check_tags(data, tags)
    wanted = _categories(config, filters.get("category"))
    excluded = _categories(config, filters.get("exclude_category"))
    if both := sorted(wanted & excluded):
        raise WrongCall(Reason("{name} is both asked for and excluded", name=both[0]))
    if watch and ",".join(watch) in group_labels(config):  # a label may itself hold a comma
        watch = (",".join(watch),)
    return Scope(
        tags=tags,
        words=_names(filters.get("word")),
        watch=tuple(group_labels(config, [name.strip() for name in watch])) if watch else (),
        interests=Interests(wanted, excluded, filters.get("routine", False)),
    )


def check_tags(data: StoredData, tags: Sequence[str]) -> None:
    if not tags:
        return
    sources = [source for source in data.config.sources if data.audience.sees(source.channel, source.name)]
    known = {source["name"] for source in data.latest.rows("sources")} | {source.name for source in sources}
    for tag in tags:
        if not any(Scope(tags=(tag,)).has_source(name, data.config) for name in known):
            listed = ", ".join(sorted({tag for source in sources for tag in source.tags})) or "–"
            raise WrongCall(
                Reason(
                    "no source has the tag or name {name}; the tags are: {known}", name=one_line(tag, 60), known=listed
                )
            )


def group_labels(config: Config, typed: Sequence[str] = ()) -> list[str]:
    """The labels that were typed, in any case or script, or else all."""
    labels = list(dict.fromkeys(group.label for group in WatchList(config).groups))
    if not labels:
        advice = f"write one for each brand in {WATCH_FILE}, and give --config"
        raise WrongCall(Reason("there are no watch groups", advice=advice))
    known = {folded(label): label for label in labels} | {label: label for label in labels}
    for name in typed:
        if name not in known and folded(name) not in known:
            raise WrongCall(
                Reason(
                    "there is no watch group {name}; they are: {known}",
                    name=one_line(name, 60),
                    known=one_line(", ".join(labels), 500),
                )
            )
    return list(dict.fromkeys(known.get(name) or known[folded(name)] for name in typed)) or labels


def no_category(config: Config, typed: str) -> WrongCall:
    advice = f"the categories are: {', '.join(config.categories)}"
    return WrongCall(Reason("there is no category {name}", name=one_line(typed, 60), advice=advice))


def _names(typed: Typed) -> tuple[str, ...]:
    names = tuple(filter(None, typed.split(",")) if isinstance(typed, str) else typed or ())
    if len(names) > MAX_NAMES:
        raise WrongCall(Reason("a filter takes {n} names at most", n=MAX_NAMES))
    return names


def _categories(config: Config, typed: Typed) -> frozenset[str]:
    names = frozenset(_CATEGORY_NAMES.validate_python(list(_names(typed))))
    if unknown := sorted(names.difference(config.categories)):
        raise no_category(config, unknown[0])
    return names

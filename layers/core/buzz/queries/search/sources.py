"""Which sources does a typed name stand for?"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from buzz.adapters.stores.report_store import reported_days
from buzz.models.errors import Reason, WrongCall
from buzz.models.times import day_start
from buzz.queries.periods import TimeSpan
from buzz.queries.stored_data import StoredData
from buzz.text import bundled
from buzz.text.normalise import has_han
from buzz.text.plain import one_line
from buzz.text.watch.folding import folded
from buzz.text.watch.word_finder import Spelling
from buzz.text.words.aliases import Aliases
from buzz.text.words.phrase_finder import compact

_REPORTS_READ = 7
_SHORTEST_PART = 4  # letters; a shorter name must be a whole word, or `rt` would find every sports desk


class _Known(NamedTuple):
    tags: tuple[str, ...]
    has_items: bool


_Sources = dict[str, _Known]  # by name


def sources_named(
    data: StoredData, typed: Sequence[str], span: TimeSpan, is_archived: Callable[[str], bool]
) -> list[str]:
    """By a name or tag. Unless those have items, also by a part of a name in any of its spellings."""
    found: list[str] = []
    known, aliases = _known(data, span) if typed else {}, Aliases(data.config)
    for name in typed:
        named = [source for source, (tags, _) in known.items() if folded(name) in map(folded, (source, *tags))]
        if not any(known[source].has_items for source in named):
            named += _partly(name, known, aliases)
        if not (named or is_archived(name)):
            shown, listed = one_line(name, 60), one_line(", ".join(sorted(known, key=str.casefold)), 1500) or "–"
            raise WrongCall(Reason("there is no source {name}; there are {known}", name=shown, known=listed))
        found += named or [name]
    return list(dict.fromkeys(found))


def _known(data: StoredData, span: TimeSpan) -> _Sources:
    """Those that are configured, in the latest report, or in those of the span's last days."""
    days = [day for day in reported_days(data.bucket) if day_start(day, data.config.zone) < span.end]
    reports = filter(None, map(data.report, [None, *days[-_REPORTS_READ:]]))
    active = {row["name"] for report in reports for row in report.rows("sources") if row["items"]}
    configured = (source for source in data.config.sources if data.audience.sees(source.channel, source.name))
    tags = dict.fromkeys(sorted(active), ()) | {source.name: tuple(source.tags) for source in configured}
    return {name: _Known(its_tags, name in active) for name, its_tags in tags.items()}


def _partly(typed: str, known: _Sources, aliases: Aliases) -> list[str]:
    spellings = aliases.spellings(typed)
    for names in (entry.split("|") for entry in bundled.sections("search")["names of sources"]):
        # A Chinese name goes on without a space, as in 微博热搜.
        if any(compact(name) == compact(spellings[0]) or (has_han(name) and name in spellings[0]) for name in names):
            spellings += names
    return [name for name in known if any(_holds(folded(name), spelling) for spelling in spellings)]


def _holds(name: str, part: str) -> bool:
    if len(compact(part)) >= _SHORTEST_PART:
        return compact(part) in compact(name)
    return Spelling(part).found_in(name.replace("/", " "))

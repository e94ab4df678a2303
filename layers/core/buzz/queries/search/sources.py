"""Which sources does a typed name stand for?"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from datetime import UTC

from buzz.adapters.stores.report_store import reported_days
from buzz.models.errors import NotFound, Reason, WrongCall
from buzz.models.times import DAY, day_of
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

Known = Mapping[str, tuple[str, ...]]  # each source's tags, by its name


def sources_named(
    data: StoredData, typed: Iterable[str], span: TimeSpan, is_archived: Callable[[str], bool]
) -> list[str]:
    """By a name or tag, or else by a part of a name in any of its spellings. Raises `WrongCall` for an unknown one."""
    found: list[str] = []
    for name in typed:
        named = _exactly(name, _known(data)) or _exactly(name, known := _known(data, span))
        if not (named := named or _partly(name, known, Aliases(data.config)) or ([name] if is_archived(name) else [])):
            listed = one_line(", ".join(sorted(known, key=str.casefold)), 1500) or "–"
            raise WrongCall(
                Reason("there is no source {name}; there are {known}", name=one_line(name, 60), known=listed)
            )
        found += named
    return list(dict.fromkeys(found))


def _known(data: StoredData, span: TimeSpan | None = None) -> Known:
    """Those that are configured or in the latest report. With a span, also those of its last days."""
    reports = []
    with suppress(NotFound):  # an archive can be searched before its first report
        reports.append(data.latest)
    if span:
        days = [day for day in reported_days(data.bucket) if day <= day_of(min(span.end, 2**33) + DAY, UTC)]
        reports += filter(None, map(data.report, days[-_REPORTS_READ:]))
    configured = (source for source in data.config.sources if data.audience.sees(source.channel, source.name))
    reported: Known = {row["name"]: () for report in reports for row in report.rows("sources")}
    return {**reported, **{source.name: tuple(source.tags) for source in configured}}


def _exactly(typed: str, known: Known) -> list[str]:
    return [name for name, tags in known.items() if folded(typed) in map(folded, (name, *tags))]


def _partly(typed: str, known: Known, aliases: Aliases) -> list[str]:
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

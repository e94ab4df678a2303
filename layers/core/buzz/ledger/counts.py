"""An hour's counts, worked out afresh from its entries."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from operator import attrgetter

from msgspec import Struct

from buzz.config.config import Config
from buzz.ledger.floods import flooded_ids
from buzz.models.entry import Entry

MAX_TERMS = 8000
MAX_SIDE_TERMS = 2000
MAX_SOURCES = 2000
MAX_CARRIERS = 63


class HourCounts(Struct, omit_defaults=True):
    hour: int
    items: int = 0  # all entries, reposts and floods included
    first_live: int = 0  # the time of the first entry that is not backlog; 0 if the hour was not observed
    terms: dict[str, int] = {}  # as content: without reposts, floods, the blacklist and an author's repeats
    floor: int = 0  # in a busy hour rare terms are left out: each had at most this count
    reposted: dict[str, int] = {}  # further uses by reposts, which count as spread
    backlog: dict[str, int] = {}  # the part of `terms` that came as backlog, which is no burst
    sources: dict[str, int] = {}  # items, without floods and the blacklist, as are the next two
    channels: dict[str, int] = {}
    watch: dict[str, int] = {}
    carriers: dict[str, int] = {}  # for each term, a bit for each of the first 63 `sources` that carried it
    shown: dict[str, str] = {}  # a term's real spelling, where that differs
    # Where the hour has both: the counts of the news alone, and of the user's own data alone.
    halves: "tuple[HourCounts, HourCounts] | None" = None

    def half(self, own: bool) -> "HourCounts | None":
        """None if that is not known: formats 1 and 2 kept only the total."""
        if self.halves:
            return self.halves[own]
        kinds = {channel == "own" for channel in self.channels} or {False}
        return None if len(kinds) > 1 else self if own in kinds else HourCounts(self.hour)

    def sources_of(self, term: str) -> list[str]:
        """The sources that carried a term, reposts included."""
        bits = self.carriers.get(term, 0)
        return [
            source for place, source in zip(range(bits.bit_length()), self.sources, strict=False) if bits >> place & 1
        ]


def count_hour(hour: int, entries: Iterable[Entry], config: Config) -> HourCounts:
    return trimmed(count_fully(hour, entries, config))


def count_fully(hour: int, entries: Iterable[Entry], config: Config) -> HourCounts:
    """With every term and source, so that such counts can be added."""
    everything = sorted(entries, key=attrgetter("at", "id"))
    news, own = ([entry for entry in everything if (entry.channel == "own") is half] for half in (False, True))
    credible = credible_entries(everything, config)
    content = list(content_terms(credible, config))
    sources = dict(Counter([entry.source for entry in credible]).most_common())
    return HourCounts(
        hour=hour,
        items=len(everything),
        first_live=next((entry.at for entry in everything if not entry.backlog), 0),
        terms=_counted([terms for _, terms in content]),
        reposted=_counted([entry.terms for entry in credible if entry.repost_of]),
        backlog=_counted([terms for entry, terms in content if entry.backlog]),
        sources=sources,
        channels=dict(Counter([entry.channel for entry in credible])),
        watch=_counted([entry.watch for entry in credible if entry.watch and not entry.repost_of]),
        carriers=_carriers(credible, list(sources)),
        shown=_spellings(credible),
        halves=(count_fully(hour, news, config), count_fully(hour, own, config)) if news and own else None,
    )


def trimmed(counts: HourCounts) -> HourCounts:
    """Cuts full counts down, in place, to what a row has room for."""
    for half in counts.halves or ():
        trimmed(half)
    counts.terms, counts.floor = _strongest(counts.terms, MAX_TERMS)
    counts.reposted, _ = _strongest(counts.reposted, MAX_SIDE_TERMS)
    counts.backlog, _ = _strongest(counts.backlog, MAX_TERMS)
    counts.sources = dict(islice(counts.sources.items(), MAX_SOURCES))
    if counts.floor:
        kept = counts.terms.keys() | counts.reposted.keys()
        counts.carriers = {term: bits for term, bits in counts.carriers.items() if term in kept}
        counts.shown = {term: word for term, word in counts.shown.items() if term in kept}
    return counts


def credible_entries(entries: Sequence[Entry], config: Config) -> list[Entry]:
    """One hour's sorted entries, without the blacklist and suspected floods."""
    flooded = flooded_ids(entries, config)
    return [entry for entry in entries if not entry.blacklisted and entry.id not in flooded]


def content_terms(credible: Iterable[Entry], config: Config) -> Iterator[tuple[Entry, Collection[str]]]:
    """Each sorted entry that is no repost, with the terms that count: an author counts once per term per minute."""
    seconds = config.settings.bursts.author_seconds
    slot = 0
    said: dict[tuple[str, str], tuple[str, ...] | set[str]] = {}
    for entry in credible:
        if entry.repost_of:
            continue
        if not entry.author:
            yield entry, entry.terms
            continue
        if entry.at // seconds != slot:
            slot, said = entry.at // seconds, {}
        author = entry.source, entry.author
        before = said.get(author)
        if before is None:
            said[author] = entry.terms
            yield entry, entry.terms
        else:
            said[author] = before = set(before) if isinstance(before, tuple) else before
            yield entry, [term for term in entry.terms if term not in before]
            before.update(entry.terms)


def _counted(groups: Sequence[Iterable[str]]) -> dict[str, int]:
    return dict(Counter(chain.from_iterable(groups))) if groups else {}


def _strongest(counts: dict[str, int], most: int) -> tuple[dict[str, int], int]:
    """The counts of at most `most` names, and the highest count left out."""
    if len(counts) <= most:
        return counts, 0
    floor = sorted(counts.values(), reverse=True)[most]
    return {name: count for name, count in counts.items() if count > floor}, floor


def _carriers(entries: Sequence[Entry], sources: Sequence[str]) -> dict[str, int]:
    bit_of = {source: 1 << place for place, source in enumerate(sources[:MAX_CARRIERS])}
    carriers: dict[str, int] = {}
    known = carriers.get
    for entry in entries:
        bit = bit_of.get(entry.source, 0)
        for term in entry.terms:
            carriers[term] = known(term, 0) | bit
    return carriers


def _spellings(entries: Sequence[Entry]) -> dict[str, str]:
    """The first entry's spelling wins."""
    shown: dict[str, str] = {}
    for entry in reversed(entries):
        shown.update(entry.shown)
    return shown

"""What a report keeps of one hour: exact tallies, and a sample of entries whose size is bounded."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from heapq import nlargest
from operator import itemgetter
from typing import TypeVar

from msgspec import Struct, structs

from buzz.briefing.wording import in_brief
from buzz.config.config import Config
from buzz.ledger.busy.slots import estimate_counts
from buzz.ledger.counts import HourCounts
from buzz.ledger.floods import find_floods
from buzz.ledger.heat import decay, term_heat
from buzz.ledger.standing import as_mentions
from buzz.models.entry import Entry, items_by_channel, items_by_outlet, items_by_source, items_in
from buzz.models.mention import Mention
from buzz.models.times import HOUR, hour_of

MAX_TERMS = 2000
MAX_ANGLES = 600
MAX_FLOODS = 10
MAX_HEAT_ENTRIES = 4000
SAMPLE_SIZE = 600  # entries an hour, give or take one for each angle
MIN_SAMPLE = 12  # of a flood or a watch group
FLOOD = "flood-"  # and an angle's id

N = TypeVar("N", int, float)


class AngleHour(Struct, frozen=True, array_like=True):
    """One hour of an angle, a flood or a watch group. Angles never change, so this can be kept."""

    angle: str
    items: int
    heat: float  # at the end of the hour
    channels: Mapping[str, int]
    sources: Mapping[str, int]
    outlets: Mapping[str, int]
    first_at: Mapping[str, int]  # by source
    generations: frozenset[int]
    sample: Sequence[Entry]  # never empty

    @property
    def hour(self) -> int:
        return hour_of(self.sample[0].at)


class HourSummary(Struct, frozen=True):
    hour: int
    volume: int  # all the hour's items, whatever the report's scope
    observed: bool
    reposts: int
    counts: HourCounts  # of the strongest terms
    heat: Mapping[str, float] | None  # at the end of the hour; None where only the curves read the hour
    channel_of: Mapping[str, str]  # by source
    angles: Sequence[AngleHour]
    floods: Sequence[AngleHour]
    watch: Mapping[str, AngleHour]  # without spam
    watch_standings: Mapping[str, Mapping[str, int]]
    spam: int  # the items that `counts` leaves out


def summarise(
    entries: Sequence[Entry], whole: HourCounts, config: Config, *, narrow: bool = False, heat: bool = True
) -> HourSummary:
    """`entries` are the hour's sorted ones or, with `narrow`, some of them. `whole` are the hour's counts."""
    hour = whole.hour
    counts = estimate_counts(hour, entries, config) if narrow else whole
    # The search is slow, and the counts tell whether it would find anything beyond the blacklist.
    blacklisted = [entry for entry in entries if entry.blacklisted]
    floods = find_floods(
        blacklisted if sum(counts.channels.values()) + len(blacklisted) == counts.items else entries, config
    )
    flooded = {entry.id for flood in floods for entry in flood.entries}
    credible = [entry for entry in entries if not entry.blacklisted and entry.id not in flooded]
    by_label = defaultdict(list)
    for entry in entries:
        for label in entry.watch:
            by_label[label].append(entry)
    mentions = {label: as_mentions(label, group, config) for label, group in by_label.items()}
    return HourSummary(
        hour=hour,
        volume=sum(whole.channels.values()),
        observed=bool(whole.first_live),
        reposts=items_in(entry for entry in credible if entry.repost_of),
        counts=_strongest_counts(counts),
        heat=_heat(credible, hour, config) if heat else None,
        channel_of={entry.source: entry.channel for entry in entries},
        angles=tally_angles([entry for entry in credible if entry.terms], SAMPLE_SIZE, config, MAX_ANGLES),
        floods=[
            tally_hour(FLOOD + (flood.entries[0].angle or flood.entries[0].id), flood.entries, MIN_SAMPLE, config)
            for flood in floods[:MAX_FLOODS]
        ],
        watch={
            label: tally_hour(label, group, max(MIN_SAMPLE, SAMPLE_SIZE // 4 // len(by_label)), config)
            for label, found in mentions.items()
            if (group := [mention.entry for mention in found if mention.standing != "spam"])
        },
        watch_standings={label: _standings(found) for label, found in mentions.items()},
        spam=counts.items - sum(counts.channels.values()),
    )


def narrowed(summary: HourSummary, wanted: Container[str], config: Config, *, heat: bool) -> HourSummary:
    """The `wanted` angles and floods alone, and the watch groups whole. Words are counted anew, in the sample."""
    angles = [part for part in summary.angles if part.angle in wanted]
    sample = sorted((entry for part in angles for entry in part.sample), key=lambda entry: entry.order)
    counts = structs.replace(
        estimate_counts(summary.hour, sample, config),
        sources=add_up(part.sources for part in angles),
        channels=add_up(part.channels for part in angles),
    )
    return structs.replace(
        summary,
        reposts=items_in(entry for entry in sample if entry.repost_of),
        spam=sum(part.items for part in summary.floods if part.angle in wanted),
        counts=counts,
        heat=_heat(sample, summary.hour, config) if heat else None,
        angles=angles,
        floods=[part for part in summary.floods if part.angle in wanted],
    )


def add_up(tallies: Iterable[Mapping[str, int]]) -> Counter[str]:
    total: dict[str, int] = {}  # twice as fast as adding Counters
    for tally in tallies:
        for name, count in tally.items():
            total[name] = total.get(name, 0) + count
    return Counter(total)


def _heat(credible: Sequence[Entry], hour: int, config: Config) -> dict[str, float]:
    stride = 1 + len(credible) // MAX_HEAT_ENTRIES
    heat = term_heat(credible[::stride], hour + HOUR, config)
    return {term: value * stride for term, value in _strongest(heat).items()}


def tally_angles(entries: Sequence[Entry], sample_size: int, config: Config, most: int = 0) -> list[AngleHour]:
    """One hour's sorted entries by angle or, with `most`, by so many of the largest. The angles share the sample."""
    by_angle = defaultdict(list)
    for entry in entries:
        by_angle[entry.angle or entry.id].append(entry)
    angles = nlargest(most, by_angle.items(), key=lambda pair: items_in(pair[1])) if most else list(by_angle.items())
    share = sample_size / max(sum(len(own) for _, own in angles), sample_size)
    return [tally_hour(angle, own, round(len(own) * share), config) for angle, own in angles]


def tally_hour(angle: str, entries: Sequence[Entry], sample_size: int, config: Config) -> AngleHour:
    """`entries` are sorted, and of one hour."""
    hour = hour_of(entries[0].at)
    size = min(max(sample_size, 1), len(entries))
    return AngleHour(
        angle=angle,
        items=items_in(entries),
        heat=sum(decay(entry.at, hour + HOUR, config) * entry.stands_for for entry in entries),
        channels=items_by_channel(entries),
        sources=items_by_source(entries),
        outlets=items_by_outlet(entries),
        first_at={entry.source: entry.at for entry in reversed(entries)},
        generations=frozenset(entry.generation for entry in entries),
        sample=[in_brief(entries[number * len(entries) // size]) for number in range(size)],
    )


def _standings(mentions: Iterable[Mention]) -> dict[str, int]:
    return dict(add_up({mention.standing: mention.entry.stands_for} for mention in mentions))


def _strongest(values: Mapping[str, N]) -> dict[str, N]:
    return dict(values if len(values) <= MAX_TERMS else nlargest(MAX_TERMS, values.items(), key=itemgetter(1, 0)))


def _strongest_counts(counts: HourCounts) -> HourCounts:
    if len(counts.terms) <= MAX_TERMS:
        return counts
    terms = _strongest(counts.terms)

    def kept(values: Mapping[str, int]) -> dict[str, int]:
        return {term: value for term, value in values.items() if term in terms}

    return HourCounts(
        counts.hour,
        counts.items,
        terms=terms,
        reposted=kept(counts.reposted),
        backlog=kept(counts.backlog),
        carriers=kept(counts.carriers),
        sources=counts.sources,
        channels=counts.channels,
        watch=counts.watch,
    )

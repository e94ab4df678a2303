"""Which listings from the news are one event, and which listed event or official warning they speak of."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC

from buzz.events.listings.hazards import hazard_in, severity_rank
from buzz.events.listings.parsed import ParsedListing
from buzz.events.merging.clusters import Group, area_of
from buzz.events.merging.warnings import hazard_of, severity_in
from buzz.events.news.reading import kind_of, subject_words
from buzz.models.times import DAY, day_of

_SAME_SPELL_DAYS = 2  # the news does not repeat each day that a closure goes on
_SAME_OCCASION = 14 * DAY


def with_news(groups: Sequence[Group], news: Sequence[ParsedListing]) -> list[Group]:
    """The news follows the listings of the event that it bears on, or else makes groups of its own."""
    by_area: dict[object, list[Group]] = defaultdict(list)
    for group in groups if news else ():
        by_area[area_of(group[0])].append(group)
    added: dict[int, Group] = defaultdict(list)
    alone: list[Group] = []
    for told in (*spells_of(news), *_occasions(news)):
        is_about = _is_warned_of if told[0].category == "traffic" else _is_listed_as
        hosts = [group for group in by_area[area_of(told[0])] if is_about(told, group)]
        # Of several nights or fairs that fit, nothing says which is meant.
        if len(hosts) == 1 or (hosts and told[0].category == "traffic"):
            added[id(hosts[0])] += told
        else:
            alone.append(told)
    return [*([*group, *added.get(id(group), ())] for group in groups), *alone]


def spells_of(news: Sequence[ParsedListing]) -> Iterator[Group]:
    """One for each place, kind of disruption and run of days. Word of an end that nothing began is left out."""
    by_subject: dict[object, Group] = defaultdict(list)
    for one in sorted(news, key=lambda one: (one.days or (0, 0), one.status == "lifted", *by_time(one))):
        if one.category == "traffic" and one.days:
            by_subject[area_of(one), kind_of(one.listing)].append(one)
    for reports in by_subject.values():
        spells: list[Group] = []
        last_day, is_over = 0, False
        for one in reports:
            first, last = one.days or (0, 0)
            if first <= last_day + (0 if is_over else _SAME_SPELL_DAYS):
                spells[-1].append(one)
                last_day, is_over = max(last_day, last), is_over or one.status == "lifted"
            elif one.status != "lifted":
                spells.append([one])
                last_day, is_over = last, False
        yield from spells


def by_time(one: ParsedListing) -> tuple[str, tuple[str, str]]:
    return one.listing.published_at or "", one.known.key


def _occasions(news: Sequence[ParsedListing]) -> list[Group]:
    groups: dict[object, list[Group]] = defaultdict(list)
    for one in sorted((one for one in news if one.category != "traffic"), key=by_time):
        local = groups[area_of(one), one.category]
        recent = (group for group in local if one.known.first_seen - group[-1].known.first_seen <= _SAME_OCCASION)
        if same := next((group for group in recent if any(_share_a_name(one, other) for other in group)), None):
            same.append(one)
        else:
            local.append([one])
    return [group for local in groups.values() for group in local]


def _share_a_name(one: ParsedListing, other: ParsedListing) -> bool:
    if one.big and other.big:
        return one.big is other.big
    ours, theirs = (subject_words(parsed.title, parsed.place) for parsed in (one, other))
    return len(ours & theirs) >= min(2, len(ours), len(theirs)) and bool(ours) == bool(theirs)


def _is_listed_as(told: Group, group: Group) -> bool:
    today = day_of(told[0].known.first_seen, UTC).toordinal()
    listed = [one for one in group if one.category == told[0].category and one.days and one.days[1] >= today - 1]
    is_dated = any(one.days and one.status != "postponed" for one in told)  # that one may name the new day
    if is_dated and not any(_overlap(one.days, other.days) for one in told for other in listed):
        return False
    return any(_share_a_name(one, other) for one in told for other in listed)


def _is_warned_of(told: Group, group: Group) -> bool:
    """A strike is no part of a warning of heat, so the news must name the hazard, or the warning be grave."""
    named = {hazard[0] for one in told if (hazard := hazard_in(one.title))}
    for warning in (one for one in group if one.category == "weather"):
        hazard, is_grave = hazard_of(warning), severity_rank(severity_in(warning)[0]) >= severity_rank("severe")
        is_cause = hazard and (hazard[0] in named if named else is_grave and hazard[0] not in ("heat", "drought"))
        if is_cause and any(_overlap(warning.days, one.days) for one in told):
            return True
    return False


def _overlap(one: tuple[int, int] | None, other: tuple[int, int] | None) -> bool:
    return bool(one and other and one[0] <= other[1] and other[0] <= one[1])

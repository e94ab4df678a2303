"""Chooses the stories to tell, and folds those about one event into one.

The detector's stories are narrow and never change, so a big event leaves several. Here the strongest leads, and
the others join it only if they resemble the lead itself: no chain can grow into a giant.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from buzz.briefing.hours import HourSummary, StoryHour
from buzz.briefing.period import Period
from buzz.models.entry import Entry

CANDIDATES_PER_STORY = 12
PROFILE_TERMS = 12
PROFILE_ENTRIES = 40
SAME_EVENT = 0.3  # the cosine of two profiles
NAME_WEIGHT = 1.5  # two matches share "final" and "wins", but not their players
COHESIVE_SHARE = 0.35  # of its items that hold its second and third words
OLD_NEWS = 0.3  # what a story from the start of the day is worth against one of this hour
# A word that is new today stays heavy however much it is used: this much of today's uses count towards its commonness.
TODAYS_PART = 0.15

Profile = dict[str, float]
Pick = Callable[[HourSummary], Mapping[str, StoryHour]]


@dataclass
class Group:
    ids: list[str]  # the lead's first
    parts: list[StoryHour]  # within the window
    heat: float
    profile: Profile = field(default_factory=dict)  # its terms' weights, heaviest first, of length one
    cohesion: float = 1.0  # less where its items share one word and little else

    @property
    def items(self) -> int:
        return sum(part.items for part in self.parts)

    @property
    def entries(self) -> list[Entry]:
        return [entry for part in self.parts for entry in part.sample]

    @property
    def best_rank(self) -> int | None:
        return min((entry.rank for entry in self.entries if entry.rank), default=None)

    def strength(self) -> float:
        """Spread counts most: each further item of one source adds less. Fresh items and top ranks add to it."""
        sources: dict[str, int] = defaultdict(int)
        own = 0
        for part in self.parts:
            own += part.channels.get("own", 0)
            for source, count in part.sources.items():
                sources[source] += count
        spread = sum(1 + math.log(count) for count in sources.values()) + math.sqrt(own)
        ranked = 1 / math.sqrt(rank + 1) if (rank := self.best_rank) else 0
        return (spread + ranked) * self.cohesion * (OLD_NEWS + (1 - OLD_NEWS) * math.sqrt(self.heat / self.items))


def strongest_groups(period: Period, pick: Pick, limit: int) -> list[Group]:
    """Up to `limit` groups of the stories or floods that `pick` takes from each hour, strongest first."""
    candidates = _candidates(period, pick, limit * CANDIDATES_PER_STORY)
    rarity = _Rarity(period)
    for group in candidates:
        _describe(group, rarity)
    groups = _merged(candidates, period)
    # A second round joins what only the fuller profiles show to be one event.
    for group in groups:
        if len(group.ids) > 1:
            _describe(group, rarity)
    groups = [group for group in _merged(_by_strength(groups), period) if _is_wanted(group, period)]
    return _varied(_by_strength(groups)[: 3 * limit], limit)


def likeness(one: Profile, other: Profile) -> float:
    return sum(one[term] * other[term] for term in sorted(one.keys() & other.keys()))


class _Rarity(dict[str, float]):
    def __init__(self, period: Period) -> None:
        self._period = period

    def __missing__(self, term: str) -> float:
        period = self._period
        uses = period.expected(term) + TODAYS_PART * period.term_counts[term]
        self[term] = rarity = math.log(1 + (period.items + 100) / (uses + 1))
        return rarity


def _candidates(period: Period, pick: Pick, limit: int) -> list[Group]:
    found: dict[str, Group] = {}
    for summary in period.window:
        fade = period.fades[summary.hour]
        for story, part in pick(summary).items():
            if group := found.get(story):
                group.parts.append(part)
                group.heat += part.heat * fade
            else:
                found[story] = Group([story], [part], part.heat * fade)
    several = [group for group in found.values() if len(group.parts) > 1 or group.parts[0].items > 1]
    return _by_strength(several if len(several) >= limit else found.values())[:limit]


def _by_strength(groups: Iterable[Group]) -> list[Group]:
    return sorted(groups, key=lambda group: (-group.strength(), group.ids[0]))


def _describe(group: Group, rarity: _Rarity) -> None:
    entries = group.entries
    sample = entries[:: 1 + len(entries) // PROFILE_ENTRIES]
    names = {entity.term for entry in sample for entity in entry.entities}
    uses = Counter([term for entry in sample for term in entry.terms]).most_common(2 * PROFILE_TERMS)
    weighed = [(count * rarity[term] * (NAME_WEIGHT if term in names else 1), term) for term, count in uses]
    weights = sorted(weighed, reverse=True)[:PROFILE_TERMS]
    length = math.sqrt(sum(weight**2 for weight, _ in weights))
    group.profile = {term: weight / length for weight, term in weights}
    if others := [count / len(sample) for _, count in uses[1:3]]:
        group.cohesion = math.sqrt(min(sum(others) / len(others) / COHESIVE_SHARE, 1))


def _merged(groups: Sequence[Group], period: Period) -> list[Group]:
    leads: list[Group] = []
    holders: dict[str, list[tuple[int, float]]] = defaultdict(list)
    for group in groups:
        cosines: dict[int, float] = defaultdict(float)
        for term, weight in group.profile.items():
            for number, lead_weight in holders[term]:
                cosines[number] += weight * lead_weight
        best = max(cosines, key=cosines.__getitem__, default=None)
        if best is None or cosines[best] < SAME_EVENT:
            for term, weight in group.profile.items():
                holders[term].append((len(leads), weight))
            leads.append(group)
        elif group.ids[0] not in period.scope.muted:
            lead = leads[best]
            lead.ids += group.ids
            lead.parts += group.parts
            lead.heat += group.heat
    return leads


def _is_wanted(group: Group, period: Period) -> bool:
    scope = period.scope
    return group.ids[0] not in scope.muted and any(scope.is_news(part.generations) for part in group.parts)


def _varied(groups: Sequence[Group], limit: int) -> list[Group]:
    """Each pick weakens the stories that are like it, so that one running affair does not fill the page."""
    strengths = {number: group.strength() for number, group in enumerate(groups)}
    chosen: list[Group] = []
    while strengths and len(chosen) < limit:
        best = max(strengths, key=strengths.__getitem__)
        del strengths[best]
        chosen.append(groups[best])
        for number in strengths:
            strengths[number] *= 1 - min(likeness(groups[best].profile, groups[number].profile) / SAME_EVENT, 1) / 2
    return chosen

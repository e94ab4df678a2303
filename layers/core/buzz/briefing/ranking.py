"""Which stories a report tells, and in what order: the widest first, and no two that are much alike."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from buzz.briefing.hours import FLOOD
from buzz.briefing.period import Period
from buzz.briefing.tallies import Tally
from buzz.stories.headlines import statement_worth
from buzz.stories.promotion import reads_as_promotion
from buzz.stories.subjects import names_in

CANDIDATES_PER_STORY = 10
READ_PER_STORY = 2  # of those, for their turns
NO_NEWS, NEWS_POWER = 0.2, 0.5  # so a sure major turn makes a story over twice as strong as talk does
FURTHER_ITEMS = 0.5  # what the log of one outlet's items adds to that outlet
OLD_NEWS = 0.75  # what a story that has stopped is worth against one of this hour
ALIKE, ALIKE_WORTH = 0.4, 0.5  # the cosine of two profiles, and what is left of a story that is so like a higher one
PROFILE_TERMS = 12
PROFILE_ENTRIES = 40
NAME_WEIGHT = 1.5  # two matches share "final" and "wins", but not their players
# A word that is new today stays heavy however much it is used: this much of today's uses count towards its commonness.
TODAYS_PART = 0.15

Profile = dict[str, float]  # the words that set a story apart: terms' weights, heaviest first, of length one


@dataclass
class Ranked:
    tally: Tally
    profile: Profile
    strength: float
    sidelined: bool  # routine, and not asked for: it stands below all news


def strongest(stories: Iterable[Tally], period: Period, limit: int) -> list[Ranked]:
    """Up to `limit` of the stories or floods that the reader has neither muted nor been told."""
    wanted = [
        story
        for story in stories
        if story.id not in period.muted and any(period.scope.is_news(part.generations) for part in story.parts)
    ]
    several = [story for story in wanted if story.items > 1]
    weighed = [(_strength(story, period), story) for story in (several if len(several) >= limit else wanted)]
    weighed.sort(key=lambda pair: (-pair[0], pair[1].id))
    best = islice((pair for pair in weighed if not _is_only_promotion(pair[1])), limit * CANDIDATES_PER_STORY)
    candidates = sorted((_for_reader(story, strength, period) for strength, story in best), key=_standing, reverse=True)
    for place, story in enumerate(candidates):
        news = _news_in(story.tally, period) if place < limit * READ_PER_STORY else 0
        story.strength *= (NO_NEWS + news) ** NEWS_POWER
    return _varied(candidates, limit)


def _is_only_promotion(story: Tally) -> bool:
    """To list it would be to print the advertisement. A flood is listed as a warning."""
    return not story.id.startswith(FLOOD) and all(map(reads_as_promotion, story.read))


def _standing(story: Ranked) -> tuple[bool, float]:
    return not story.sidelined, story.strength


def _news_in(story: Tally, period: Period) -> float:
    """The chance of its biggest turn in the window."""
    return max(map(period.coverage(story.id).chance, story.read))


def _for_reader(story: Tally, strength: float, period: Period) -> Ranked:
    interests, (categories, routine) = period.scope.interests, period.subject(story.id)
    weight = interests.weight(categories, names_in(story.read) if interests.weighs else (), story.sources)
    return Ranked(story, _profile(story, period), strength * weight, not interests.wants(categories, routine))


def _profile(story: Tally, period: Period) -> Profile:
    sample = story.entries[:: 1 + len(story.entries) // PROFILE_ENTRIES]
    names = {entity.term for entry in sample for entity in entry.entities}
    uses = Counter([term for entry in sample for term in entry.terms]).most_common(2 * PROFILE_TERMS)
    weighed = [(count * _idf(term, period) * (NAME_WEIGHT if term in names else 1), term) for term, count in uses]
    weights = sorted(weighed, reverse=True)[:PROFILE_TERMS]
    length = math.sqrt(sum(weight**2 for weight, _ in weights))
    return {term: weight / length for weight, term in weights}


def _idf(term: str, period: Period) -> float:
    uses = period.expected(term) + TODAYS_PART * period.term_counts[term]
    return math.log(1 + (period.items + 100) / (uses + 1))


def _strength(story: Tally, period: Period) -> float:
    """Spread counts most: each further item of one outlet adds less. Fresh items and top ranks add to it."""
    spread = sum(1 + FURTHER_ITEMS * math.log(count) for count in story.outlets.values())
    ranked = 1 / math.sqrt(rank + 1) if (rank := story.best_rank) else 0
    freshness = OLD_NEWS + (1 - OLD_NEWS) * math.sqrt(period.heat_of(story) / story.items)
    # Only its form tells a lone report from a lone question.
    form = math.sqrt(statement_worth(story.entries[0].headline)) if story.items == 1 else 1
    return (spread + math.sqrt(story.channels["own"]) + ranked) * freshness * form


def _varied(stories: Sequence[Ranked], limit: int) -> list[Ranked]:
    """Each pick weakens the stories that are like it, so that one running affair does not fill the page."""
    strengths = {number: story.strength for number, story in enumerate(stories)}
    chosen: list[Ranked] = []
    while strengths and len(chosen) < limit:
        best = max(strengths, key=lambda number: (not stories[number].sidelined, strengths[number]))
        del strengths[best]
        chosen.append(stories[best])
        for number in strengths:
            one, other = stories[best].profile, stories[number].profile
            cosine = sum(one[term] * other[term] for term in sorted(one.keys() & other.keys()))
            strengths[number] *= 1 - min(cosine / ALIKE, 1) * (1 - ALIKE_WORTH)
    return chosen

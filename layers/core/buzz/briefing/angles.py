"""A story's angles as readers see them: each named by a real headline."""

from buzz.briefing.origins import core_items
from buzz.briefing.quotes import headline_of, link_of
from buzz.briefing.records import Angle
from buzz.briefing.tallies import Tally
from buzz.models.entry import Entry
from buzz.models.times import iso
from buzz.stories.headlines import STATEMENT, best_first, statement_worth, title_terms

MAX_ANGLES = 6
CONSIDERED = 40
MIN_NEW_SHARE = 0.6  # of a headline's words, for it to say something that those before it did not


def telling_angles(story: Tally, shown: Entry) -> list[Angle]:
    """The widest angles that each add something to the `shown` headline and to each other, in time order."""
    carried = _without_strays(story, shown)
    named = [(angle, best_first(angle.read)[0]) for angle in carried[:CONSIDERED]]
    named.sort(key=lambda pair: -len(pair[0].sources) * statement_worth(pair[1].headline) ** 0.5)
    told = [set(title_terms(shown))]
    chosen: list[Angle] = []
    for angle, best in named:
        terms = set(title_terms(best))
        adds = all(len(terms - said) >= MIN_NEW_SHARE * len(terms) > 0 for said in told)
        if adds and len(chosen) < MAX_ANGLES and statement_worth(best.headline) >= STATEMENT:
            told.append(terms)
            chosen.append(angle_record(angle, story.id, best))
    return sorted(chosen, key=lambda angle: (angle.at, angle.angle))


def _without_strays(story: Tally, shown: Entry) -> list[Tally]:
    """A development may share few words with the rest, but then it comes after the start and has a second source."""
    core = core_items(story, shown)
    start = next(entry.at for entry in story.entries if entry.id in core)
    return [
        angle
        for angle in story.angles
        if any(entry.id in core for entry in angle.entries) or (len(angle.outlets) > 1 and angle.entries[0].at >= start)
    ]


def angle_record(angle: Tally, story: str, best: Entry) -> Angle:
    return Angle(
        angle=angle.id,
        story=story,
        headline=headline_of(best),
        message_id=best.id,
        url=link_of(best.url),
        at=iso(min(angle.first_at.values())),
        sources=list(angle.first_at),
        items=angle.items,
        outlets=sorted(angle.outlets),
    )

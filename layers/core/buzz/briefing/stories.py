"""A story's record: its best headline, its life so far, its verdict and its way across sources."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from buzz.briefing.angles import angle_record, by_news, turns_of
from buzz.briefing.curves import STEP_HOURS, shape_of, stage_of
from buzz.briefing.free_angles import free_angles
from buzz.briefing.hours import FLOOD
from buzz.briefing.origins import has_forerunner, origin_of
from buzz.briefing.period import Period
from buzz.briefing.quotes import extract_of, headline_of, link_of, samples_of, varied
from buzz.briefing.ranking import Ranked
from buzz.briefing.records import Angle, Sample, Story
from buzz.briefing.tallies import Tally
from buzz.briefing.wording import spelling
from buzz.models.entry import Entry, Tone
from buzz.models.side import Side
from buzz.models.times import HOUR, day_of, iso
from buzz.stories.languages.sides import sides_of
from buzz.stories.verdicts import judge

MAX_WORDS = 5
MAX_SAMPLES = 6
MAX_TURNS = 6
EDGE = 12 * HOUR  # a story that takes off this early in the curve may have been running before it
MAX_ALIASES = 50
TONED_SHARE = 0.3  # of its items, with twice as many as take the other side


class Listed(NamedTuple):
    story: Story
    angles: list[Angle]
    sides: list[Side]
    samples: list[Sample]


def story_record(chosen: Ranked, period: Period, alerted: Collection[str]) -> Listed:
    """`alerted` are the ids under which the window's alerts went out."""
    tally, life, entries = chosen.tally, period.lives[chosen.tally.id], chosen.tally.read
    coverage = period.coverage(tally.id)
    flood, ranked = tally.id.startswith(FLOOD), by_news(entries, coverage)
    terms = _naming_terms(chosen, ranked[0])
    first_at, onset = origin_of(life, ranked[0])
    path = [source for source in first_at if source in tally.sources]
    began = _began(life, onset, period)
    curve = period.curve_of(life)
    steps = period.steps(curve, STEP_HOURS)
    # A hot list gives no times, so all of its first poll looks as if it broke just now.
    backlog = all(entry.backlog for entry in entries) and period.as_of - entries[0].at < HOUR
    verdict, evidence = judge(entries, period.usual_channels, period.config)
    whole = {angle.id: angle for angle in life.angles}
    turns = [] if flood else turns_of(ranked, coverage, MAX_TURNS)
    angles = [angle_record(whole[turn.shown.angle or turn.shown.id], tally.id, turn) for turn in turns]
    zone = period.config.zone
    subject = period.subject(tally.id)
    told_as = [name for name in alerted if period.book.story_of(name) == tally.id]
    aliases = dict.fromkeys([*told_as, *(angle.id for angle in tally.angles)])
    story = Story(
        story=tally.id,
        merged=[name for name in aliases if name != tally.id][:MAX_ALIASES],
        headline=headline_of(ranked[0]),
        message_id=ranked[0].id,
        url=link_of(ranked[0].url),
        extract="" if flood else extract_of(ranked, chosen.profile),
        words=[spelling(term, ranked) for term in terms],
        entities=_entities(ranked),
        items=tally.items,
        media_items=tally.channels["media"],
        community_items=tally.channels["community"],
        own_items=tally.channels["own"],
        sources=path,
        source_items=[tally.sources[source] for source in path],
        source_times=[iso(first_at[source]) for source in path],
        best_rank=tally.best_rank,
        heat=round(period.heat_of(tally), 2),
        buzz_score=max(map(period.buzz_score, terms), default=0.0),
        peak_score=max(map(period.peak_score, terms), default=0.0),
        stage="peaking" if backlog else stage_of(steps, STEP_HOURS * period.hourly_traffic),
        shape=shape_of(steps),
        backlog=backlog,
        tone=_tone(entries),
        verdict="coordinated" if flood else verdict,
        judged_items=len(entries),
        voices=evidence["voices"],
        copies=evidence["copies"],
        hot_lists=evidence["hot_lists"],
        listed_items=evidence["listed_items"],
        talk_voices=evidence["talk_voices"],
        media_outlets=evidence["media_outlets"],
        flood_items=tally.items if flood else evidence["flood_items"],
        promotional_items=evidence["promotional_items"],
        alerted=bool(told_as),
        curve=curve,
        angles=[angle.angle for angle in angles],
        began=iso(began) if began else None,
        origin_known=next(iter(first_at.items())) == (path[0], began) and not has_forerunner(coverage, began or 0),
        day=(day_of(period.end - 1, zone) - day_of(began, zone)).days + 1 if began else 1,
        latest_items=round(steps[-1]),
        category=subject.category,
        categories=list(subject.categories),
        routine=subject.routine,
        outlets=sorted(tally.outlets),
    )
    sides = sides_of(tally.id, life.entries, period.book)
    samples = samples_of("story", story.story, varied(ranked, MAX_SAMPLES))
    samples += samples_of("free_angle", story.story, [] if flood else free_angles(life.read))
    return Listed(story, angles, sides, samples)


def _naming_terms(chosen: Ranked, shown: Entry) -> list[str]:
    """Words that speak for most of its items, even where a few have rarer ones."""
    uses = Counter([term for entry in chosen.tally.read for term in entry.terms])
    weights = {term: weight * math.sqrt(uses[term]) for term, weight in chosen.profile.items()}
    shared = [term for term in sorted(weights, key=weights.__getitem__, reverse=True) if uses[term] > 1]
    return (shared or list(shown.keywords or weights))[:MAX_WORDS]


def _began(life: Tally, onset: int, period: Period) -> int | None:
    """The book remembers further back than the curve. Nobody knows how old a first poll's items are."""
    booked, start = period.book.began(life.id), period.hours[0].hour
    if booked is not None and booked < start and onset < start + EDGE:
        return booked
    return None if any(entry.backlog and entry.rank and entry.at <= onset for entry in life.entries) else onset


def _entities(entries: Sequence[Entry]) -> list[str]:
    uses = Counter(term for entry in entries for term in dict.fromkeys(entity.term for entity in entry.entities))
    written = {entity.term: entity.text for entry in reversed(entries) for entity in entry.entities}
    return [written[term] for term, count in uses.most_common(MAX_WORDS) if count >= min(2, len(entries))]


def _tone(entries: Sequence[Entry]) -> Tone:
    tones = Counter(entry.tone for entry in entries)
    sides: tuple[tuple[Tone, Tone], ...] = (("pos", "neg"), ("neg", "pos"))
    for tone, other in sides:
        if tones[tone] >= TONED_SHARE * len(entries) and tones[tone] >= 2 * tones[other]:
            return tone
    return "neu"

"""From two periods' tallies to the brand report."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from buzz.brands.periods import Periods
from buzz.brands.records import Brand, BrandDay, BrandItem, BrandReport, BrandSource, BrandStory
from buzz.brands.rivals import RivalSets, shares_of
from buzz.brands.tally import AngleTally, GroupTally, Tallies, ToneCount, angle_of, badness, stance_of
from buzz.config.config import Config
from buzz.models.entry import Entry
from buzz.models.mention import Mention
from buzz.models.times import DAY, day_span, iso
from buzz.stories.headlines import best_first
from buzz.text.urls import web_link

MAX_SOURCES, MAX_STORIES, MAX_WORST = 100, 10, 10

StoryOf = Callable[[str], str]  # from an angle to its story


@dataclass(frozen=True)
class CountedPeriods:
    """All that a brand report is made of."""

    periods: Periods
    tallies: Tallies
    before: Tallies
    tags: Sequence[str]
    data_start: int | None
    now: int

    @property
    def comparable(self) -> bool:
        return self.data_start is not None and self.data_start < min(
            self.periods.before_start + DAY, self.periods.start
        )


def summarise_brands(
    counted: CountedPeriods, labels: Sequence[str], sets: RivalSets, story_of: StoryOf, config: Config
) -> BrandReport:
    """Shares are of whole `sets`, whichever `labels` are listed."""
    periods, zone = counted.periods, config.zone
    # No data is not the same as no items, so days outside the archive are left out.
    first = max(periods.start, counted.data_start or periods.end)
    last = min(periods.end, counted.now + 1)
    days = periods._replace(start=first, end=last).days(zone) if first < last else []
    days = sorted({*days, *(day for tally in counted.tallies.values() for day in tally.days)})
    is_partial = {day: day_span(day, zone)[0] < first or day_span(day, zone)[1] > last for day in days}
    ours = config.settings.brands.ours
    brands = [_brand(label, label in ours, counted, sets, is_partial, story_of) for label in labels]
    return BrandReport(
        start=iso(periods.start),
        end=iso(periods.end),
        before_start=iso(periods.before_start),
        timezone=str(zone),
        tags=list(counted.tags),
        data_start=None if counted.data_start is None else iso(counted.data_start),
        comparable=counted.comparable,
        under_way=periods.end > counted.now + 1,
        brands=sorted(brands, key=lambda brand: (not brand.ours, -brand.items)),
    )


def brand_item(mention: Mention, story_of: StoryOf) -> BrandItem:
    entry, angle = mention.entry, angle_of(mention)
    return BrandItem(
        group=mention.label,
        produced_at=iso(entry.at),
        source=entry.source,
        headline=entry.headline,
        url=web_link(entry.url),
        tone=stance_of(mention),
        rating=entry.rating,
        standing=mention.standing,
        story=story_of(angle) if angle else None,
        message_id=entry.id,
        promotional=mention.promotional,
    )


def _brand(
    label: str, ours: bool, counted: CountedPeriods, sets: RivalSets, is_partial: Mapping[date, bool], story_of: StoryOf
) -> Brand:
    tally, before = counted.tallies.get(label, GroupTally()), counted.before.get(label, GroupTally())
    stories = _by_story(tally, story_of)
    sources = sorted(tally.sources.items(), key=lambda pair: (-pair[1].items, pair[0]))[:MAX_SOURCES]
    by_day = [(day, tally.days.get(day, ToneCount())) for day in is_partial]
    shares, neg = shares_of(label, sets, counted.tallies, counted.before), tally.tones.get("neg", 0)
    totals = {story: _total(angles) for story, angles in stories.items() if any(angle.sample for angle in angles)}
    largest = sorted(totals, key=lambda story: (-totals[story].items, -totals[story].neg, story))
    driving = sorted((story for story in largest if totals[story].neg), key=lambda story: -totals[story].neg)
    return Brand(
        group=label,
        items=tally.items,
        originals=tally.standings.get("original", 0),
        copies=tally.standings.get("copy", 0),
        spam=tally.standings.get("spam", 0),
        share=shares[0].share,
        neg=neg,
        pos=tally.tones.get("pos", 0),
        neu=tally.tones.get("neu", 0),
        unanalysed=tally.items - sum(tally.tones.values()),
        before_items=before.items,
        before_originals=before.standings.get("original", 0),
        before_copies=before.standings.get("copy", 0),
        before_spam=before.standings.get("spam", 0),
        before_share=shares[0].before_share,
        before_neg=before.tones.get("neg", 0),
        before_pos=before.tones.get("pos", 0),
        before_neu=before.tones.get("neu", 0),
        before_unanalysed=before.items - sum(before.tones.values()),
        change=round(tally.items / before.items - 1, 4) if before.items and counted.comparable else None,
        start=iso(counted.periods.start),
        end=iso(counted.periods.end),
        before_start=iso(counted.periods.before_start),
        promotional=tally.promotional,
        before_promotional=before.promotional,
        earned_share=shares[0].earned_share,
        set=shares[0].set,
        ours=ours,
        shares=shares,
        days=[
            BrandDay(date=day, items=count.items, neg=count.neg, promotional=count.promotional, partial=is_partial[day])
            for day, count in by_day
        ],
        sources=[BrandSource(source=name, items=count.items, neg=count.neg) for name, count in sources],
        stories=[_story(story, stories[story], neg) for story in largest[:MAX_STORIES]],
        drivers=[_driver(story, stories[story], neg) for story in driving[:MAX_STORIES]],
        worst=[
            brand_item(Mention(label, one, "copy" if one.repost_of else "original"), story_of)
            for one in _worst(stories)
        ],
    )


def _by_story(tally: GroupTally, story_of: StoryOf) -> dict[str, list[AngleTally]]:
    stories: dict[str, list[AngleTally]] = {}
    for name in sorted(tally.angles):
        stories.setdefault(story_of(name), []).append(tally.angles[name])
    return stories


def _driver(story: str, angles: Sequence[AngleTally], all_neg: int) -> BrandStory:
    """It is named by what was bad for the group. The story's own headline may be of how it ended, or of a rival."""
    return _story(story, angles, all_neg, _worst({story: list(angles)})[0])


def _story(story: str, angles: Sequence[AngleTally], all_neg: int, shown: Entry | None = None) -> BrandStory:
    best, total = shown or best_first([entry for angle in angles for entry in angle.sample])[0], _total(angles)
    return BrandStory(
        story=story,
        headline=best.headline,
        url=web_link(best.url),
        items=total.items,
        neg=total.neg,
        message_id=best.id,
        neg_share=round(total.neg / max(all_neg, 1), 4),
    )


def _worst(stories: dict[str, list[AngleTally]]) -> list[Entry]:
    """The worst item of each angle, the angles with most negative items first. Stories take turns."""
    ranked = []
    for angles in stories.values():
        bad = [((angle.count.neg, badness(angle.worst)), angle.worst) for angle in angles if angle.worst]
        bad.sort(key=lambda pair: pair[0], reverse=True)
        neg = sum(weight[0] for weight, _ in bad)
        ranked += [((neg / (turn + 1) ** 2, weight), entry) for turn, (weight, entry) in enumerate(bad)]
    return [entry for _, entry in sorted(ranked, key=lambda pair: pair[0], reverse=True)[:MAX_WORST]]


def _total(angles: Sequence[AngleTally]) -> ToneCount:
    return ToneCount(sum(angle.count.items for angle in angles), sum(angle.count.neg for angle in angles))

"""What a story's page shows: all of it where it is served, and what the report holds of it in the offline file."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from buzz.briefing.account import StoryAccount
from buzz.briefing.records import Angle, Sample, Story, outlets_of
from buzz.models.times import HOUR, MINUTE, from_iso, hour_of
from buzz.render.dashboard.briefing import BriefingView
from buzz.render.dashboard.charts import Axis, Series, hour_axis
from buzz.render.languages import across_languages
from buzz.render.times import span_text
from buzz.render.wording import Wording, timeline_angles
from buzz.stories.languages.sides import MAX_ONLY

MAX_STEPS = 96
_MARGIN = 3 * HOUR  # of the curve, either side of the items
_STEP_HOURS = (1, 2, 3, 6, 12, 24)


@dataclass(frozen=True)
class Stop:
    """One source on a story's way."""

    source: str
    at: str
    lag: str  # empty for the first, and for all if the origin is not known
    items: int
    dots: str  # an SVG path, 100 wide, with a dot where it had items


@dataclass(frozen=True)
class StoryView:
    story: Story | StoryAccount  # its headline, categories and age
    size: str
    angles: Sequence[Angle]
    free_angles: Sequence[Sample]
    axis: Axis
    curve: Series
    way: list[Stop]
    languages: list[str]  # which had it first, and what only the other says

    @property
    def turns(self) -> list[Angle]:
        return timeline_angles(self.angles)


def curve_steps(story: StoryAccount, now: int) -> range:
    first, last = (hour_of(from_iso(item.at)) for item in (story.items[0], story.items[-1]))
    start, end = first - _MARGIN, max(min(last + _MARGIN, hour_of(now)), last) + HOUR
    hours = next((hours for hours in _STEP_HOURS if end - start <= MAX_STEPS * hours * HOUR), _STEP_HOURS[-1])
    return range(start, end, hours * HOUR)


def whole_story_view(story: StoryAccount, steps: range, collected: Collection[int], words: Wording) -> StoryView:
    times = defaultdict(list)
    for item in story.items:
        times[item.source].append(from_iso(item.at))
    counts = Counter((at - steps.start) // steps.step for own in times.values() for at in own)
    axis, say = hour_axis(steps, collected, words), words.say
    name = say("Items an hour") if steps.step == HOUR else say("Items in {n} hours", n=steps.step // HOUR)
    return StoryView(
        story=story,
        size=words.size(story.item_count, len(outlets_of(story))),
        angles=story.angles,
        free_angles=story.free_angles,
        axis=axis,
        curve=axis.series(name, [counts[step] for step in range(len(steps))]),
        way=_way(story, [len(times[source]) for source in story.sources], times, steps, words),
        languages=across_languages(story.languages, say, MAX_ONLY, story.origin_known),
    )


def reported_story_view(story: Story, briefing: BriefingView) -> StoryView:
    words = briefing.words
    return StoryView(
        story=story,
        size=words.story_size(story),
        angles=words.turns(story),
        free_angles=words.report.samples_of("free_angle", story.story),
        axis=briefing.axis,
        curve=briefing.axis.series(words.say("Items an hour"), story.curve),
        way=_way(story, story.source_items, {}, briefing.hours, words),
        languages=across_languages(words.report.sides_of(story.story), words.say, MAX_ONLY, story.origin_known),
    )


def _way(
    story: Story | StoryAccount, items: Sequence[int], times: Mapping[str, list[int]], steps: range, words: Wording
) -> list[Stop]:
    stops, began = [], from_iso(story.source_times[0])
    for at, source, count in zip(story.source_times, story.sources, items, strict=True):
        minutes = (from_iso(at) - began) // MINUTE if story.origin_known else 0
        shares = ((time - steps.start) / (len(steps) * steps.step) for time in (from_iso(at), *times.get(source, ())))
        dots = "".join(f"M{place} 0h0" for place in sorted({max(round(100 * share), 0) for share in shares}))
        stops.append(Stop(source, at, f"+{span_text(minutes, words.say)}" if minutes > 0 else "", count, dots))
    return stops

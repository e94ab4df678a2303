"""The one account of a story: what its report says of it, and its timeline for the rest."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, field, structs

from buzz.briefing.free_angles import free_angles
from buzz.briefing.quotes import samples_of
from buzz.briefing.records import Angle, Report, Sample, Stage, Story, Time
from buzz.briefing.timelines import Timeline, in_time_order
from buzz.models.alert import Verdict
from buzz.models.entry import Entry

_AS_REPORTED = (
    *("headline", "message_id", "url", "category", "categories", "routine", "began", "origin_known"),
    *("stage", "outlook", "advice", "verdict", "verdict_reason"),
)


class StoryAccount(Timeline, kw_only=True):
    """A story in full. Its counts cover its whole life. What only a report can judge is null if none lists it."""

    began: Annotated[Time | None, Meta(description="Null if unsure.")]  # type: ignore[assignment]
    as_of: Annotated[Time | None, Meta(description="The end of the report whose account this is.")] = None
    origin_known: bool = False
    stage: Stage | None = None
    outlook: float | None = None
    advice: str = ""
    verdict: Verdict | None = None
    verdict_reason: str = ""
    turns: list[Angle] = field(default_factory=list)
    free_angles: list[Sample] = field(default_factory=list)


def unlisted_account(timeline: Timeline, entries: Sequence[Entry] = ()) -> StoryAccount:
    """`entries` are those of its items that the working sets still hold."""
    return StoryAccount(
        **structs.asdict(timeline),
        turns=[angle for angle in timeline.angles if angle.turn],
        free_angles=samples_of("free_angle", timeline.story, free_angles(entries)),
    )


def listed_account(timeline: Timeline, report: Report, story: Story) -> StoryAccount:
    """Sources that had it only outside the report's hours follow the report's."""
    times = dict(zip(story.sources, story.source_times, strict=True))
    for source, at in zip(timeline.sources, timeline.source_times, strict=True):
        times.setdefault(source, at)
    shown = {angle.angle: angle for angle in report.angles_of(story.story)}
    angles = in_time_order(_as_shown(angle, shown.get(angle.angle), report) for angle in timeline.angles)
    return structs.replace(
        unlisted_account(timeline),
        **{name: getattr(story, name) for name in _AS_REPORTED},
        sources=list(times),
        source_times=list(times.values()),
        angles=angles,
        languages=report.sides_of(story.story) or timeline.languages,
        as_of=report.window.end,
        turns=[angle for angle in angles if angle.turn],
        free_angles=report.samples_of("free_angle", story.story),
    )


def _as_shown(whole: Angle, shown: Angle | None, report: Report) -> Angle:
    """Within its own hours, the report says which angles are turns."""
    if shown is None:
        judged = report.window.start <= whole.at < report.window.end
        return structs.replace(whole, turn=False, weight=0) if judged else whole
    return structs.replace(shown, story=whole.story, sources=whole.sources, items=whole.items, outlets=whole.outlets)

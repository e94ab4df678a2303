"""Times, sizes and a story's way across sources, as every view of a story words them."""

from collections.abc import Sequence
from datetime import datetime, tzinfo
from itertools import takewhile

from buzz.briefing.account import StoryAccount
from buzz.briefing.records import Angle, Sample, Story, outlets_of
from buzz.models.times import MINUTE, from_iso
from buzz.render.document import Line, entry, link
from buzz.render.names import category_name, code_names, n_items, n_sources
from buzz.render.phrases import Phrases
from buzz.text.plain import one_line

ARROWS = {"warming": "↑", "steady": "→", "cooling": "↓", "emerging": "↑", "peaking": "→", "fading": "↓"}
_PATH_STEPS = 4
_FREE_ANGLE = 160
_FEW_ANGLES = 12


def timeline_angles(angles: Sequence[Angle]) -> list[Angle]:
    """What a timeline lists. An earlier release marked no turns, so the widest angles then stand in for them."""
    widest = sorted(angles, key=lambda angle: -angle.items)[:_FEW_ANGLES]
    return [angle for angle in angles if angle.turn] or [angle for angle in angles if angle in widest]


class Wording:
    def __init__(self, language: str, zone: tzinfo) -> None:
        self.zone = zone
        self.say = Phrases(language)
        self.names = code_names(self.say)

    def day(self, time: str) -> str:
        return self.say("{time:%b} {time.day}", time=self.local(time))

    def time(self, time: str) -> str:
        return f"{self.day(time)} {self.clock(time)}"

    def clock(self, time: str) -> str:
        return f"{self.local(time):%H:%M}"

    def size(self, items: int, sources: int) -> str:
        return self.say("{items}, {sources}", items=n_items(items, self.say), sources=n_sources(sources, self.say))

    def category(self, category: str | None) -> str:
        return category_name(category, self.say) if category else ""

    def stage(self, story: Story) -> str:
        """Empty for a story that a first poll found under way."""
        return "" if story.backlog else f"{ARROWS[story.stage]} {self.names[story.stage]}"

    def kind(self, story: Story | StoryAccount) -> str:
        if story.routine:
            return self.say("routine")
        return self.say.join(map(self.category, story.categories)) or self.category(story.category)

    def free_angle(self, sample: Sample) -> Line:
        text, source = one_line(sample.headline, _FREE_ANGLE), one_line(sample.source, 40)
        return entry(self.say.aside(text, source), link(sample.url))

    def carriers(self, angle: Angle, named: int = 1) -> str:
        """Its size. Up to `named` sources are given by name."""
        if len(angle.sources) > named:
            return self.size(angle.items, len(outlets_of(angle)))
        sources = self.say.join(one_line(source, 40) for source in angle.sources)
        if angle.items == 1:
            return sources
        return self.say("{items}, {sources}", items=n_items(angle.items, self.say), sources=sources)

    def way(self, story: Story | StoryAccount) -> str:
        """Where it was first and how it crossed platforms. If its origin is not known, only who carries it."""
        say, sources, times = self.say, story.sources, story.source_times
        if not story.origin_known:
            return self.say.labelled(say("Carried by"), self._some([one_line(name, 40) for name in sources]))
        first = from_iso(times[0])
        lags = [(one_line(name, 40), (from_iso(at) - first) // MINUTE) for name, at in zip(sources, times, strict=True)]
        tied = [name for name, _ in takewhile(lambda step: step[1] == 0, lags)]
        start = {"source": self._some(tied), "time": self.time(times[0])}
        if len(tied) > 1:
            steps = [say("First on {source} together, {time}", **start)]
        else:
            steps = [say("First on {source}, {time}", **start)]
        later = list(takewhile(lambda step: step[1] > 0, lags[len(tied) : _PATH_STEPS]))
        for name, minutes in later:
            if minutes < 90:
                steps.append(say("{source} +{n} min", source=name, n=minutes))
            else:
                steps.append(say("{source} +{n} h", source=name, n=round(minutes / 60)))
        if rest := len(lags) - len(tied) - len(later):
            steps.append(say("{n} more", n=rest))
        return " → ".join(steps)

    def _some(self, names: Sequence[str]) -> str:
        shown, rest = self.say.join(names[:_PATH_STEPS]), len(names) - _PATH_STEPS
        return self.say("{names} and {n} more", names=shown, n=rest) if rest > 0 else shown

    def local(self, time: str) -> datetime:
        return datetime.fromisoformat(time).astimezone(self.zone)

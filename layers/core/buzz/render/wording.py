"""Times, sizes and a story's way across sources, as every view of a story words them."""

from collections.abc import Sequence
from datetime import datetime, tzinfo
from itertools import takewhile

from buzz.briefing.records import Angle, outlets_of
from buzz.models.times import MINUTE, from_iso
from buzz.render.names import category_name, code_names, n_items, n_sources
from buzz.render.phrases import Phrases
from buzz.text.plain import one_line

_PATH_STEPS = 4


class Wording:
    def __init__(self, language: str, zone: tzinfo) -> None:
        self.zone = zone
        self.say = Phrases(language)
        self.names = code_names(self.say)

    def day(self, time: str) -> str:
        return self.say("{time:%b} {time.day}", time=self._local(time))

    def time(self, time: str) -> str:
        local = self._local(time)
        return f"{self.day(time)} {local.hour:02}:{local.minute:02}"

    def labelled(self, label: str, text: str) -> str:
        return self.say("{label}: {text}", label=label, text=text)

    def size(self, items: int, sources: int) -> str:
        return self.say("{items}, {sources}", items=n_items(items, self.say), sources=n_sources(sources, self.say))

    def category(self, category: str | None) -> str:
        return category_name(category, self.say) if category else ""

    def carriers(self, angle: Angle, named: int = 1) -> str:
        """Its size. Up to `named` sources are given by name."""
        if len(angle.sources) > named:
            return self.size(angle.items, len(outlets_of(angle)))
        sources = self.say.join(one_line(source, 40) for source in angle.sources)
        if angle.items == 1:
            return sources
        return self.say("{items}, {sources}", items=n_items(angle.items, self.say), sources=sources)

    def way(self, sources: Sequence[str], times: Sequence[str], from_start: bool) -> str:
        """Where a story was first and how it crossed platforms. `from_start` says that it is no older than `times`."""
        say, first = self.say, from_iso(times[0])
        lags = [(one_line(name, 40), (from_iso(at) - first) // MINUTE) for name, at in zip(sources, times, strict=True)]
        tied = [name for name, _ in takewhile(lambda step: step[1] == 0, lags)]
        start = {"source": say.join(tied[:_PATH_STEPS]), "time": self.time(times[0])}
        if len(tied) > _PATH_STEPS:
            start["source"] = say("{names} and {n} more", names=start["source"], n=len(tied) - _PATH_STEPS)
        if not from_start:
            steps = [say("On {source} by {time}", **start)]
        elif len(tied) > 1:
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

    def _local(self, time: str) -> datetime:
        return datetime.fromisoformat(time).astimezone(self.zone)

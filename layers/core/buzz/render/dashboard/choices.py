"""What the served views of the reports can be narrowed to, and what is chosen now."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from buzz.briefing.scope import Scope
from buzz.render.dashboard.links import SiteLinks
from buzz.render.wording import Wording


class Chosen(NamedTuple):
    """A filter that is on."""

    text: str
    without: str  # the address of the same view with it taken off


@dataclass(frozen=True)
class Choices:
    day: date | None  # None for the latest report
    days: Sequence[date]
    scope: Scope
    categories: Sequence[str]
    groups: Sequence[str]

    @property
    def earlier(self) -> date | None:
        return max((day for day in self.days if day < (self.day or self.days[-1])), default=None)

    @property
    def later(self) -> date | None:
        """None leads to the latest report, which stands for the day that is under way."""
        return min((day for day in self.days[:-1] if self.day and day > self.day), default=None)

    def toggled(self, category: str, links: SiteLinks) -> str:
        """The address with the category added or taken off. Asking for one ends its exclusion."""
        wanted, excluded = self.scope.interests.categories ^ {category}, self.scope.interests.excluded - {category}
        return links.here(category=",".join(sorted(wanted)), exclude_category=",".join(sorted(excluded)))

    def chosen(self, words: Wording, links: SiteLinks) -> Iterator[Chosen]:
        """All but the categories that are asked for, whose own chips show it."""
        say, scope = words.say, self.scope
        for parameter, label, names in (
            ("exclude_category", say("Without"), sorted(scope.interests.excluded)),
            ("watch", say("Watch list"), scope.watch),
            ("tag", say("Source"), scope.tags),
            ("word", say("Word"), scope.words),
        ):
            for name in names:
                rest = ",".join(other for other in names if other != name)
                shown = words.category(name) if parameter == "exclude_category" else name
                yield Chosen(say.labelled(label, shown), links.here(**{parameter: rest}))
        if scope.interests.routine:
            yield Chosen(say("With routine stories"), links.here(routine=None))
        if links.asked.get("muted"):
            yield Chosen(say("With muted stories"), links.here(muted=None))
        if links.asked.get("view") == "own":
            yield Chosen(say("Your own data (private)"), links.here(view=None))

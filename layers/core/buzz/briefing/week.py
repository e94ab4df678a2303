"""A week's biggest stories. Each stands once, on its biggest day, with its run over the other days."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from buzz.briefing.records import Report, Story
from buzz.stories.book import StoryBook

STORIES_A_DAY = 5


class Listed(NamedTuple):
    """A story as one day's report has it."""

    day: date
    story: Story


@dataclass(frozen=True)
class Run:
    days: list[Listed]  # oldest first

    @property
    def peak(self) -> Listed:
        return max(self.days, key=lambda one: one.story.items)


@dataclass(frozen=True)
class Week:
    dates: list[date]  # all seven, oldest first
    reports: dict[date, Report]  # newest first, of the days that have one
    runs: list[Run]

    def on(self, day: date) -> list[Run]:
        runs = (run for run in self.runs if run.peak.day == day)
        return sorted(runs, key=lambda run: run.peak.story.rank)[:STORIES_A_DAY]


def runs_in(reports: Mapping[date, Report], book: StoryBook, muted: Collection[str]) -> list[Run]:
    """Newest day first, since a later report knows the ids under which a story was listed before."""
    runs: list[Run] = []
    by_name: dict[str, Run] = {}
    for day, report in reports.items():
        for story in report.news():
            if (heir := book.story_of(story.story)) in muted:
                continue
            if not (run := by_name.get(heir) or by_name.get(story.story)):
                runs.append(run := Run([]))
            if not run.days or run.days[0].day != day:  # two of one day may have merged since
                run.days.insert(0, Listed(day, story))
            for name in (heir, story.story, *story.merged):
                by_name.setdefault(name, run)
    return runs

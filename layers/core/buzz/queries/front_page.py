"""What was hot in one category or watch group, which report tells of a story, and when was anything collected?"""

from collections.abc import Collection
from typing import NamedTuple

from msgspec import structs

from buzz.adapters.stores.archive_scan import hours_with_items
from buzz.briefing.records import Report, Story
from buzz.briefing.scope import Scope
from buzz.briefing.timelines import Timeline
from buzz.config.interests import Interests
from buzz.models.times import day_of, from_iso
from buzz.queries.periods import Span
from buzz.queries.reports import has_expired_hours, scoped_report, span_of
from buzz.queries.stored_data import StoredData
from buzz.render.sentences import read_report

MAX_RANKED_ANEW = 30_000  # items of a report; the web function has neither the time nor the memory for many more


class Narrowed(NamedTuple):
    report: Report
    sifted: bool = False  # it holds only what the stored report had, not the best of all that there was


def narrowed_report(data: StoredData, whole: Report, category: str | None, watch: str | None) -> Narrowed:
    if not (category or watch):
        return Narrowed(whole)
    span = span_of(data, whole.window)
    if whole.summary.items > MAX_RANKED_ANEW or has_expired_hours(data, span):
        return Narrowed(_sifted(whole, category, watch), sifted=True)
    interests = Interests(categories=frozenset([category] if category else []))
    scope = Scope(watch=(watch,) if watch else (), interests=interests)
    return Narrowed(scoped_report(data, span, scope, covers="own" if whole.window.covers == "own" else "news"))


def last_told(data: StoredData, story: Timeline) -> tuple[Report, Story] | None:
    """The latest report if it lists the story, or else that of its last or first day."""
    days = (day_of(from_iso(at), data.config.zone) for at in (story.items[-1].at, story.began))
    for day in (None, *dict.fromkeys(days)):
        stored = data.report(day)
        for report in map(read_report, filter(None, (stored.document, stored.own) if stored else ())):
            if told := next((one for one in report.stories if one.story in story.names), None):
                return report, told
    return None


def collected_hours(data: StoredData, span: Span) -> Collection[int]:
    return frozenset(hours_with_items(data.bucket, *span))


def _sifted(report: Report, category: str | None, watch: str | None) -> Report:
    watched = {sample.story for sample in report.samples_of("watch", watch or "")}
    watched |= {alert.story for alert in report.alerts if watch in alert.watch}
    stories = [
        story
        for story in report.stories
        if category in (None, story.category) and not (watch and watched.isdisjoint({story.story, *story.merged}))
    ]
    names = {name for story in stories for name in (story.story, *story.merged)}
    return structs.replace(
        report,
        stories=stories,
        keywords=[keyword for keyword in report.keywords if keyword.story in names],
        alerts=[alert for alert in report.alerts if alert.story in names],
        watch=[section for section in report.watch if watch in (None, section.label)],
        subtopics=[],
    )

"""The front page, a story, the sources, and the offline file."""

import msgspec
from aws_lambda_powertools.event_handler.api_gateway import Router

from buzz.adapters.stores.report_store import DASHBOARD_KEY, reported_days
from buzz.api.calls import Reply, call_of, text_reply
from buzz.api.pages.visit import Visit, page
from buzz.briefing.records import Report, SourceRow
from buzz.config.interests import category_name
from buzz.models.errors import NotFound, WrongCall
from buzz.models.times import from_iso
from buzz.queries.brands import group_labels
from buzz.queries.front_page import collected_hours, last_told, narrowed_report
from buzz.queries.periods import Span, read_day
from buzz.queries.reports import daily_report
from buzz.queries.story import whole_story
from buzz.queries.written import written_on
from buzz.render.dashboard.briefing import BriefingView, Choices, source_rows
from buzz.render.dashboard.story import curve_steps, whole_story_view
from buzz.render.languages import story_in
from buzz.render.sentences import Sentences, read_report
from buzz.render.written import MachineText
from buzz.sources.polling.health import SICK
from buzz.text.watch.watch_list import WatchList

router = Router()


@page(router, "/", "briefing")
def front_page(visit: Visit) -> Reply:
    data, choices = visit.data, _choices(visit)
    stored = daily_report(data, choices.day) if choices.day else data.latest
    own = read_report(stored.own) if stored.own else None
    whole = own if own and visit.asked.get("view") == "own" else stored.record
    report, sifted = narrowed_report(data, whole, choices.category, choices.watch)
    collected = collected_hours(data, Span(from_iso(report.window.curve_start), from_iso(report.window.end) + 1))
    return visit.show(
        "briefing", briefing=BriefingView(_told(visit, report), collected), choices=choices, sifted=sifted, own=own
    )


@page(router, "/story/<name>", "briefing")
def story_page(visit: Visit, name: str) -> Reply:
    data, story = visit.data, whole_story(visit.data, name)
    story = story_in(visit.say.language, story, story.languages)
    steps = curve_steps(story, call_of(router).now)
    report, reported = last_told(data, story) or (None, None)
    angle, source = visit.asked.get("angle"), visit.asked.get("source")
    return visit.show(
        "story",
        story=whole_story_view(story, steps, collected_hours(data, Span(steps.start, steps.stop)), visit.words),
        machine=MachineText(written_on(data.bucket, data.config, story), visit.words),
        reported=reported,
        told=report and _told(visit, report),
        listing=visit.listing(
            [one for one in story.items if angle in (None, one.angle) and source in (None, one.source)]
        ),
        sampled=len(story.items) < story.item_count,
    )


@page(router, "/sources", "sources")
def sources_page(visit: Visit) -> Reply:
    latest = visit.data.latest
    report, sick = latest.record, [row["name"] for row in latest.rows("sources") if row["state"] in SICK]
    report.sources, report.summary.sick_sources = msgspec.convert(latest.rows("sources"), list[SourceRow]), sick
    return visit.show("sources", told=_told(visit, report), rows=source_rows(report))


@page(router, f"/{DASHBOARD_KEY}", "briefing")
def offline_file(visit: Visit) -> Reply:
    if stored := visit.data.dashboard():
        return text_reply(stored.decode(), "text/html")
    raise NotFound(visit.data.no_report)


def _choices(visit: Visit) -> Choices:
    data, config, asked = visit.data, visit.data.config, visit.asked
    category = category_name(asked["category"]) if "category" in asked else None
    if category not in (None, *config.categories):
        raise WrongCall(f"there is no such category; there are {', '.join(config.categories)}")
    return Choices(
        day=read_day(data, asked["day"]) if "day" in asked else None,
        days=reported_days(data.bucket),
        category=category,
        categories=config.categories,
        watch=group_labels(config, [asked["watch"]])[0] if "watch" in asked else None,
        groups=group_labels(config) if WatchList(config).groups else [],
    )


def _told(visit: Visit, report: Report) -> Sentences:
    return Sentences(report, visit.say.language, visit.words.zone)

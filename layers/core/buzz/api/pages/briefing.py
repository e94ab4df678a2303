"""The front page, a story, the sources, and the offline file."""

from datetime import date

import msgspec
from aws_lambda_powertools.event_handler.api_gateway import Router

from buzz.adapters.stores.archive_scan import hours_with_items
from buzz.adapters.stores.report_store import DASHBOARD_KEY, reported_days
from buzz.api.calls import Reply, call_of, text_reply
from buzz.api.pages.visit import Visit, page
from buzz.briefing.records import Report, SourceRow
from buzz.models.errors import NotFound
from buzz.models.times import from_iso
from buzz.queries.reports import answer
from buzz.queries.request import Request, group_labels
from buzz.queries.story import story_account
from buzz.queries.written import written_on
from buzz.render.dashboard import sheets
from buzz.render.dashboard.briefing import BriefingView, Choices, source_rows
from buzz.render.dashboard.story import curve_steps, whole_story_view
from buzz.render.languages import story_in
from buzz.render.sentences import Sentences
from buzz.render.written import MachineText
from buzz.sources.polling.health import SICK
from buzz.text.watch.watch_list import WatchList

router = Router()


@page(router, "/", "briefing")
def front_page(visit: Visit) -> Reply:
    data, request = visit.data, visit.request()
    reports = answer(data, request)
    report = reports.own if reports.own and visit.asked.get("view") == "own" else reports.news
    collected = set(hours_with_items(data.bucket, from_iso(report.window.curve_start), from_iso(report.window.end) + 1))
    briefing, choices = BriefingView(_told(visit, report), collected), _choices(visit, request)
    return visit.show(
        "briefing", briefing=briefing, choices=choices, sifted=report.window.sifted, own=reports.own, marks=visit.marks
    )


@page(router, "/story/<name>", "briefing")
def story_page(visit: Visit, name: str) -> Reply:
    data = visit.data
    story, report, reported = story_account(data, name, visit.request())
    story = story_in(visit.say.language, story, story.languages)
    steps = curve_steps(story, call_of(router).now)
    angle, source = visit.asked.get("angle"), visit.asked.get("source")
    return visit.show(
        "story",
        story=whole_story_view(story, steps, set(hours_with_items(data.bucket, steps.start, steps.stop)), visit.words),
        machine=MachineText(written_on(data.bucket, data.config, story), visit.words),
        reported=reported,
        marks=visit.marks,
        told=report and _told(visit, report),
        listing=visit.listing(
            [one for one in story.items if angle in (None, one.angle) and source in (None, one.source)]
        ),
        sampled=len(story.items) < story.item_count,
    )


@page(router, "/sources", "sources")
def sources_page(visit: Visit) -> Reply:
    latest = visit.data.latest
    report, sick = latest.news, [row["name"] for row in latest.rows("sources") if row["state"] in SICK]
    report.sources, report.summary.sick_sources = msgspec.convert(latest.rows("sources"), list[SourceRow]), sick
    rows = source_rows(report)
    lists = {"sources": lambda: sheets.sources(rows, visit.words)}
    return visit.show("sources", lists=lists, told=_told(visit, report), rows=rows)


@page(router, f"/{DASHBOARD_KEY}", "briefing")
def offline_file(visit: Visit) -> Reply:
    if stored := visit.data.bucket.get(DASHBOARD_KEY):
        return text_reply(stored.decode(), "text/html")
    raise NotFound(visit.data.no_report)


def _choices(visit: Visit, request: Request) -> Choices:
    config, scope = visit.data.config, request.scope
    return Choices(
        day=request.when if isinstance(request.when, date) else None,
        days=reported_days(visit.data.bucket),
        category=min(scope.interests.categories, default=None),
        categories=config.categories,
        watch=next(iter(scope.watch), None),
        groups=group_labels(config) if WatchList(config).groups else [],
    )


def _told(visit: Visit, report: Report) -> Sentences:
    return Sentences(report, visit.say.language, visit.words.zone)

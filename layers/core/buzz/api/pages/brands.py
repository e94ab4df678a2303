"""The brands page, and the items behind its figures."""

from typing import cast, get_args

from aws_lambda_powertools.event_handler.api_gateway import Router

from buzz.adapters.stores.archive_scan import hours_with_items
from buzz.api.calls import Reply
from buzz.api.pages.visit import Visit, page
from buzz.api.routes.brands import affordable_span
from buzz.models.entry import Tone
from buzz.models.errors import Reason, WrongCall
from buzz.models.times import day_of, iso
from buzz.queries.brands import Figure, brand_items, brand_report
from buzz.queries.request import group_labels
from buzz.render.brands.sheets import brand_lists, item_sheet
from buzz.render.brands.wording import standing_names
from buzz.render.dashboard.brands import brands_view
from buzz.text.watch.watch_file import WATCH_FILE
from buzz.text.watch.watch_list import WatchList

DEFAULT_PERIOD = "7d"

router = Router()


@page(router, "/brands", "brands")
def brands_page(visit: Visit) -> Reply:
    data, say, since = visit.data, visit.say, visit.asked.get("since", DEFAULT_PERIOD)
    if not WatchList(data.config).groups:
        hint = say("Write a watch group for each brand in {file}, and push the configuration.", file=WATCH_FILE)
        return visit.show("problem", section="brands", heading=say("No brands are watched yet"), reason=hint, detail="")
    span = affordable_span(data, since, visit.asked.get("until"))
    collected = {day_of(hour, data.config.zone) for hour in hours_with_items(data.bucket, *span)}
    report = brand_report(data, span)
    view = brands_view(report, group_labels(data.config), collected, visit.words)
    days = [day_of(at, data.config.zone) for at in (span.start, span.end - 1)]
    return visit.show("brands", lists=brand_lists(report, say, visit.words.zone), brands=view, since=since, days=days)


@page(router, "/brands/items", "brands")
def items_page(visit: Visit) -> Reply:
    data, asked = visit.data, visit.asked
    if asked.get("tone") not in (None, *get_args(Tone)):
        raise WrongCall(Reason("{name} must be one of {known}", name="tone", known=", ".join(get_args(Tone))))
    span = affordable_span(data, asked.get("since", DEFAULT_PERIOD), asked.get("until"))
    figure = Figure("before" in asked, cast(Tone | None, asked.get("tone")), source=asked.get("source"))
    items = brand_items(data, span, [asked["group"]] if "group" in asked else [], figure=figure)
    return visit.show(
        "brand_items",
        lists={"items": lambda: item_sheet(items, visit.say, visit.words.zone)},
        listing=visit.listing(items),
        start=iso(span.start),
        end=iso(span.end - 1),
        standings=standing_names(visit.say),
    )

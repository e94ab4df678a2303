"""The brand report as tables to hand on."""

from collections.abc import Sequence
from datetime import datetime, tzinfo
from functools import partial

from buzz.brands.records import Brand, BrandItem, BrandReport
from buzz.models.times import from_iso
from buzz.render.brands.wording import notes, period_names, standing_names
from buzz.render.names import code_names
from buzz.render.phrases import Phrases
from buzz.render.workbook import Column, Lists, Sheet

FIGURE_COLUMNS = Brand.__struct_fields__[: Brand.__struct_fields__.index("days")]


def brand_sheets(report: BrandReport, items: Sequence[BrandItem], say: Phrases, zone: tzinfo) -> list[Sheet]:
    brands, group = report.brands, Column(say("Group"), 20)
    counts = Column(say("Items")), Column(say("Negative"))
    story = Column(say("Headline"), 70), Column(say("Link"), 40), Column(say("Story"), 18)
    period, before = period_names(report, say)
    about = [
        say("Brands, {period}", period=period),
        say("The period before is {before}. Times are in {zone}.", before=before, zone=report.timezone),
        *notes(report, say),
    ]
    return [
        _figures(brands, say),
        Sheet(
            say("Days"),
            [group, Column(say("Day"), 12, "yyyy-mm-dd"), *counts],
            [(brand.group, day.date, day.items, day.neg) for brand in brands for day in brand.days],
        ),
        Sheet(
            say("Sources"),
            [group, Column(say("Source"), 24), *counts],
            [(brand.group, row.source, row.items, row.neg) for brand in brands for row in brand.sources],
        ),
        Sheet(
            say("Main stories"),
            [group, *counts, *story],
            [(b.group, row.items, row.neg, row.headline, row.url, row.story) for b in brands for row in b.stories],
        ),
        item_sheet([item for brand in brands for item in brand.worst], say, zone)._replace(title=say("Worst items")),
        item_sheet(items, say, zone),
        Sheet(say("Notes"), [Column(say("Notes"), 120)], [(line,) for line in about]),
    ]


def brand_lists(report: BrandReport, say: Phrases, zone: tzinfo) -> Lists:
    """The first sheets of the workbook, each on its own."""

    def sheet(place: int) -> Sheet:
        return brand_sheets(report, [], say, zone)[place]

    return {name: partial(sheet, place) for place, name in enumerate(("brands", "days", "sources", "stories", "worst"))}


def item_sheet(items: Sequence[BrandItem], say: Phrases, zone: tzinfo) -> Sheet:
    tones, standings = code_names(say), standing_names(say)
    columns = [
        Column(say("Group"), 20),
        Column(say("Time"), 17, "yyyy-mm-dd hh:mm"),
        Column(say("Source"), 18),
        Column(say("Headline"), 70),
        Column(say("Tone")),
        Column(say("Stars"), 8),
        Column(say("Counted as"), 14),
        Column(say("Link"), 40),
        Column(say("Story"), 18),
        Column("message_id", 30),
    ]
    rows = [
        (
            *(item.group, datetime.fromtimestamp(from_iso(item.produced_at), zone), item.source, item.headline),
            *(item.tone and tones[item.tone], item.rating, standings[item.standing]),
            *(item.url, item.story, item.message_id),
        )
        for item in items
    ]
    return Sheet(say("Items"), columns, rows)


def _figures(brands: Sequence[Brand], say: Phrases) -> Sheet:
    columns = {
        "group": Column(say("Group"), 20),
        "items": Column(say("Items")),
        "originals": Column(say("Originals")),
        "copies": Column(say("Copies")),
        "spam": Column(say("Spam")),
        "share": Column(say("Share of voice"), 16, "0.0%"),
        "neg": Column(say("Negative")),
        "pos": Column(say("Positive")),
        "change": Column(say("Change"), 12, "+0%;-0%;0%"),
    }
    for name in ("items", "share", "neg", "pos"):
        columns[f"before_{name}"] = columns[name]._replace(
            title=say("{figure} before", figure=columns[name].title), width=22
        )
    rows = [[getattr(brand, name) for name in columns] for brand in brands]
    return Sheet(say("Brands"), list(columns.values()), rows)

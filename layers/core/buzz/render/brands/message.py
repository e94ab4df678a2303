"""The weekly brand report as an email or chat message."""

from shlex import quote
from zoneinfo import ZoneInfo

import msgspec

from buzz.brands.records import Brand, BrandReport, BrandShare
from buzz.brands.turns import main_turns
from buzz.models.times import day_of, from_iso
from buzz.render.brands.wording import (
    SetTable,
    change,
    day_name,
    notes,
    part_of_negatives,
    period_names,
    promotion,
    set_tables,
    share_texts,
    stay,
)
from buzz.render.document import Bar, Block, Document, Kind, Line, block, chart, entry, heading, link
from buzz.render.names import items_and_parts, n_items
from buzz.render.phrases import Phrases
from buzz.render.times import clock_text
from buzz.text.plain import one_line

MAX_DETAILED, SOURCES, STORIES, WORST, TURNS = 20, 6, 3, 3, 5
MAX_CHARTED = 6  # brands; Gmail cuts off a message of more than about 100 KB


def brand_document(report: BrandReport, key: str, say: Phrases) -> Document:
    """`key` is where the bucket has the whole report."""
    period, before = period_names(report, say)
    subject = say("Brands, {period}", period=period)
    silent = [one_line(brand.group, 40) for brand in report.brands if not (brand.items or brand.before_items)]
    overview = block(
        say("Against {before}:", before=before) if report.comparable and len(silent) < len(report.brands) else "",
        *(line for table in set_tables(report, say) for line in _side_by_side(table, report, say)),
        say("Not mentioned: {groups}", groups=say.join(silent)) if silent else "",
    )
    detailed = [brand for brand in report.brands if brand.items][:MAX_DETAILED]
    details = [[_details(brand, report, say, place < MAX_CHARTED)] for place, brand in enumerate(detailed)]
    closing = block(
        *notes(report, say),
        say("All figures: {key} in the bucket.", key=key),
        Line(say("As a spreadsheet, with every item: "), command=_command(report)),
    )
    blocks = [one for one in (block(*report.verdict), overview, *details, closing) if one]
    return Document(subject, blocks, {"type": "brands", **msgspec.to_builtins(report)})


def _command(report: BrandReport) -> str:
    zone, tags = ZoneInfo(report.timezone), "".join(f" --tag {quote(one_line(tag))}" for tag in report.tags)
    first, last = day_of(from_iso(report.start), zone), day_of(from_iso(report.end) - 1, zone)
    return f"buzz brands --since {first} --until {last}{tags} --out brands.xlsx"


def _side_by_side(table: SetTable, report: BrandReport, say: Phrases) -> Block:
    rows = [(brand, share) for brand, share in table.rows if brand.items or brand.before_items]
    bars = [Bar(one_line(brand.group, 40), share.share, share_texts(share)[0]) for brand, share in rows]
    return block(
        heading(table.title) if rows else "",
        chart(say("Share of voice"), bars[:MAX_DETAILED]) if bars[1:] else "",
        *(entry(_overview(brand, share, report, say)) for brand, share in rows),
    )


def _overview(brand: Brand, share: BrandShare, report: BrandReport, say: Phrases) -> str:
    items = n_items(brand.items, say)
    if changed := change(brand, report, say):
        items = say.aside(items, say.join([_before(f"{brand.before_items:,}", say), changed]))
    if share.groups < 2:
        return say("{group}: {items}, {neg:,} negative", group=one_line(brand.group, 60), items=items, neg=brand.neg)
    return say(
        "{group}: {items}, {share:.0%} of the voice, {neg:,} negative",
        group=one_line(brand.group, 60),
        items=items,
        share=share.share,
        neg=brand.neg,
    )


def _details(brand: Brand, report: BrandReport, say: Phrases, charted: bool) -> Line:
    def figure(name: str, now: str, before: str) -> str:
        return f"{name} {say.aside(now, _before(before, say)) if report.comparable else now}"

    figures = [
        *(
            figure(say.aside(say("Share of voice"), one_line(share.set or "", 60)), *share_texts(share))
            for share in brand.shares
            if share.groups > 1
        ),
        figure(say("Negative"), f"{brand.neg:,}", f"{brand.before_neg:,}"),
        figure(say("Positive"), f"{brand.pos:,}", f"{brand.before_pos:,}"),
    ]
    sources = [f"{one_line(row.source, 40)} {row.items:,}" for row in brand.sources[:SOURCES]]
    days = [Bar(day_name(day), day.items, f"{day.items:,} / {day.neg:,}", day.neg) for day in brand.days]
    lines = [
        Line(" · ".join(figures)),
        Line(promotion(brand, say)),
        Line(f"{say('Sources')} · {say.join(sources)}"),
        chart(say("Items a day / negative ones, in red"), days if charted else ()),
    ]
    zone, driving = ZoneInfo(report.timezone), brand.drivers[:STORIES]
    others = [story for story in brand.stories[:STORIES] if all(story.story != one.story for one in driving)]
    worst = [item for item in brand.worst if all(item.message_id != one.message_id for one in driving)]
    sections: dict[str, list[tuple[str, str, str | None]]] = {
        say("Turns"): [
            (f"{clock_text(from_iso(turn.at), zone)} {turn.headline}", "", turn.url)
            for turn in main_turns(brand.turns, TURNS)
        ],
        say("Hot lists"): [(say.labelled(row.source, stay(row, say)), "", None) for row in brand.hot_lists],
        say("Behind the negatives"): [(one.headline, part_of_negatives(one, say), one.url) for one in driving],
        say("Other stories") if driving else say("Main stories"): [
            (story.headline, n_items(story.items, say), story.url) for story in others
        ],
        say("Worst items"): [
            (item.headline, f"{item.source} {'★' * (item.rating or 0)}", item.url) for item in worst[:WORST]
        ],
    }
    for title, rows in sections.items():
        lines += [Line(title, Kind.SUBHEADING)] if rows else []
        for text, about, url in rows:
            lines.append(entry(say.aside(one_line(text, 160), one_line(about, 50)), link(url)))
    return heading(
        f"{one_line(brand.group, 60)} · {items_and_parts(brand.items, brand.copies, brand.spam, say)}", *lines
    )


def _before(figure: str, say: Phrases) -> str:
    return say("{figure} the week before", figure=figure)

"""The weekly brand report as an email or chat message."""

from shlex import quote
from zoneinfo import ZoneInfo

import msgspec

from buzz.brands.records import Brand, BrandReport
from buzz.models.times import day_of, from_iso
from buzz.render.brands.wording import change, notes, period_names
from buzz.render.document import Document, Line, block, entry, heading, link
from buzz.render.names import items_and_parts, n_items
from buzz.render.phrases import Phrases
from buzz.text.plain import one_line

MAX_DETAILED, SOURCES, STORIES, WORST = 20, 6, 3, 3


def brand_document(report: BrandReport, key: str, say: Phrases) -> Document:
    """`key` is where the bucket has the whole report."""
    period, before = period_names(report, say)
    subject = say("Brands, {period}", period=period)
    active = [brand for brand in report.brands if brand.items or brand.before_items]
    silent = [one_line(brand.group, 40) for brand in report.brands if not (brand.items or brand.before_items)]
    overview = block(
        heading(say("Against {before}:", before=before)) if report.comparable and active else "",
        *(entry(_overview(brand, report, say)) for brand in active),
        say("Not mentioned: {groups}", groups=say.join(silent)) if silent else "",
    )
    details = [[_details(brand, report, say)] for brand in active[:MAX_DETAILED] if brand.items]
    closing = block(
        *notes(report, say),
        say("All figures: {key} in the bucket.", key=key),
        Line(say("As a spreadsheet, with every item: "), command=_command(report)),
    )
    return Document(subject, [overview, *details, closing], {"type": "brands", **msgspec.to_builtins(report)})


def _command(report: BrandReport) -> str:
    zone, tags = ZoneInfo(report.timezone), "".join(f" --tag {quote(one_line(tag))}" for tag in report.tags)
    first, last = day_of(from_iso(report.start), zone), day_of(from_iso(report.end) - 1, zone)
    return f"buzz brands --since {first} --until {last}{tags} --out brands.xlsx"


def _overview(brand: Brand, report: BrandReport, say: Phrases) -> str:
    items = n_items(brand.items, say)
    if changed := change(brand, report, say):
        items = say.aside(items, say.join([_before(f"{brand.before_items:,}", say), changed]))
    return say(
        "{group}: {items}, {share:.0%} of the voice, {neg:,} negative",
        group=one_line(brand.group, 60),
        items=items,
        share=brand.share,
        neg=brand.neg,
    )


def _details(brand: Brand, report: BrandReport, say: Phrases) -> Line:
    def figure(name: str, now: str, before: str) -> str:
        return f"{name} {say.aside(now, _before(before, say)) if report.comparable else now}"

    figures = [
        figure(say("Share of voice"), f"{brand.share:.0%}", f"{brand.before_share:.0%}"),
        figure(say("Negative"), f"{brand.neg:,}", f"{brand.before_neg:,}"),
        figure(say("Positive"), f"{brand.pos:,}", f"{brand.before_pos:,}"),
    ]
    sources = [f"{one_line(row.source, 40)} {row.items:,}" for row in brand.sources[:SOURCES]]
    lines = [Line(" · ".join(figures)), Line(f"{say('Sources')} · {say.join(sources)}")]
    stories = [(story.headline, n_items(story.items, say), story.url) for story in brand.stories[:STORIES]]
    worst = [(item.headline, f"{item.source} {'★' * (item.rating or 0)}", item.url) for item in brand.worst[:WORST]]
    for title, rows in ((say("Main stories"), stories), (say("Worst items"), worst)):
        lines += [Line(title)] if rows else []
        for headline, about, url in rows:
            named = say.aside(one_line(headline, 160), one_line(about, 50))
            lines.append(entry(named, link(url)))
    return heading(
        f"{one_line(brand.group, 60)} · {items_and_parts(brand.items, brand.copies, brand.spam, say)}", *lines
    )


def _before(figure: str, say: Phrases) -> str:
    return say("{figure} the week before", figure=figure)

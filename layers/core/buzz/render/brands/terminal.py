"""The brand report and its items in the terminal."""

from collections.abc import Iterator, Sequence
from datetime import tzinfo
from zoneinfo import ZoneInfo

from rich.console import Console, RenderableType
from rich.table import Column, Table
from rich.text import Text

from buzz.brands.records import Brand, BrandItem, BrandReport
from buzz.brands.turns import main_turns
from buzz.models.times import from_iso
from buzz.render.brands.wording import (
    SetTable,
    change,
    notes,
    part_of_negatives,
    period_names,
    promotion,
    set_tables,
    share_texts,
    standing_names,
    stay,
)
from buzz.render.names import code_names, items_and_parts, n_items
from buzz.render.phrases import Phrases
from buzz.render.strings import dotted
from buzz.render.terminal.charts import sparkline
from buzz.render.terminal.lines import wrapped
from buzz.render.times import clock_text, full_time_text
from buzz.text.plain import one_line

IN_BRIEF = 3  # stories and worst items of a group that was not named
_TONE_COLOURS = {"neg": "red", "pos": "green", "neu": "dim"}


def print_brands(report: BrandReport, console: Console, say: Phrases, in_full: bool) -> None:
    period, before = period_names(report, say)
    console.print(Text(say("Brands, {period}", period=period), "bold"))
    for sentence in report.verdict:
        console.print(Text(wrapped(sentence, console.width)))
    console.print()
    if report.comparable:
        console.print(Text(say("In brackets: {before}", before=before), "dim"))
    for table in set_tables(report, say):
        console.print(_figures(table, report, say))
    for brand in report.brands:
        if brand.items:
            details = _details(brand, say, ZoneInfo(report.timezone), None if in_full else IN_BRIEF)
            console.print(Text(), *details, sep="\n")
    hint = say("To open a figure, name the group and add --items, --tone, --source, --story or --before.")
    console.print(Text("\n".join(["", *notes(report, say, with_days=False), hint]), "dim"))


def print_brand_items(items: Sequence[BrandItem], console: Console, say: Phrases, zone: tzinfo) -> None:
    tones, standings, is_mixed = code_names(say), standing_names(say), len({item.group for item in items}) > 1
    for item in items:
        facts = dotted(
            full_time_text(item.produced_at, zone),
            one_line(item.group, 30) if is_mixed else "",
            one_line(item.source, 30),
            "★" * (item.rating or 0),
            standings[item.standing] if item.standing != "original" else "",
            say("promotion") if item.promotional else "",
        )
        tone = (f"{tones[item.tone]} ", _TONE_COLOURS[item.tone]) if item.tone else ""
        console.print(Text.assemble((f"{facts} ", "dim"), tone, one_line(item.headline)), soft_wrap=True)
        if item.url:
            console.print(Text(f"  {one_line(item.url)}", "dim"), soft_wrap=True)
    copies, spam = (sum(item.standing == standing for item in items) for standing in ("copy", "spam"))
    console.print(Text(items_and_parts(len(items), copies, spam, say), "bold"))


def _figures(rivals: SetTable, report: BrandReport, say: Phrases) -> Table:
    def beside(now: str, before: str) -> Text:
        return Text.assemble(now, (f" ({before})" if report.comparable else "", "dim"))

    titles = say("Items"), say("Change"), say("Share of voice"), say("Negative"), say("Positive")
    numbers = (Column(title, justify="right", no_wrap=True) for title in titles)
    table = Table(
        Column(Text(rivals.title or say("Group")), overflow="fold"),
        *numbers,
        box=None,
        pad_edge=False,
        header_style="bold",
    )
    for brand, share in rivals.rows:
        table.add_row(
            Text(one_line(brand.group, 40)),
            beside(f"{brand.items:,}", f"{brand.before_items:,}"),
            change(brand, report, say) or "–",
            beside(*share_texts(share)),
            beside(f"{brand.neg:,}", f"{brand.before_neg:,}"),
            beside(f"{brand.pos:,}", f"{brand.before_pos:,}"),
        )
    return table


def _details(brand: Brand, say: Phrases, zone: tzinfo, most: int | None) -> Iterator[RenderableType]:
    count = items_and_parts(brand.items, brand.copies, brand.spam, say)
    curve = [day.items for day in brand.days if not day.partial]
    spark = sparkline(curve, min(len(curve), 30)) if len(curve) > 1 else ""
    yield Text.assemble((one_line(brand.group, 60), "bold"), f"  {count}  ", (spark, "yellow"))
    if brand.promotional:
        yield Text(promotion(brand, say))
    sources = [f"{one_line(row.source, 30)} {row.items:,}" for row in brand.sources[: most and 2 * most]]
    sections = {
        say("Turns"): [
            (f"{clock_text(from_iso(turn.at), zone)} {one_line(turn.headline, 120)}", "")
            for turn in main_turns(brand.turns, most and 2 * most)
        ],
        say("Hot lists"): [
            (say.labelled(one_line(row.source, 30), stay(row, say)), one_line(row.headline, 60))
            for row in brand.hot_lists[: most and 2 * most]
        ],
        say("Behind the negatives"): [
            (one_line(story.headline, 120), part_of_negatives(story, say)) for story in brand.drivers[:most]
        ],
        say("Main stories"): [
            (one_line(story.headline, 120), dotted(n_items(story.items, say), one_line(story.story)))
            for story in brand.stories[:most]
        ],
        say("Worst items"): [
            (one_line(item.headline, 120), f"{one_line(item.source, 30)} {'★' * (item.rating or 0)}")
            for item in brand.worst[:most]
        ],
        say("Sources"): [(" · ".join(sources), "")],
    }
    rows = Table.grid(Column(style="dim", no_wrap=True), Column(overflow="fold"), padding=(0, 2))
    for title, lines in sections.items():
        for place, (text, facts) in enumerate(lines):
            rows.add_row("" if place else title, Text.assemble(text, (f"  {facts}", "dim")))
    yield rows

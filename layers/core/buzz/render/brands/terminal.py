"""The brand report and its items in the terminal."""

from collections.abc import Iterator, Sequence
from datetime import tzinfo

from rich.console import Console, RenderableType
from rich.table import Column, Table
from rich.text import Text

from buzz.brands.records import Brand, BrandItem, BrandReport
from buzz.render.brands.wording import change, notes, period_names, standing_names
from buzz.render.names import code_names, items_and_parts, n_items
from buzz.render.phrases import Phrases
from buzz.render.strings import dotted
from buzz.render.terminal.charts import sparkline
from buzz.render.times import full_time_text
from buzz.text.plain import one_line

IN_BRIEF = 3  # stories and worst items of a group that was not named
_TONE_COLOURS = {"neg": "red", "pos": "green", "neu": "dim"}


def print_brands(report: BrandReport, console: Console, say: Phrases, in_full: bool) -> None:
    period, before = period_names(report, say)
    console.print(Text(say("Brands, {period}", period=period), "bold"))
    if report.comparable:
        console.print(Text(say("In brackets: {before}", before=before), "dim"))
    console.print(_figures(report, say))
    for brand in report.brands:
        if brand.items:
            console.print(Text(), *_details(brand, say, None if in_full else IN_BRIEF), sep="\n")
    hint = say("To open a figure, name the group and add --items, --tone, --source, --story or --before.")
    console.print(Text("\n".join(["", *notes(report, say), hint]), "dim"))


def print_brand_items(items: Sequence[BrandItem], console: Console, say: Phrases, zone: tzinfo) -> None:
    tones, standings, is_mixed = code_names(say), standing_names(say), len({item.group for item in items}) > 1
    for item in items:
        facts = dotted(
            full_time_text(item.produced_at, zone),
            one_line(item.group, 30) if is_mixed else "",
            one_line(item.source, 30),
            "★" * (item.rating or 0),
            standings[item.standing] if item.standing != "original" else "",
        )
        tone = (f"{tones[item.tone]} ", _TONE_COLOURS[item.tone]) if item.tone else ""
        console.print(Text.assemble((f"{facts} ", "dim"), tone, one_line(item.headline)), soft_wrap=True)
        if item.url:
            console.print(Text(f"  {one_line(item.url)}", "dim"), soft_wrap=True)
    copies, spam = (sum(item.standing == standing for item in items) for standing in ("copy", "spam"))
    console.print(Text(items_and_parts(len(items), copies, spam, say), "bold"))


def _figures(report: BrandReport, say: Phrases) -> Table:
    def beside(now: str, before: str) -> Text:
        return Text.assemble(now, (f" ({before})" if report.comparable else "", "dim"))

    titles = say("Items"), say("Change"), say("Share of voice"), say("Negative"), say("Positive")
    numbers = (Column(title, justify="right", no_wrap=True) for title in titles)
    table = Table(Column(say("Group"), overflow="fold"), *numbers, box=None, pad_edge=False, header_style="bold")
    for brand in report.brands:
        table.add_row(
            Text(one_line(brand.group, 40)),
            beside(f"{brand.items:,}", f"{brand.before_items:,}"),
            change(brand, report, say) or "–",
            beside(f"{brand.share:.0%}", f"{brand.before_share:.0%}"),
            beside(f"{brand.neg:,}", f"{brand.before_neg:,}"),
            beside(f"{brand.pos:,}", f"{brand.before_pos:,}"),
        )
    return table


def _details(brand: Brand, say: Phrases, most: int | None) -> Iterator[RenderableType]:
    count, curve = items_and_parts(brand.items, brand.copies, brand.spam, say), [day.items for day in brand.days]
    spark = sparkline(curve, min(len(curve), 30)) if len(curve) > 1 else ""
    yield Text.assemble((one_line(brand.group, 60), "bold"), f"  {count}  ", (spark, "yellow"))
    rows = Table.grid(Column(style="dim", no_wrap=True), Column(overflow="fold"), padding=(0, 2))
    sources = [f"{one_line(row.source, 30)} {row.items:,}" for row in brand.sources[: most and 2 * most]]
    rows.add_row(say("Sources"), Text(" · ".join(sources)))
    for place, story in enumerate(brand.stories[:most]):
        facts = f"  {n_items(story.items, say)} · {one_line(story.story)}"
        rows.add_row("" if place else say("Main stories"), Text.assemble(one_line(story.headline, 120), (facts, "dim")))
    for place, item in enumerate(brand.worst[:most]):
        facts = f"  {one_line(item.source, 30)} {'★' * (item.rating or 0)}"
        rows.add_row("" if place else say("Worst items"), Text.assemble(one_line(item.headline, 120), (facts, "dim")))
    yield rows

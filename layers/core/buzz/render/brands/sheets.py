"""The brand report as tables to hand on."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, tzinfo

from buzz.brands.records import Brand, BrandDay, BrandItem, BrandReport
from buzz.models.times import from_iso
from buzz.render.brands.wording import day_name, notes, period_names, set_tables, standing_names
from buzz.render.names import code_names
from buzz.render.phrases import Phrases
from buzz.render.workbook import Column, Lists, Sheet

FIGURE_COLUMNS = Brand.__struct_fields__[: Brand.__struct_fields__.index("days")]
MAX_CHARTED = 8  # groups in a chart of days


def brand_sheets(report: BrandReport, items: Sequence[BrandItem], say: Phrases, zone: tzinfo) -> list[Sheet]:
    period, before = period_names(report, say)
    about = [
        title := say("Brands, {period}", period=period),
        say("The period before is {before}. Times are in {zone}.", before=before, zone=report.timezone),
        *notes(report, say),
    ]
    return [
        Sheet(say("Summary"), [Column(title, 120, wraps=True)], [(sentence,) for sentence in report.verdict]),
        *(sheet() for sheet in brand_lists(report, say, zone).values()),
        item_sheet(items, say, zone),
        _shares(report, say),
        _by_day(say.pgettext("by day", "Items a day"), report.brands, lambda day: day.items, say),
        _by_day(say("Negative items a day"), report.brands, lambda day: day.neg, say),
        Sheet(say("Notes"), [Column(say("Notes"), 120)], [(line,) for line in about]),
    ]


def brand_lists(report: BrandReport, say: Phrases, zone: tzinfo) -> Lists:
    brands, group = report.brands, Column(say("Group"), 20)
    counts = Column(say("Items")), Column(say("Negative"))
    headline, story = (Column(say("Headline"), 70), Column(say("Link"), 40)), Column(say("Story"), 18)
    time = Column(say("Time"), 17, "yyyy-mm-dd hh:mm")

    def table(title: str, columns: Sequence[Column], rows: Callable[[Brand], Iterable[tuple[object, ...]]]) -> Sheet:
        return Sheet(title, [group, *columns], [(brand.group, *row) for brand in brands for row in rows(brand)])

    def local(at: str) -> datetime:
        return datetime.fromtimestamp(from_iso(at), zone)

    return {
        "brands": lambda: _figures(report, say),
        "days": lambda: table(
            say("Days"),
            [Column(say("Day"), 12, "yyyy-mm-dd"), *counts, Column(say("Promotion")), Column(say("Part-day"))],
            lambda brand: ((d.date, d.items, d.neg, d.promotional, "*" if d.partial else None) for d in brand.days),
        ),
        "sources": lambda: table(
            say("Sources"),
            [Column(say("Source"), 24), *counts],
            lambda brand: ((row.source, row.items, row.neg) for row in brand.sources),
        ),
        "stories": lambda: table(
            say("Main stories"),
            [*counts, *headline, story],
            lambda brand: ((row.items, row.neg, row.headline, row.url, row.story) for row in brand.stories),
        ),
        "worst": lambda: item_sheet([item for brand in brands for item in brand.worst], say, zone)._replace(
            title=say("Worst items")
        ),
        "turns": lambda: table(
            say("Turns"),
            [time, Column(say("Sources")), *headline, story],
            lambda brand: ((local(row.at), row.sources, row.headline, row.url, row.story) for row in brand.turns),
        ),
        "hot_lists": lambda: table(
            say("Hot lists"),
            [Column(say("Source"), 24), Column(say("Best rank")), Column(say("Hours listed"), 14), time, *headline],
            lambda brand: ((r.source, r.best_rank, r.hours, local(r.at), r.headline, r.url) for r in brand.hot_lists),
        ),
        "drivers": lambda: table(
            say("Behind the negatives"),
            [counts[1], Column(say("Share of negatives"), 20, "0%"), *headline, story],
            lambda brand: ((row.neg, row.neg_share, row.headline, row.url, row.story) for row in brand.drivers),
        ),
    }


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
        Column(say("Promotion")),
    ]
    rows = [
        (
            *(item.group, datetime.fromtimestamp(from_iso(item.produced_at), zone), item.source, item.headline),
            *(item.tone and tones[item.tone], item.rating, standings[item.standing]),
            *(item.url, item.story, item.message_id, "✓" if item.promotional else None),
        )
        for item in items
    ]
    return Sheet(say("Items"), columns, rows)


def _shares(report: BrandReport, say: Phrases) -> Sheet:
    titles = [say("Share of voice"), say("{figure} before", figure=say("Share of voice"))][: 1 + report.comparable]
    rows = [
        (say.aside(brand.group, table.title), *(share.share, share.before_share)[: len(titles)])
        for table in set_tables(report, say)
        for brand, share in table.rows
        if share.groups > 1
    ]
    columns = [Column(say("Group"), 30), *(Column(title, 22, "0%") for title in titles)]
    return Sheet(titles[0], columns, rows, is_charted=True)


def _by_day(title: str, brands: Sequence[Brand], count: Callable[[BrandDay], int], say: Phrases) -> Sheet:
    drawn = brands[:MAX_CHARTED]
    rows = [(day_name(days[0]), *map(count, days)) for days in zip(*(brand.days for brand in drawn), strict=True)]
    return Sheet(title, [Column(say("Day")), *(Column(brand.group, 16) for brand in drawn)], rows, is_charted=True)


def _figures(report: BrandReport, say: Phrases) -> Sheet:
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
    columns |= {
        "set": Column(say("Set of rivals"), 20),
        "promotional": Column(say("Promotion")),
        "before_promotional": Column(say("{figure} before", figure=say("Promotion")), 22),
        "earned_share": Column(say("Share without promotion"), 26, "0.0%"),
    }
    rows = [[getattr(brand, name) for name in columns] for brand in report.brands]
    return Sheet(say("Brands"), list(columns.values()), rows)

"""What the terminal, the email and the spreadsheet say alike about a brand report."""

from collections.abc import Iterator, Mapping
from datetime import datetime, time
from typing import NamedTuple
from zoneinfo import ZoneInfo

from buzz.brands.records import Brand, BrandDay, BrandHotList, BrandReport, BrandShare, BrandStory
from buzz.models.times import day_of, from_iso
from buzz.render.names import arrow_between
from buzz.render.phrases import Phrases
from buzz.text.plain import one_line


def period_names(report: BrandReport, say: Phrases) -> tuple[str, str]:
    """Of the period, and of the one before."""
    zone = ZoneInfo(report.timezone)
    before, start, end = map(from_iso, (report.before_start, report.start, report.end))
    return _period(start, end, zone, say), _period(before, start, zone, say)


def change(brand: Brand, report: BrandReport, say: Phrases) -> str:
    """Empty where there is nothing to compare with."""
    if not report.comparable or not (brand.items or brand.before_items):
        return ""
    if brand.change is None:
        return "↑ " + say.pgettext("a brand without items before", "new")
    percent = f"{brand.change:+,.0%}" if abs(brand.change) >= 0.01 else f"{brand.change:+.2%}" if brand.change else "0%"
    return f"{arrow_between(brand.before_items, brand.items)} {percent}"


def notes(report: BrandReport, say: Phrases, with_days: bool = True) -> Iterator[str]:
    """What a reader must know to read the figures rightly."""
    if report.tags:
        yield say("Only these sources: {tags}.", tags=one_line(say.join(report.tags), 200))
    if report.data_start is None:
        yield say("Nothing has been collected yet.")
    elif not report.comparable:
        day = day_of(from_iso(report.data_start), ZoneInfo(report.timezone))
        yield say("The data begins on {day}, too late to compare with the period before.", day=day)
    if report.under_way:
        yield say("The period reaches past the latest data.")
    if with_days and any(day.partial for brand in report.brands for day in brand.days):
        yield say("A day with * is counted only in part.")
    if any(brand.set for brand in report.brands):
        yield say("Items include copies and spam. Share of voice is a group's part of the items of its set.")
    else:
        yield say("Items include copies and spam. Share of voice is a group's part of all the groups' items.")
    if any(brand.hot_lists for brand in report.brands):
        yield say("Hours on a hot list are those in which the group is known to have been on it; there may be more.")


class SetTable(NamedTuple):
    title: str  # empty where no sets are configured
    rows: list[tuple[Brand, BrandShare]]


def set_tables(report: BrandReport, say: Phrases) -> list[SetTable]:
    """A group stands in each of its sets. Those that are in none come last."""
    rows: dict[str | None, list[tuple[Brand, BrandShare]]] = {}
    for brand in report.brands:
        for share in brand.shares:
            rows.setdefault(share.set, []).append((brand, share))
    rest = say("In no set") if any(rows) else ""
    return [SetTable(one_line(name or rest, 60), rows[name]) for name in sorted(rows, key=lambda name: name is None)]


def share_texts(share: BrandShare) -> tuple[str, str]:
    """Now and before. A group that has no rival, or whose set has no items, has no share."""
    now, before = (
        f"{part:.0%}" if items and share.groups > 1 else "–"
        for part, items in ((share.share, share.items), (share.before_share, share.before_items))
    )
    return now, before


def promotion(brand: Brand, say: Phrases) -> str:
    if not brand.promotional:
        return ""
    count = say.ngettext("{n:,} item reads as promotion", "{n:,} items read as promotion", n=brand.promotional)
    shares = [
        say.aside(f"{share.earned_share:.0%}", one_line(share.set or "", 60) if brand.shares[1:] else "")
        for share in brand.shares
        if share.groups > 1
    ]
    return say.clauses(
        count, say("share of voice without promotion: {share}", share=say.join(shares)) if shares else ""
    )


def day_name(day: BrandDay) -> str:
    return f"{day.date:%m-%d}{'*' * day.partial}"


def stay(row: BrandHotList, say: Phrases) -> str:
    hours = say.ngettext("{n} hour", "{n} hours", n=row.hours)
    return say("best rank {rank}, {hours} on the list", rank=row.best_rank, hours=hours)


def part_of_negatives(story: BrandStory, say: Phrases) -> str:
    return say("{neg:,} negative, {share:.0%} of all", neg=story.neg, share=story.neg_share)


def standing_names(say: Phrases) -> Mapping[str, str]:
    return {"original": say("original"), "copy": say("copy"), "spam": say("spam")}


def _period(start: int, end: int, zone: ZoneInfo, say: Phrases) -> str:
    first, after = datetime.fromtimestamp(start, zone), datetime.fromtimestamp(end, zone)
    if first.time() == after.time() == time():
        last = day_of(end - 1, zone)
        return str(last) if last == first.date() else say("{start} to {end}", start=first.date(), end=last)
    return say("{start} to {end}", start=f"{first:%Y-%m-%d %H:%M}", end=f"{after:%Y-%m-%d %H:%M}")

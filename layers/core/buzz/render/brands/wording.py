"""What the terminal, the email and the spreadsheet say alike about a brand report."""

from collections.abc import Iterator, Mapping
from datetime import datetime, time
from zoneinfo import ZoneInfo

from buzz.brands.records import Brand, BrandReport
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


def notes(report: BrandReport, say: Phrases) -> Iterator[str]:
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
    yield say("Items include copies and spam. Share of voice is a group's part of all the groups' items.")


def standing_names(say: Phrases) -> Mapping[str, str]:
    return {"original": say("original"), "copy": say("copy"), "spam": say("spam")}


def _period(start: int, end: int, zone: ZoneInfo, say: Phrases) -> str:
    first, after = datetime.fromtimestamp(start, zone), datetime.fromtimestamp(end, zone)
    if first.time() == after.time() == time():
        last = day_of(end - 1, zone)
        return str(last) if last == first.date() else say("{start} to {end}", start=first.date(), end=last)
    return say("{start} to {end}", start=f"{first:%Y-%m-%d %H:%M}", end=f"{after:%Y-%m-%d %H:%M}")

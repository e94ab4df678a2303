"""How did each watch group do in a period, and which items are behind a figure?"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC

from buzz.adapters.stores.archive_scan import first_archived_hour
from buzz.adapters.stores.story_book import read_book
from buzz.adapters.stores.story_records import read_timelines, recorded_days
from buzz.brands.periods import with_period_before
from buzz.brands.records import BrandItem, BrandReport
from buzz.brands.summary import CountedPeriods, StoryOf, brand_item, summarise_brands
from buzz.brands.tally import Tallies, tally_mentions
from buzz.briefing.timelines import Timeline
from buzz.models.entry import Tone
from buzz.models.mention import Standing
from buzz.models.times import day_of, from_iso
from buzz.queries.mention_scan import GroupScan
from buzz.queries.periods import TimeSpan
from buzz.queries.request import check_tags, group_labels
from buzz.queries.stored_data import StoredData
from buzz.queries.story import accounts_of
from buzz.text.watch.watch_list import WatchList


@dataclass(frozen=True)
class Figure:
    """Which of a group's items are meant. An empty part lets all through."""

    before: bool = False  # those of the period before
    tone: Tone | None = None
    standing: Standing | None = None
    source: str | None = None
    story: str | None = None


def brand_report(
    data: StoredData, span: TimeSpan, groups: Sequence[str] = (), tags: tuple[str, ...] = ()
) -> BrandReport:
    """The named groups, or all, by today's watch file. It reads the archive of both periods."""
    config, labels = data.config, group_labels(data.config, groups)
    check_tags(data, tags)
    periods, scan = with_period_before(*span, config.zone), GroupScan(data, tags)

    def tallies(start: int, end: int) -> Tallies:
        return tally_mentions(scan.mentions(TimeSpan(start, end)), config.zone, {})

    before = tallies(periods.before_start, periods.start)
    counted = CountedPeriods(periods, tallies(*span), before, tags, first_archived_hour(data.bucket), data.now)
    return report_of(data, counted, labels)


def report_of(data: StoredData, counted: CountedPeriods, labels: Sequence[str] = ()) -> BrandReport:
    story_of = _story_finder(data, TimeSpan(counted.periods.start, counted.periods.end))
    report = summarise_brands(counted, labels or group_labels(data.config), story_of, data.config)
    stories = [story for brand in report.brands for story in brand.stories]
    for story, account in zip(stories, accounts_of(data, [story.story for story in stories]), strict=True):
        if account:
            story.headline, story.message_id, story.url = account.headline, account.message_id, account.url
    return report


def brand_items(
    data: StoredData,
    span: TimeSpan,
    groups: Sequence[str] = (),
    tags: tuple[str, ...] = (),
    figure: Figure | None = None,
) -> list[BrandItem]:
    """The items behind a figure of `brand_report`, newest first. One in two groups is listed for each."""
    labels, figure = group_labels(data.config, groups), figure or Figure()
    check_tags(data, tags)
    if figure.before:
        span = TimeSpan(with_period_before(*span, data.config.zone).before_start, span.start)
    story_of = _story_finder(data, span)
    mentions = GroupScan(data, tags).mentions(span)
    items = [
        item
        for item in (brand_item(mention, story_of) for mention in mentions if mention.label in labels)
        if figure.tone in (None, item.tone)
        and figure.standing in (None, item.standing)
        and (figure.source is None or figure.source.casefold() == item.source.casefold())
        and (figure.story is None or story_of(figure.story) == item.story)
    ]
    return sorted(items, key=lambda item: (item.produced_at, item.message_id, item.group), reverse=True)


def watched_items(data: StoredData, story: Timeline) -> list[BrandItem]:
    """Those of a story that name a watch group."""
    if not WatchList(data.config).groups:
        return []
    span = TimeSpan(from_iso(story.items[0].at), from_iso(story.items[-1].at) + 1)
    return brand_items(data, span, figure=Figure(story=story.story))


def _story_finder(data: StoredData, span: TimeSpan) -> StoryOf:
    """The story book knows the recent stories, and each day's records those that it has forgotten."""
    book, (first, last) = read_book(data.bucket), (day_of(at, UTC) for at in span)
    days = [day for day in recorded_days(data.bucket) if first <= day <= last]
    lines = (line for day in days for line in read_timelines(data.bucket, day) if book.began(line.story) is None)
    forgotten = {angle: line.story for line in lines for angle in line.names if line.aliases}
    return lambda angle: forgotten.get(angle, angle) if book.began(angle) is None else book.story_of(angle)

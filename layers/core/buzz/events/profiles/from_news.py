"""What the news adds to an event. It is marked in the title, so that no door can show it as confirmed."""

from collections.abc import Iterator
from datetime import date

from buzz.events.listings.parsed import ParsedListing
from buzz.events.merging.clusters import Group
from buzz.events.merging.news import by_time, spells_of
from buzz.events.news import wording
from buzz.events.news.reading import kind_of
from buzz.models.event import FROM_THE_NEWS, Event, NewsReport
from buzz.models.listing import FROM_NEWS
from buzz.models.times import day_of
from buzz.text.normalise import has_han

MAX_LINKS = 5


def unconfirmed(headline: str) -> str:
    """In the headline's own language."""
    return f"【据新闻，未经证实】{headline}" if has_han(headline) else f"[From the news, unconfirmed] {headline}"


def add_news(event: Event, news: Group, now: int, *, is_listed: bool) -> None:
    """`is_listed` if the event has a source of its own, whose word stands unless the news is of a later change."""
    event.news = tuple(_disruptions(news, now)) if news[0].category == "traffic" else (_occasion(news),)
    event.sources = tuple(sorted({*event.sources, *(one.listing.source or "" for one in news)}))
    event.listings = tuple(dict.fromkeys((*event.listings, *(one.listing.listing_id for one in news))))
    event.links, lead = tuple(dict.fromkeys(url for one in event.news for url in one.urls)), event.news[0]
    if not is_listed:
        event.start, event.end, event.url = lead.start, lead.end, next(iter(lead.urls), None)
        event.flags = tuple(flag for flag in event.flags if flag != "sources_disagree")
        for field in ("start", "end"):
            event.evidence.pop(field, None)
    elif event.category == "weather" or lead.status == "scheduled" or event.status != "scheduled":
        return
    event.title, event.status = unconfirmed(event.title if is_listed else lead.headline), lead.status
    event.flags = tuple(sorted({*event.flags, FROM_THE_NEWS}))


def _disruptions(news: Group, now: int) -> Iterator[NewsReport]:
    today = day_of(now, news[0].zone).toordinal()
    for spell in spells_of(news):
        stops = sorted((one for one in spell if one.status != "lifted"), key=by_time)
        # A headline without a day may be of a closure that is only announced, so one with a day outranks it.
        dated = [one for one in stops if one.listing.end and not wording.GOES_ON.search(one.title)] or stops
        first, last = min(_days(one)[0] for one in dated), max(_days(one)[1] for one in stops)
        ends = [one for one in spell if one.status == "lifted" and _days(one)[0] >= first]
        # Reports of a closure still come in after its end, so only the first that says "again" undoes the end.
        again = next((one for one in stops if wording.AGAIN.search(one.title)), None)
        ends = [one for one in ends if not again or by_time(one) > by_time(again)]
        lifted = min((one for one in ends if _days(one)[0] <= today), key=by_time, default=None)
        last = min([last, *(_days(one)[0] for one in ends)]) if not lifted or lifted.listing.end else _days(lifted)[0]
        lead = next(one for one in dated if _days(one)[0] == first)
        report = _report([lifted or again or lead, *stops], lead.listing.title)
        report.start, report.end = str(date.fromordinal(first)), str(date.fromordinal(last))
        yield report


def _occasion(news: Group) -> NewsReport:
    """The latest word on its fate counts, as told by the first headline that gave it."""
    told = sorted(news, key=by_time)
    fate = next((one.status for one in reversed(told) if one.status != "scheduled" or one.days), "scheduled")
    same = [one for one in told if one.status == fate]
    report, dated = _report(same, same[0].listing.title), next((one.listing for one in same if one.listing.end), None)
    report.start, report.end = (dated.start, dated.end) if dated else (None, None)
    return report


def _report(told: Group, headline: str) -> NewsReport:
    return NewsReport(
        kind=kind_of(told[0].listing),
        headline=headline,
        latest=told[0].listing.title,
        status=told[0].status,
        urls=tuple(dict.fromkeys(one.listing.url for one in told if one.listing.url))[:MAX_LINKS],
        outlets=tuple(dict.fromkeys((one.listing.source or "").removeprefix(FROM_NEWS) for one in told)),
    )


def _days(one: ParsedListing) -> tuple[int, int]:
    assert one.days  # a spell has no other
    return one.days

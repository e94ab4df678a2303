"""Turns a headline into listings: one for each place in which it stops travel, or moves a big event."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from buzz.events.listings.rows import short_hash
from buzz.events.listings.when import written
from buzz.events.news import wording
from buzz.events.news.whereabouts import Days, days_in, places_in
from buzz.events.places.gazetteer import Place, gazetteer
from buzz.models.entry import Entry
from buzz.models.event import Category, Status
from buzz.models.listing import FROM_NEWS, Listing
from buzz.models.times import day_of, iso
from buzz.text import bundled
from buzz.text.normalise import normalise

MAX_PLACES = 8
MAX_AHEAD = timedelta(30)  # of a disruption: a later date is more likely that of something else
_WORTH_READING = re.compile(
    "[停封禁]|取消|关闭|中断|管制|恢复|复[工课航]|解除|开[放通]|延期|推迟|改期|演唱会|音乐节|[马赛展]|[博交览易]会|"
    "cancel|suspend|halt|ground|axed|clos|shut|paraly|curfew|lockdown|resum|open|restor|lift|normal|call|postpon|"
    "resched|announc|host|held",
    re.IGNORECASE,
)
_SUBJECT_WORD = re.compile(r"(?=([一-鿿]{2}|\b[a-z]{3,}))")
_SENTENCE_END = re.compile(r"[。;!]|\. ")


class _Claim(NamedTuple):
    kind: str  # of a disruption; empty for an event
    category: Category
    status: Status
    days: Days | None
    severity: str | None = None
    since: date | None = None  # for want of `days`, the day of the report


def may_bear_on_plans(headline: str) -> bool:
    """A quick look, which spares nearly all headlines the full reading."""
    return bool(_WORTH_READING.search(headline))


def listings_in(entry: Entry) -> Iterator[Listing]:
    """Of the media and of hot lists. One person's post is no news, and own data must not reach the calendar."""
    is_news = entry.channel == "media" or (entry.channel == "community" and entry.rank)
    text = normalise(entry.headline)
    if not is_news or entry.blacklisted or wording.UNSURE.search(text):
        return
    for place in places_in(entry.headline, text)[:MAX_PLACES]:
        today = day_of(entry.at, ZoneInfo(place.zone or "UTC"))
        claims = [*_disruptions(text, normalise(entry.snippet), today)] or [*_occasions(text, place, today)]
        for claim in claims:
            yield Listing(
                listing_id=f"{claim.kind or claim.category}-{short_hash(entry.id, place.city, place.province)}",
                title=entry.headline,
                source=FROM_NEWS + entry.outlet,
                url=entry.url,
                category=claim.category,
                start=written(claim.days[0] if claim.days else claim.since),
                end=written(claim.days[1]) if claim.days else None,
                city=place.city or _full_name(place),
                country=place.country,
                status=claim.status,
                severity=claim.severity,
                published_at=iso(entry.at),
            )


def kind_of(listing: Listing) -> str:
    """What a listing from the news is about, such as `trains` or `concert`."""
    return listing.listing_id.partition("-")[0]


def subject_words(text: str, place: Place) -> frozenset[str]:
    """What is left of a normalised title to tell one concert, match or fair in a city from another."""
    common = *wording.OCCASIONS.values(), *wording.FATES.values(), wording.FILLER
    for words in (*(one.pattern for one in common), re.escape(normalise(place.city or " "))):
        text = re.sub(words, " ", text)
    return frozenset(_SUBJECT_WORD.findall(text)) - bundled.words("stopwords", "en")


def _disruptions(headline: str, snippet: str, today: date) -> Iterator[_Claim]:
    if wording.NO_DISRUPTION.search(headline):
        return
    so_far = wording.NOT_YET.split(headline)[0]
    for kind, severity, begins, ends in wording.DISRUPTIONS:
        text = so_far if begins.search(so_far) else headline
        is_over = bool(ends.search(text))
        if not (is_over or begins.search(text) or (kind == "roads" and wording.ROAD_BAN.search(text))):
            continue
        said = (one for one in _SENTENCE_END.split(snippet) if (ends if is_over else begins).search(one))
        days = days_in(text, today) or days_in(next(said, ""), today)
        if days and days[0] == days[1] > today and wording.UNTIL.search(text):
            days = today, days[1]
        if today <= days[1] <= today + MAX_AHEAD if days else not wording.COMING.search(text):
            yield _Claim(kind, "traffic", "lifted" if is_over else "scheduled", days, severity, today)


def _occasions(text: str, place: Place, today: date) -> Iterator[_Claim]:
    category = next((category for category, words in wording.OCCASIONS.items() if words.search(text)), None)
    status = next((status for status, words in wording.FATES.items() if words.search(text)), None)
    if category and status and place.city and not wording.A_PART.search(text):
        days = days_in(text, today, upcoming=status == "scheduled")
        if status != "scheduled" or (days[0] > today if days else wording.ANNOUNCED.search(text)):
            yield _Claim("", category, status, days)


def _full_name(province: Place) -> str:
    """吉林 and 海南 alone are also the names of cities."""
    return max((name for name, one in gazetteer().provinces.items() if one is province and not name.isascii()), key=len)

"""An alert as its reader gets it."""

from datetime import datetime, tzinfo
from urllib.parse import quote

from buzz.config.interests import Interests
from buzz.models.alert import Alert, AnyAlert, Link, WeatherAlert
from buzz.models.times import from_iso
from buzz.render.languages import across_languages, alert_in
from buzz.render.messages.complaints import complaint_facts, complaint_quote, complaint_subject
from buzz.render.messages.message import Message
from buzz.render.names import category_name, n_community_posts
from buzz.render.phrases import Phrases
from buzz.render.plain_reasons import verdict_sentence, why_now
from buzz.text.plain import one_line
from buzz.text.urls import web_link

MAX_LINKS = 3
MAX_NAMES = 6
MAX_ADDRESS = 700
_HEADLINE = 160
_SNIPPET = 120
_NAME = 40
_EARLIER = 50  # in a subject; the body gives it whole


def alert_message(alert: AnyAlert, language: str, zone: tzinfo, page: str | None = None) -> Message:
    """`page` is the dashboard's address, where it is on."""
    say = Phrases(language)
    time = clock_text(alert.at, zone)
    if isinstance(alert, WeatherAlert):
        blocks = [
            _weather_facts(alert, say),
            say("{time} · event {event}", time=time, event=one_line(alert.event_id)),
        ]
        return Message(alert_subject(alert, say), blocks, {"type": "event_alert", "alert": alert.record()})
    story = one_line(alert.story)
    shown = alert_in(language, alert)
    lead, *others = _chosen_links(shown)
    opening = [one_line(lead.snippet, _SNIPPET), *address_lines(lead.url)]
    footer = [say("{time} · The whole story: buzz story {story}", time=time, story=story) if story else time]
    footer += [f"{page}#story={quote(story)}"] if page and story else []
    if alert.subject == "complaints":
        quotes = [[complaint_quote(one, alert, say), *address_lines(one.url, "  ")] for one in alert.links]
        blocks = ["\n".join(lines) for lines in (complaint_facts(alert, say), *quotes, footer)]
        return Message(alert_subject(alert, say), blocks, {"type": "alert", "alert": alert.record()})
    links = ["\n".join(_link_lines(link, shown.headline, say)) for link in others]
    facts = [*_what_came_before(alert, say, zone), *_trend_facts(alert, say), *across_languages(alert.languages, say)]
    blocks = ["\n".join(filter(None, opening)), "\n".join(facts), *links, "\n".join(footer)]
    blocks = [block for block in blocks if block]
    link = next(iter(address_lines(lead.url)), None)
    return Message(
        alert_subject(alert, say), blocks, {"type": "alert", "alert": alert.record()}, link, alert.priority == "high"
    )


def alert_subject(alert: AnyAlert, say: Phrases) -> str:
    if isinstance(alert, WeatherAlert):
        return _weather_subject(alert, say)
    subject = _news_subject(alert, say)
    if alert.kind == "update" and (told := alert.why.get("told")):
        subject = say("{subject} (earlier: {headline})", subject=subject, headline=one_line(told, _EARLIER))
    return f"{say('[URGENT]')} {subject}" if alert.priority == "high" else subject


def _news_subject(alert: Alert, say: Phrases) -> str:
    headline, update = one_line(alert_in(say.language, alert).headline, _HEADLINE), alert.kind == "update"
    if alert.subject == "complaints":
        return complaint_subject(alert, headline, say)
    if alert.subject == "watch":
        values = {"label": one_line(alert.watch[0], _NAME), "headline": headline}
        return say("{label}, update: {headline}", **values) if update else say("{label}: {headline}", **values)
    if update and alert.subject == "word":
        return say("Still growing: {headline}", headline=headline)
    return say("Update: {headline}", headline=headline) if update else headline


def _weather_subject(alert: WeatherAlert, say: Phrases) -> str:
    values = {"city": one_line(alert.city or "", _NAME), "headline": one_line(alert.headline, _HEADLINE)}
    if alert.status == "lifted":
        return say("Weather warning lifted, {city}: {headline}", **values)
    if alert.kind == "update":
        return say("Weather warning raised, {city}: {headline}", **values)
    return say("Weather warning, {city}: {headline}", **values)


def sample_message(name: str, interests: Interests, language: str, zone: tzinfo, now: int) -> Message:
    say = Phrases(language)
    headline = say("Example Motors recalls its new hatchback")
    links = [
        Link("example-news", headline, "https://example.com/1", say("The maker cites a fault in the door locks.")),
        Link("example-forum", say("Anyone else got the recall letter?"), "https://example.org/2"),
    ]
    alert = Alert(
        alert_id="",
        at=now,
        kind="new",
        subject="story",
        story="",
        message_id="",
        headline=headline,
        terms=[],
        score=0,
        sources=[link.source for link in links],
        media_items=3,
        community_items=9,
        own_items=0,
        verdict="broad",
        why={"recent_sources": 2, "recent_minutes": 40},
        links=links,
    )
    example = alert_message(alert, language, zone)
    works = say("This channel works. An alert looks like the made-up one below.")
    opening = say.sentences([works, _chosen_categories(interests, say)])
    return Message(
        say("Test message for {name}", name=name), [opening, example.subject, *example.blocks], {"type": "test"}
    )


def _chosen_categories(interests: Interests, say: Phrases) -> str:
    names = say.join(category_name(category, say) for category in sorted(interests.categories or interests.excluded))
    if interests.categories:
        return say("Your stories are chosen within: {categories}.", categories=names)
    return say("Your stories leave out: {categories}.", categories=names) if names else ""


def clock_text(at: int, zone: tzinfo) -> str:
    return f"{datetime.fromtimestamp(at, zone):%m-%d %H:%M}"


def local_time_text(stated: str) -> str:
    """A date, or a time to the minute without its offset."""
    return one_line(stated)[:16].replace("T", " ")


def dates_text(start: str | None, end: str | None, say: Phrases) -> str:
    """An event's own local dates or times."""
    start, end = local_time_text(start or ""), local_time_text(end or "")
    if start and end and start != end:
        return say("{start} to {end}", start=start, end=end.removeprefix(f"{start[:10]} "))
    return start or (say("until {end}", end=end) if end else say("no date yet"))


def address_lines(url: str | None, indent: str = "") -> list[str]:
    """A web address on a line of its own, in characters that no client takes for its end. Any other is left out."""
    address = quote(web_link(url) or "", "%/:=&?~#+!$,;'@()*[]", errors="replace")
    return [indent + address] if 0 < len(address) <= MAX_ADDRESS else []


def _what_came_before(alert: Alert, say: Phrases, zone: tzinfo) -> list[str]:
    """It does not presume that this reader was sent the earlier alert, which their scope may have left out."""
    if not alert.why.get("told"):
        return []
    told, at = one_line(alert.why["told"], _HEADLINE), alert.why.get("told_at")
    if not at:
        return [say("Earlier in this story: {headline}", headline=told)]
    time = clock_text(from_iso(at) if isinstance(at, str) else at, zone)
    return [say("Earlier in this story: {headline} ({time})", headline=told, time=time)]


def _trend_facts(alert: Alert, say: Phrases) -> list[str]:
    lines = [say("Why now: {text}", text=reason)] if (reason := why_now(alert, say)) else []
    if alert.hot_list:  # one item says nothing of who is behind it
        return lines
    listed = alert.verdict_evidence.get("listed_items", 0)
    posts = max(alert.community_items - listed, 0)
    split = [
        (alert.media_items, say.ngettext("{n:,} news report", "{n:,} news reports", n=alert.media_items)),
        (posts, n_community_posts(posts, say)),
        (listed, say.ngettext("{n:,} place on a hot list", "{n:,} places on hot lists", n=listed)),
        (alert.own_items, say("{n} of your own", n=alert.own_items)),
    ]
    channels = say.join(text for count, text in split if count)
    lines.append(say("Carried by: {names} ({split})", names=_names(alert.sources, say), split=channels))
    if alert.watch and alert.subject != "watch":
        lines.append(say("You watch: {labels}", labels=_names(alert.watch, say)))
    if alert.media_items or alert.community_items or alert.verdict == "coordinated":
        lines.append(verdict_sentence(alert, say))  # of a user's own data, the others say nothing
    return lines


def _weather_facts(alert: WeatherAlert, say: Phrases) -> str:
    lines = []
    severities = {
        "minor": say("minor"),
        "moderate": say("moderate"),
        "severe": say("severe"),
        "extreme": say("extreme"),
    }
    if alert.severity in severities:
        lines.append(say("Severity: {text}", text=severities[alert.severity]))
    if alert.start and not alert.end:
        lines.append(say("When: {text}", text=say("from {start}", start=dates_text(alert.start, alert.end, say))))
    elif alert.end:
        lines.append(say("When: {text}", text=dates_text(alert.start, alert.end, say)))
    if alert.airports:
        lines.append(say("Airports: {names}", names=_names(alert.airports, say)))
    if alert.sources:
        lines.append(say("Sources: {names}", names=_names(alert.sources, say)))
    return "\n".join([*lines, *address_lines(alert.url)])


def _chosen_links(alert: Alert) -> list[Link]:
    """The item that gave the headline, then others: first those that add something to it."""
    links = list(alert.links)
    lead = links.pop(0) if links and links[0].headline == alert.headline else Link("", alert.headline)
    return [lead, *sorted(links, key=lambda link: link.headline == alert.headline)[: MAX_LINKS - 1]]


def _link_lines(link: Link, told: str, say: Phrases) -> list[str]:
    texts = [] if link.headline == told else [link.headline, link.snippet]
    lines = [*(one_line(text, _SNIPPET) for text in texts if text), *address_lines(link.url)]
    if not lines:
        return []
    return [
        say("• {source}: {text}", source=one_line(link.source, _NAME), text=lines[0]),
        *(f"  {line}" for line in lines[1:]),
    ]


def _names(names: list[str], say: Phrases) -> str:
    shown = say.join(one_line(name, _NAME) for name in names[:MAX_NAMES])
    count = {"more": len(names) - MAX_NAMES, "all": len(names)}  # Chinese gives the total
    return say("{names} and {count[more]} more", names=shown, count=count) if count["more"] > 0 else shown

"""Alerts and daily briefings as Atom feeds."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from html import escape
from typing import NamedTuple
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, tostring
from zoneinfo import ZoneInfo

from buzz.briefing.records import Report, Story
from buzz.models.alert import Alert
from buzz.models.times import iso
from buzz.render.messages.alert import alert_message
from buzz.render.phrases import Phrases
from buzz.render.sentences import Sentences
from buzz.text.plain import one_line
from buzz.text.urls import web_link

_NAMED_SOURCES = 6


class _Entry(NamedTuple):
    name: str  # lasting, so that a reader shows it once
    title: str
    updated: str
    link: str | None
    html: str


def alerts_atom(alerts: Iterable[Alert], language: str, zone: ZoneInfo, page: str | None) -> bytes:
    """`page` is the dashboard's address, where it is on."""
    say, entries = Phrases(language), []
    for alert in alerts:
        message = alert_message(alert, language, zone, page)
        html = "".join(f"<p>{'<br>'.join(map(_line, block.splitlines()))}</p>" for block in message.blocks)
        entries.append(_Entry(alert.alert_id, message.subject, iso(alert.at), message.link or page, html))
    return _feed("alerts", say("buzz alerts"), entries, language, page)


def briefings_atom(reports: Mapping[date, Report], language: str, zone: ZoneInfo, page: str | None) -> bytes:
    say, entries = Phrases(language), []
    for day, report in reports.items():
        words, stories = Sentences(report, language, zone), report.real_stories()
        listed = "".join(f"<li>{_story(story, words)}</li>" for story in stories)
        title = f"{day} · {one_line(stories[0].headline, 100)}" if stories else str(day)
        html = f"<p>{_line(words.conclusion())}</p><ol>{listed}</ol>"
        entries.append(_Entry(str(day), title, report.window.end, page, html))
    return _feed("briefing", say("buzz daily briefing"), entries, language, page)


def _story(story: Story, words: Sentences) -> str:
    lines = words.extract(story), words.say.join(story.sources[:_NAMED_SOURCES])
    return "<br>".join([f"<b>{_linked(story.headline, story.url)}</b>", *map(_line, filter(None, lines))])


def _line(text: str) -> str:
    is_address = text.strip().startswith(("http://", "https://")) and len(text.split()) == 1
    return _linked(text, text.strip() if is_address else None)


def _linked(text: str, url: str | None) -> str:
    shown, address = escape(one_line(text)), web_link(url)
    return f'<a href="{escape(one_line(address))}">{shown}</a>' if address else shown


def _feed(name: str, title: str, entries: Sequence[_Entry], language: str, page: str | None) -> bytes:
    feed = Element("feed", {"xmlns": "http://www.w3.org/2005/Atom", "xml:lang": language})
    _describe(feed, f"urn:buzz:{name}", title, max((entry.updated for entry in entries), default=iso(0)), page)
    SubElement(SubElement(feed, "author"), "name").text = "buzz"
    for entry in entries:
        element = SubElement(feed, "entry")
        _describe(element, f"urn:buzz:{name}:{quote(entry.name)}", entry.title, entry.updated, entry.link)
        SubElement(element, "content", type="html").text = entry.html
    return bytes(tostring(feed, encoding="utf-8", xml_declaration=True))


def _describe(element: Element, identity: str, title: str, updated: str, link: str | None) -> None:
    SubElement(element, "id").text = identity
    SubElement(element, "title", type="text").text = one_line(title)
    SubElement(element, "updated").text = updated
    if link:
        SubElement(element, "link", href=one_line(link))

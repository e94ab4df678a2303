"""Alerts and daily briefings as Atom feeds."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import NamedTuple
from urllib.parse import quote, urlencode
from xml.etree.ElementTree import Element, SubElement, tostring
from zoneinfo import ZoneInfo

from buzz.briefing.records import Report
from buzz.models.alert import Alert
from buzz.models.times import iso
from buzz.render.conclusion import conclusion
from buzz.render.document import Document, block
from buzz.render.messages.alert import alert_message
from buzz.render.messages.digest import story_blocks
from buzz.render.messages.html import html_blocks
from buzz.render.phrases import Phrases
from buzz.render.sentences import Sentences
from buzz.text.plain import one_line


class _Entry(NamedTuple):
    name: str  # lasting, so that a reader shows it once
    updated: str
    document: Document


def alerts_atom(alerts: Iterable[Alert], language: str, zone: ZoneInfo, page: str | None) -> bytes:
    """`page` is the dashboard's address, where it is on."""
    say = Phrases(language)
    entries = [_Entry(alert.alert_id, iso(alert.at), alert_message(alert, language, zone, page)) for alert in alerts]
    return _feed("alerts", say("buzz alerts"), entries, language, page)


def briefings_atom(
    reports: Mapping[date, Report], language: str, zone: ZoneInfo, page: str | None, filters: Mapping[str, object]
) -> bytes:
    """Each entry links to its day's front page, under the feed's `filters`."""
    scope = {name: value for name, value in filters.items() if value}
    say, entries = Phrases(language), []
    for day, report in reports.items():
        words = Sentences(report, language, zone)
        stories = words.report.real_stories()
        title = f"{day} · {one_line(words.machine.headline(stories[0]), 100)}" if stories else str(day)
        address = page and f"{page}?{urlencode({'day': day, **scope}, doseq=True)}"
        document = Document(title, [block(conclusion(words)), *story_blocks(words)], link=address)
        entries.append(_Entry(str(day), report.window.end, document))
    return _feed("briefing", say("buzz daily briefing"), entries, language, page)


def _feed(name: str, title: str, entries: Sequence[_Entry], language: str, page: str | None) -> bytes:
    feed = Element("feed", {"xmlns": "http://www.w3.org/2005/Atom", "xml:lang": language})
    _describe(feed, f"urn:buzz:{name}", title, max((entry.updated for entry in entries), default=iso(0)), page)
    SubElement(SubElement(feed, "author"), "name").text = "buzz"
    for key, updated, document in entries:
        element = SubElement(feed, "entry")
        _describe(element, f"urn:buzz:{name}:{quote(key)}", document.subject, updated, document.link or page)
        SubElement(element, "content", type="html").text = html_blocks(document.blocks)
    return bytes(tostring(feed, encoding="utf-8", xml_declaration=True))


def _describe(element: Element, identity: str, title: str, updated: str, link: str | None) -> None:
    SubElement(element, "id").text = identity
    SubElement(element, "title", type="text").text = one_line(title)
    SubElement(element, "updated").text = updated
    if link:
        SubElement(element, "link", href=one_line(link))

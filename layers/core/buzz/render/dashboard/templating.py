"""Fills the templates. A page holds its styles and its one script, and loads nothing from elsewhere."""

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache, partial
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from buzz.events.forecast.leading import forecast_in
from buzz.models.times import iso
from buzz.render.dashboard.event_profile import profile_rows
from buzz.render.dashboard.events import NO_CITY, SHADES
from buzz.render.dashboard.glossary import meanings
from buzz.render.dashboard.labels import code_labels, weekdays
from buzz.render.dashboard.links import FileLinks, SiteLinks, anchor
from buzz.render.dashboard.search import marked
from buzz.render.feedback import mark_label
from buzz.render.forecast import dated_text, figure_text, forecast_text, lift_text, range_text, short_figure
from buzz.render.names import n_items, n_sources
from buzz.render.wording import ARROWS, Wording
from buzz.text.plain import one_line
from buzz.text.urls import web_link

TABS = ("briefing", "turns", "week", "brands", "events", "sources", "feedback")


@dataclass(frozen=True)
class View:
    title: str
    tab: str
    body: Markup
    id: str = ""  # in the offline file, its fragment
    aliases: Sequence[str] = ()


class Pages:
    def __init__(self, words: Wording, links: FileLinks | SiteLinks) -> None:
        say, codes = words.say, code_labels(words.say)
        self.words = words
        self._shared = {
            "words": words,
            "links": links,
            "say": say,
            "ngettext": say.ngettext,
            "pgettext": say.pgettext,
            "meanings": meanings(say),
            "profile_rows": partial(profile_rows, say=say),
            "label": lambda code: codes.get(code) or words.names.get(code, code),
            "weekdays": weekdays(say),
        }

    def view(self, template: str, /, **values: object) -> View:
        """A view's template sets its `title` and `tab`."""
        filled: Any = _environment().get_template(f"{template}.html").make_module(self._shared | values)
        return View(filled.title, filled.tab, Markup(filled))

    def document(self, views: Sequence[View], tabs: Sequence[str] = TABS) -> str:
        script = Markup("").join(map(_asset, ("page.js", "front.js", "events.js")))
        return (
            _environment()
            .get_template("frame.html")
            .render(
                self._shared,
                views=views,
                tabs=tabs,
                style=Markup("").join(
                    map(_asset, ("page.css", "front.css", "charts.css", "search.css", "reviews.css", "events.css"))
                ),
                script=script,
                script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            )
        )


def _shown(value: object) -> object:
    return one_line(value) if type(value) is str and not value.isprintable() else value


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("buzz.render.dashboard"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(ARROWS=ARROWS, NO_CITY=NO_CITY, SHADES=SHADES)
    environment.globals.update(
        anchor=anchor, iso=iso, mark_label=mark_label, web_link=web_link, n_items=n_items, n_sources=n_sources
    )
    environment.filters.update(marked=marked, number="{:,}".format, percent="{:.0%}".format, date=date.fromisoformat)
    environment.globals.update(
        forecast_in=forecast_in,
        dated_text=dated_text,
        forecast_text=forecast_text,
        lift_text=lift_text,
        range_text=range_text,
        short_figure=short_figure,
    )
    environment.filters.update(figure=figure_text)
    return environment


@cache
def _asset(name: str) -> Markup:
    return Markup((files("buzz.render.dashboard") / "assets" / name).read_text("utf-8"))

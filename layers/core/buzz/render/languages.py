"""A story that was joined across languages, as the reader of one of them is told it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeVar

import msgspec

from buzz.briefing.records import Story
from buzz.models.alert import Alert, Link
from buzz.models.side import Side
from buzz.models.times import MINUTE, from_iso
from buzz.render.phrases import Phrases
from buzz.text.language import language_of
from buzz.text.plain import one_line

if TYPE_CHECKING:  # it needs numpy, which the notify function lacks
    from buzz.briefing.timelines import Timeline

TOGETHER_MINUTES = 10  # polls are not more exact
_HEADLINE = 120

Shown = TypeVar("Shown", bound="Story | Timeline")


def story_in(language: str, story: Shown, sides: Sequence[Side]) -> Shown:
    """Under a headline in that language, if it has one."""
    if not (side := _better_side(language, story.headline, sides)):
        return story
    return msgspec.structs.replace(story, headline=side.headline, message_id=side.message_id, url=side.url)


def alert_in(language: str, alert: Alert) -> Alert:
    """Likewise. An update keeps its headline, which is what is new."""
    side = _better_side(language, alert.headline, alert.languages)
    if not side or alert.kind == "update":
        return alert
    lead = Link(side.source, side.headline, side.url)
    others = [link for link in alert.links if link.headline != side.headline]
    return msgspec.structs.replace(alert, headline=side.headline, links=[lead, *others])


def across_languages(sides: Sequence[Side], say: Phrases, most: int = 1, origin_known: bool = False) -> list[str]:
    """Which language had it first, then up to `most` headlines that only the other one than the reader's carries.

    The first source is named only with `origin_known`. An alert comes before buzz has judged that.
    """
    if len(sides) < 2:
        return []
    names = {"en": say("English"), "zh": say("Chinese")}
    first, second = sides
    minutes = (from_iso(second.first_at) - from_iso(first.first_at)) // MINUTE
    source = one_line(first.first_source, 40) if origin_known else ""
    order = {"first": say.aside(names[first.language], source), "then": names[second.language]}
    if minutes < TOGETHER_MINUTES:
        lines = [say("In Chinese and English at about the same time")]
    elif minutes < 90:
        lines = [say("First in {first}; in {then} {n} min later", **order, n=minutes)]
    else:
        lines = [say("First in {first}; in {then} {n} h later", **order, n=round(minutes / 60))]
    return lines + [
        say("Only in {language}: {headline}", language=names[side.language], headline=one_line(headline, _HEADLINE))
        for side in sides
        if side.language != say.language
        for headline in side.only[:most]
    ]


def _better_side(language: str, headline: str, sides: Sequence[Side]) -> Side | None:
    return next((side for side in sides if side.language == language != language_of(headline)), None)

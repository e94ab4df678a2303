"""An event's profile as a page shows it: each value with its working, in the reader's language."""

from collections.abc import Iterator
from typing import NamedTuple

from buzz.events.profiles.attendance import length_days
from buzz.models.event import Event
from buzz.render.dashboard.labels import CODED_FIELDS, code_labels, field_labels
from buzz.render.phrases import Phrases

_CODED_VALUES = ("scope", "category", "hazard", "severity", "origin", "basis")  # in the templates of evidence
_SHARES = ("out_of_town", "air_share")


class ProfileRow(NamedTuple):
    label: str
    value: str
    working: str


def profile_rows(event: Event, say: Phrases) -> Iterator[ProfileRow]:
    unknown, labels = say.pgettext("dashboard", "unknown"), field_labels(say)
    if event.days:
        working = _working(event, "end", say) if "end" in event.wording else ""
        yield ProfileRow(say.pgettext("profile", "Days"), str(length_days(event)), working)
    for field, label in labels.items():
        missing = unknown if event.size_is_unknown and field in ("attendance", "travellers") else ""
        if value := _value(event, field, say) or missing:
            yield ProfileRow(label, value, _working(event, field, say))
    yield ProfileRow(say("Impact"), unknown if event.size_is_unknown else str(event.impact), _impact(event, say))
    level = say("{n}, a guess", n=event.heat_level) if event.size_is_unknown else str(event.heat_level)
    yield ProfileRow(say("Heat level"), level, _working(event, "heat_level", say))


def _impact(event: Event, say: Phrases) -> str:
    return say("attendance is unknown") if event.size_is_unknown else _working(event, "impact", say)


def _value(event: Event, field: str, say: Phrases) -> str:
    value = getattr(event, field)
    if isinstance(value, int | float):
        return f"{value:.0%}" if field in _SHARES else f"{value:,}"
    names = code_labels(say) if field in CODED_FIELDS else {}
    return say.join(names.get(one, one) for one in ([value] if isinstance(value, str) else value or ()))


def _working(event: Event, field: str, say: Phrases) -> str:
    """Evidence that an earlier release stored has no template, and most of it stays in English."""
    plain = event.evidence.get(field, "").replace("{", "{{").replace("}", "}}")
    template, values = event.wording.get(field, (plain, {}))
    names = code_labels(say)
    coded = {name: names.get(value, value) for name, value in values.items() if name in _CODED_VALUES}
    return say(template, **values | coded) if template else ""

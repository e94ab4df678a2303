"""Takes forgotten items out of alerts. All that `forget` knows of an alert's fields is here."""

from collections.abc import Callable, Sequence
from typing import Any

from buzz.stages.forget.quotes import Quotes, strings_in

Record = dict[str, Any]

_EVIDENCE = "terms", "links", "why", "languages"  # the fields beside the headline that hold items' words
_OWN_WORDS = "source", "group", "language"  # within those, what the configuration or buzz itself has named


def without_items(alerts: Sequence[Record], quotes: Quotes) -> list[Record | None]:
    """None in place of one whose headline was a forgotten item's. The others lose the words and links that were."""
    of_items = [alert for alert in alerts if "message_id" in alert]  # a weather warning comes from a listing
    quoted = quotes.among_phrases(
        strings_in([[one.get(name) for name in ("headline", *_EVIDENCE)] for one in of_items])
    )

    def is_theirs(value: object) -> bool:
        if not isinstance(value, dict):
            return not quoted.isdisjoint(strings_in(value))
        said = [part for name, part in value.items() if name not in _OWN_WORDS]
        return quotes.is_id(value.get("message_id") or "") or is_theirs(said)

    def cleaned(alert: Record) -> Record | None:
        if "message_id" not in alert:
            return alert
        if quotes.is_id(alert["message_id"]) or is_theirs(alert.get("headline")):
            return None
        if "word_counts" in (why := alert.get("why", {})):
            counts = [n for word, n in zip(why["words"], why["word_counts"], strict=True) if not is_theirs(word)]
            alert = {**alert, "why": {**why, "word_counts": counts}}
        return alert | {name: _pruned(alert[name], is_theirs) for name in _EVIDENCE if name in alert}

    return list(map(cleaned, alerts))


def _pruned(value: Any, is_theirs: Callable[[object], bool]) -> Any:
    if isinstance(value, dict):
        return {name: part if name in _OWN_WORDS else _pruned(part, is_theirs) for name, part in value.items()}
    if isinstance(value, list | tuple):
        return [part for part in value if not is_theirs(part)]
    return "" if is_theirs(value) else value

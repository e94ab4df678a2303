"""The alert on a rise of complaints, with its numbers and quotes."""

import hashlib
from collections.abc import Iterable
from statistics import fmean
from typing import Any, Literal

from msgspec import structs

from buzz.alerts.complaints.in_common import quotes, shared_labels, shared_words
from buzz.alerts.complaints.reading import read_earlier
from buzz.alerts.complaints.rise import Rise, Usual
from buzz.alerts.complaints.tally import Tally, Topic
from buzz.alerts.evidence import build_alert, spelling
from buzz.config.config import Config
from buzz.ledger.history import History
from buzz.models.alert import Alert, Link
from buzz.models.entry import Entry
from buzz.models.times import HOUR
from buzz.text.normalise import fold


def complaint_alert(
    topic: Topic,
    complaints: list[Entry],
    tally: Tally,
    rise: Rise,
    kind: Literal["new", "update"],
    history: History,
    now: int,
    config: Config,
) -> tuple[Entry, Alert]:
    start = (tally.hour + 1 - rise.hours) * HOUR
    earlier = read_earlier(topic, start, history)
    words = {term: n for term, n in shared_words(complaints, earlier).items() if term not in fold(topic.name)}
    quoted = quotes(complaints, words)
    spellings = [spelling(term, [*quoted, *complaints]) for term in words]
    why: dict[str, Any] = {
        topic.kind: topic.name,
        "count": sum(tally.hours.complaints[: rise.hours]),
        "items": sum(tally.hours.items[: rise.hours]),
        "usual": round(rise.expected, 1),
        "window_minutes": (now - start) // 60,
        "voices": len({entry.voice for entry in complaints}),
        "sources": len({entry.outlet for entry in complaints}),
        "words": spellings,
        "word_counts": list(words.values()),
        "labels": [
            {"name": name, "value": value, "count": count}
            for (name, value), count in shared_labels(complaints, earlier).items()
        ],
    }
    if ratings := [entry.rating for entry in complaints if entry.rating]:
        why |= {"low_ratings": len(ratings), "stars": round(fmean(ratings), 1)}
    alert = build_alert(
        subject="word",
        kind=kind,
        story=quoted[0].angle,
        best=quoted[0],
        entries=complaints,
        terms=[topic.name],
        score=rise.score,
        why=why,
        baseline=history.baseline(),
        now=now,
        config=config,
    )
    return quoted[0], structs.replace(
        alert,
        alert_id=_id_of(topic, now),
        subject="complaints",
        terms=spellings or [topic.name],
        links=[Link(one.source, one.headline, one.url, one.snippet, one.rating) for one in quoted],
        watch=[topic.name] if topic.kind == "group" else _groups_of_most(complaints, alert.watch),
        routine=False,
    )


def end_notice(
    topic: Topic, latest: Entry, tally: Tally, usual: Usual, story: str, history: History, now: int, config: Config
) -> Alert:
    """That a spike is over. It quotes nothing, and its `latest` item only decides who may see it."""
    counts = {"count": sum(tally.hours.complaints[:24]), "items": sum(tally.hours.items[:24])}
    why = {topic.kind: topic.name, **counts, "usual": round(usual.per_day, 1), "window_minutes": 24 * 60, "over": True}
    alert = build_alert(
        subject="word",
        kind="update",
        story=story,
        best=latest,
        entries=[latest],
        terms=[topic.name],
        score=0,
        why=why | {"words": [], "word_counts": [], "labels": []},
        baseline=history.baseline(),
        now=now,
        config=config,
    )
    watch = [topic.name] if topic.kind == "group" else []
    shown = {"headline": topic.name, "terms": [topic.name], "links": [], "angle": "", "watch": watch}
    return structs.replace(alert, alert_id=_id_of(topic, now), subject="complaints", routine=False, **shown)


def _id_of(topic: Topic, now: int) -> str:
    return hashlib.sha256("\t".join(["complaints", *filter(None, topic), str(now)]).encode()).hexdigest()[:16]


def _groups_of_most(complaints: list[Entry], labels: Iterable[str]) -> list[str]:
    return [label for label in labels if 2 * sum(label in entry.watch for entry in complaints) > len(complaints)]

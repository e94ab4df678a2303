"""Turns the items behind a burst into an alert that a reader can check."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal

from buzz.config.config import Config
from buzz.ledger.baseline import Baseline
from buzz.models.alert import Alert, Link
from buzz.models.entry import Entry, items_by_channel, items_by_source
from buzz.stories.verdicts import judge

MAX_TERMS = 5
MAX_LINKS = 5
MAX_SOURCES = 20
MAX_WATCH_LABELS = 50


def best_entry(entries: Sequence[Entry]) -> Entry:
    """The entry whose words the others share most."""
    uses = Counter(term for entry in entries for term in entry.terms)
    return max(entries, key=lambda entry: sum(uses[term] - 1 for term in entry.terms) / (len(entry.terms) + 2))


def build_alert(
    *,
    subject: Literal["story", "word"],
    kind: Literal["new", "update"],
    story: str,
    best: Entry,
    entries: Sequence[Entry],
    terms: Sequence[str],
    score: float,
    why: dict[str, Any],
    baseline: Baseline,
    now: int,
    config: Config,
) -> Alert:
    verdict, evidence = judge(entries, baseline.channels, config)
    channels = Counter(items_by_channel(entries))
    sources = Counter(items_by_source(entries))
    identity = "\t".join([subject, kind, story, best.id, *terms[:1], str(now)])
    return Alert(
        alert_id=hashlib.sha256(identity.encode()).hexdigest()[:16],
        at=now,
        kind=kind,
        subject=subject,
        story=story,
        message_id=best.id,
        headline=best.headline,
        terms=[spelling(term, [best, *entries]) for term in terms[:MAX_TERMS]],
        score=round(score, 1),
        sources=[source for source, _ in sources.most_common(MAX_SOURCES)],
        media_items=channels["media"],
        community_items=channels["community"],
        own_items=channels["own"],
        verdict=verdict,
        verdict_evidence=evidence,
        why=why,
        links=links_of(best, entries),
        angle=best.angle,
        watch=_watch_labels(best, entries),
    )


def spelling(term: str, entries: Sequence[Entry]) -> str:
    return next((entry.show(term) for entry in entries if term in entry.terms), term)


def links_of(best: Entry, entries: Sequence[Entry]) -> list[Link]:
    """The best entry, then one from each other outlet, then others with words of their own."""
    by_outlet = {best.outlet: best}
    for entry in entries:
        by_outlet.setdefault(entry.outlet, entry)
    chosen = list(by_outlet.values())[:MAX_LINKS]
    for entry in entries:
        if len(chosen) < MAX_LINKS and all(entry.headline != other.headline for other in chosen):
            chosen.append(entry)
    return [Link(entry.source, entry.headline, entry.url, entry.snippet) for entry in chosen]


def _watch_labels(best: Entry, entries: Sequence[Entry]) -> list[str]:
    """A label routes the alert to a group's subscribers, so one stray item is not enough."""
    uses = Counter(label for entry in entries for label in entry.watch)
    return sorted({*best.watch, *(label for label, count in uses.items() if 3 * count > len(entries))})[
        :MAX_WATCH_LABELS
    ]

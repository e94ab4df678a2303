"""What moved since the last run, and which warnings call for an alert."""

from collections.abc import Iterator, Sequence
from typing import Any

from buzz.events.catalogue import Catalogue, PublishedEvent
from buzz.events.listings.hazards import severity_rank
from buzz.events.listings.rows import short_hash
from buzz.events.ranking import Merged
from buzz.models.event import Change, ChangeKind, Event
from buzz.models.times import DAY, day_of, iso

_MOVABLE = ("start", "end", "city", "venue")
_WATCHED = (*_MOVABLE, "status")
_WATCHED_IN_WEATHER = ("severity", "status")  # its end moves with every renewal


def track(catalogue: Catalogue, merged: Sequence[Merged], alert_severity: str, horizon: str, now: int) -> None:
    """Adds this generation's changes and alerts to the catalogue, and dates each event's first sighting and change."""
    present = {one.event.event_id for one in merged}
    for one in merged:
        event, before = one.event, catalogue.tracked.get(one.event.event_id)
        event.first_seen = event.changed_at = iso(min(member.known.first_seen for member in one.group))
        ends_at = one.ends_at(now)
        # A warning is over as it is lifted, which is still news.
        past = ends_at is not None and ends_at < now - (DAY if before else 0)
        if not before and (past or (event.start or "")[:10] > horizon):
            continue
        absorbed = {member.known.event_ids[-1] for member in one.group if member.known.event_ids} - present
        found = [] if past else [*_differences(before, event), *_mergers(absorbed, catalogue)]
        catalogue.changes += [
            (catalogue.generation, _change(event, before, *change, catalogue.generation, now)) for change in found
        ]
        changed_at = now if found or not before else before.changed_at
        tracked = PublishedEvent(
            event.title,
            event.status,
            event.start,
            event.end,
            event.city,
            event.venue,
            event.severity,
            event.major,
            changed_at,
        )
        if event.category == "weather" and (event.city or event.region) and not past:
            earlier = (catalogue.tracked.get(name) for name in (event.event_id, *absorbed))
            alerted = max((known.alerted for known in earlier if known), default=0)
            tracked.alerted = _alerted(event, alerted, alert_severity, in_force=(ends_at or 0) > now)
            if tracked.alerted != alerted:
                catalogue.alerts.append((catalogue.generation, _alert(event, alerted, catalogue.generation, now)))
        if event.news and event.effect == "disruption":
            # News that leaves a warning's event was told as part of it.
            former = {name for member in one.group for name in member.known.event_ids[-1:]}
            known = (catalogue.tracked.get(name) for name in (event.event_id, *former))
            tracked.told = tuple(sorted({name for one in known if one for name in one.told}))
            today = str(day_of(now, one.group[0].zone))
            catalogue.alerts += [(catalogue.generation, alert) for alert in _news_alerts(event, tracked, today, now)]
        catalogue.tracked[event.event_id] = tracked
        event.changed_at = iso(changed_at)


def _differences(before: PublishedEvent | None, event: Event) -> Iterator[tuple[ChangeKind, str]]:
    if not before:
        yield event.status if event.news and event.status in ("cancelled", "postponed") else "new", ""
        return
    watched = _WATCHED_IN_WEATHER if event.category == "weather" else _WATCHED
    pairs = {field: (getattr(before, field), getattr(event, field)) for field in watched}
    moves = [f"{field}: {old or 'unknown'} → {new or 'unknown'}" for field, (old, new) in pairs.items() if old != new]
    if event.major and not before.major:
        moves.append(f"impact is now {event.impact}")
    if not moves:
        return
    if event.status != before.status and event.status != "scheduled":
        yield event.status, "; ".join(moves)
    else:
        # A long run whose first nights have gone has not been put off.
        later = "start" in pairs and before.start and (event.start or "")[:10] > before.start[:10]
        put_off = later and before.status == "scheduled" and (event.end != before.end or not event.end)
        yield "postponed" if put_off else "changed", "; ".join(moves)


def _mergers(absorbed: set[str], catalogue: Catalogue) -> Iterator[tuple[ChangeKind, str]]:
    for event_id in sorted(absorbed & catalogue.tracked.keys()):
        yield "merged", f"now includes {event_id}, {catalogue.tracked[event_id].title}"


def _change(
    event: Event, before: PublishedEvent | None, kind: ChangeKind, detail: str, generation: int, now: int
) -> Change:
    shared = (
        "event_id",
        "title",
        "category",
        "city",
        "country",
        "start",
        "end",
        "status",
        "impact",
        "heat_level",
        "url",
        "venue",
    )
    old: dict[str, Any] = {
        f"old_{field}": getattr(before, field) or ""
        for field in _MOVABLE
        if before and getattr(before, field) != getattr(event, field)
    }
    return Change(
        change_id=short_hash(event.event_id, generation, kind, detail),
        at=iso(now),
        change=kind,
        major=event.major and kind != "merged" and not (kind == "new" and event.status != "scheduled"),
        detail=detail,
        airports=event.airports,
        size_is_unknown=event.size_is_unknown,
        **old,
        **{field: getattr(event, field) for field in shared},
    )


def _alerted(event: Event, alerted: int, threshold: str, *, in_force: bool) -> int:
    if event.status == "lifted":
        return 0
    rank = severity_rank(event.severity)
    return max(alerted, rank) if in_force and rank >= severity_rank(threshold) else alerted


def _news_alerts(event: Event, tracked: PublishedEvent, today: str, now: int) -> Iterator[dict[str, Any]]:
    """Each disruption is told once for each first day or fresh start, and its end once. Adds them to `tracked`."""
    for report in event.news:
        begun, is_lifted = f"{report.kind} {report.start}", report.status == "lifted"
        while f"{begun} {'again' if is_lifted else 'lifted'}" in tracked.told:
            begun += " again"
        ended = f"{begun} lifted"
        is_update = any(name.startswith(report.kind) for name in tracked.told)
        is_new = begun in tracked.told and ended not in tracked.told if is_lifted else begun not in tracked.told
        if is_new and (is_lifted or (report.end or "") >= today):
            tracked.told += (ended if is_lifted else begun,)
            yield _alert(event, is_update, 0, now) | {
                "alert_id": short_hash(event.event_id, tracked.told[-1]),
                "headline": report.latest,
                "unconfirmed": True,
                "severity": None,
                "url": next(iter(report.urls), None),
                "links": list(report.urls),
                "sources": list(report.outlets),
                **{field: getattr(report, field) for field in ("status", "start", "end")},
            }


def _alert(event: Event, alerted: int, generation: int, now: int) -> dict[str, Any]:
    shared = ("event_id", "country", "hazard", "severity", "status", "start", "end", "url")
    return {
        "alert_id": short_hash(event.event_id, generation),
        "at": iso(now),
        "kind": "update" if alerted else "new",
        "headline": event.title,
        "city": event.city or event.province,
        "province_wide": not event.city,
        **{field: getattr(event, field) for field in shared},
        "airports": list(event.airports),
        "sources": list(event.sources),
    }

"""Scores what a reader is told against a span's labelled turns. A score is a list of hits and misses, to be pooled."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from datetime import date

from buzz.briefing.records import Report
from buzz.models.alert import Alert
from buzz.models.times import HOUR, MINUTE, from_iso, iso
from evaluation.spans import Span, third_source_at

DAILY_CAP, TOP = 20, 10
EARLY = 90 * MINUTE
SETTLING, QUIET_START, LAST_CALL = 2 * HOUR, 8 * HOUR, 3 * HOUR
MAJOR, NOTABLE = 3, 2

Scores = dict[str, list[float]]
Say = Callable[[str], None]


def due_times(span: Span) -> dict[int, int]:
    """When a third source carried each turn that should be told."""
    due = {number: third_source_at(map(span.items.__getitem__, turn.items)) for number, turn in enumerate(span.turns)}
    return {number: at for number, at in due.items() if at and span.start + SETTLING <= at <= span.end - LAST_CALL}


def counted(span: Span, alerts: Sequence[Alert]) -> list[Alert]:
    """A reader takes only so many a day."""
    per_day: Counter[date] = Counter()
    kept = []
    for alert in sorted(alerts, key=lambda alert: alert.at):
        per_day[span.day(alert.at)] += 1
        if alert.message_id in span.items and per_day[span.day(alert.at)] <= DAILY_CAP:
            kept.append(alert)
    return kept


def score_alerts(span: Span, alerts: Sequence[Alert], say: Say) -> Scores:
    due, opening = due_times(span), _openings(span)
    told: dict[int, int] = {}
    outcomes, urgent = [], []
    for alert in counted(span, alerts):
        tells = {span.turn[alert.message_id]} if alert.message_id in span.turn else set()
        # A prompt alert on any later turn could hardly leave out its story's first.
        tells |= {opening[turn] for turn in tells if alert.at <= due.get(opening[turn], -EARLY) + EARLY}
        news = tells - told.keys()
        outcomes.append(f"grade {max(span.turns[n].grade for n in news)}" if news else "again" if tells else "no turn")
        told |= dict.fromkeys(news, alert.at)
        urgent += [outcomes[-1] == "grade 3"] if alert.priority == "high" else []
        say(f"{outcomes[-1]:8}{iso(alert.at)} {alert.score:3.0f} {alert.priority:6} {alert.kind:6} {alert.headline}")
    major, notable = ([n for n in due if span.turns[n].grade == grade] for grade in (MAJOR, NOTABLE))
    for number in major:
        lag = f"{(told[number] - due[number]) // MINUTE:5} min" if number in told else "   missed"
        say(f"{lag}  due {iso(due[number])}  {span.turns[number].name}")
    return {
        "major": [number in told for number in major],
        "in_time": [number in told and told[number] <= due[number] + EARLY for number in major],
        "notable": [number in told for number in notable],
        "worth": [outcome in ("grade 2", "grade 3") for outcome in outcomes],
        "again": [outcome == "again" for outcome in outcomes],
        "urgent": list(urgent),
        "per_day": [len(outcomes) / len(span.days)] * len(span.days),
    }


def score_reports(span: Span, reports: Mapping[date, Report], say: Say) -> Scores:
    due, fed = due_times(span), {item.message_id: item.produced_at for item in span.fed}
    scores: Scores = {"listed": [], "current": [], "timed": [], "age": []}
    for day in span.days:
        entries = reports[day].stories[:TOP]
        angles = [angle for entry in entries for angle in reports[day].angles_of(entry.story)]
        today = {n for n, at in due.items() if span.day(at) == day and span.turns[n].grade >= NOTABLE}
        shown = {
            span.turn.get(name) for name in (*(one.message_id for one in entries), *(a.message_id for a in angles))
        }
        for number in sorted(number for number in today if span.turns[number].grade == MAJOR):
            scores["listed"].append(number in shown)
            if number not in shown:
                say(f"{day} not listed: {span.turns[number].name}")
        scores["timed"] += [abs(from_iso(angle.at) - fed[angle.message_id]) <= HOUR for angle in angles]
        with_news = {span.story[name] for number in today for name in span.turns[number].items}
        for entry in (entry for entry in entries if entry.message_id in span.items):
            story = span.story[entry.message_id]
            if story in with_news:
                scores["current"].append(span.turn.get(entry.message_id) in today)
                if not scores["current"][-1]:
                    say(f"{day} not headed by the day's news: {entry.headline}")
            if (first := span.members[story][0].produced_at) >= span.start + QUIET_START:
                scores["age"].append(bool(entry.began and abs(from_iso(entry.began) - first) <= 3 * HOUR))
                if not scores["age"][-1]:
                    say(f"{day} began {iso(first)}, not {entry.began}: {entry.headline}")
    return scores


def _openings(span: Span) -> list[int]:
    """For each turn, the first turn of its story."""
    story = [Counter(map(span.story.get, turn.items)).most_common(1)[0][0] for turn in span.turns]
    began = [min(span.items[name].produced_at for name in turn.items) for turn in span.turns]
    first: dict[int | None, int] = {}
    for number in sorted(range(len(story)), key=began.__getitem__):
        first.setdefault(story[number], number)
    return [first[one] for one in story]

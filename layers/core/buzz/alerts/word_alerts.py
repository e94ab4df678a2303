"""The plain detector: a word alerts when its buzz score has held for a few ticks."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct, structs

from buzz.alerts.evidence import best_entry, build_alert
from buzz.config.config import Config
from buzz.ledger.bursts import Burst, burst_of, window_counts
from buzz.ledger.counts import credible_entries
from buzz.models.alert import Alert
from buzz.models.entry import Entry, items_in
from buzz.models.times import HOUR, TICK, hours_between
from buzz.stories.promotion import without_promotion
from buzz.stories.store import StoryHistory

MAX_HELD = 150
MAX_TOLD = 300


class WordState(Struct, omit_defaults=True):
    held: dict[str, int] = {}  # since when each word has been at the alert score
    told: dict[str, tuple[int, float]] = {}  # when, and at what score


def word_step(
    state: WordState, history: StoryHistory, room: int, now: int, config: Config
) -> tuple[WordState, list[tuple[Entry, Alert]]]:
    """At most `room` alerts, strongest first. Words that stand in the same items share one."""
    settings = config.settings.alerts
    told = {term: last for term, last in state.told.items() if now - last[0] < settings.quiet_hours * HOUR}
    hot = [
        burst
        for burst in _bursts(history, now, config)
        if burst.term not in told or burst.score >= told[burst.term][1] * (1 + settings.update_rise)
    ][:MAX_HELD]
    held = {burst.term: state.held.get(burst.term, now) for burst in hot}
    ripe = [burst for burst in hot if now - held[burst.term] >= (settings.hold_ticks - 1) * TICK]
    alerts = []
    for bursts, entries in _grouped(ripe, history, now, config)[:room] if ripe and room else ():
        alerts.append(_alert(bursts, entries, bursts[0].term in told, history, now, config))
        for burst in bursts:
            told[burst.term] = now, burst.score
            del held[burst.term]
    return WordState(held, dict(sorted(told.items(), key=lambda pair: pair[1])[-MAX_TOLD:])), alerts


def _bursts(history: StoryHistory, now: int, config: Config) -> list[Burst]:
    least, baseline = config.settings.alerts.buzz_score, history.baseline()
    counts = window_counts(history, now, config)
    bursts = (burst_of(term, count, now, baseline, config) for term, count in counts.items() if count >= least)
    return sorted((burst for burst in bursts if burst.score >= least), key=lambda burst: (-burst.score, burst.term))


def _grouped(
    bursts: Sequence[Burst], history: StoryHistory, now: int, config: Config
) -> list[tuple[list[Burst], list[Entry]]]:
    holders = _holders({burst.term for burst in bursts}, history, now, config)
    groups: list[tuple[list[Burst], list[Entry]]] = []
    group_of: dict[str, int] = {}
    for burst in bursts:
        burst, entries = _for_one_audience(burst, holders[burst.term])
        entries = without_promotion(entries, entries)
        if burst.score < config.settings.alerts.buzz_score:
            continue
        if len({entry.voice for entry in entries}) < config.settings.bursts.min_voices:
            continue
        shared = Counter(group_of[entry.id] for entry in entries if entry.id in group_of).most_common(1)
        if shared and 2 * shared[0][1] >= len(entries):
            groups[shared[0][0]][0].append(burst)
        else:
            group_of = {entry.id: len(groups) for entry in entries} | group_of
            groups.append(([burst], entries))
    return groups


def _for_one_audience(burst: Burst, entries: list[Entry]) -> tuple[Burst, list[Entry]]:
    """The burst within the news, or within one own source: whichever has most of it."""
    parts = Counter(entry.own_source for entry in entries)
    if len(parts) < 2:
        return burst, entries
    largest = parts.most_common(1)[0][0]
    kept = [entry for entry in entries if entry.own_source == largest]
    return structs.replace(burst, count=min(items_in(kept), burst.count)), kept


def _holders(terms: set[str], history: StoryHistory, now: int, config: Config) -> dict[str, list[Entry]]:
    start = now - config.settings.bursts.window_minutes * 60
    holders: dict[str, list[Entry]] = {term: [] for term in terms}
    for hour in hours_between(start + 1, now):
        for entry in credible_entries(history.entries(hour), config):
            if start < entry.at <= now and not entry.backlog:
                for term in terms.intersection(entry.terms):
                    holders[term].append(entry)
    return holders


def _alert(
    bursts: Sequence[Burst], entries: Sequence[Entry], update: bool, history: StoryHistory, now: int, config: Config
) -> tuple[Entry, Alert]:
    lead, best = bursts[0], best_entry(entries)
    why = {
        "words": [best.show(lead.term)],
        "count": lead.count,
        "usual": round(lead.mean, 2),
        "sd": round(lead.sd, 2),
        "window_minutes": config.settings.bursts.window_minutes,
        "buzz_score": round(lead.score, 1),
    }
    return best, build_alert(
        subject="word",
        kind="update" if update else "new",
        story=history.stories().story_of(best.angle),
        best=best,
        entries=entries,
        terms=[burst.term for burst in bursts],
        score=lead.score,
        why=why,
        baseline=history.baseline(),
        now=now,
        config=config,
    )

"""Proposes the fresh headlines that probably state a new fact which matters."""

from collections.abc import Iterator, Sequence
from functools import cache, partial

from buzz.alerts.desks import desks
from buzz.alerts.proposals import Proposal
from buzz.alerts.scene import Scene
from buzz.alerts.turns.candidates import Candidates
from buzz.alerts.turns.measures import CLOSE, TIGHT
from buzz.ledger.floods import flooded_ids
from buzz.models.alert import Alert
from buzz.models.times import DAY
from buzz.stories.features import Doc
from buzz.text.headline_forms import looks_ahead

NOTED_SHARE = 0.6  # of the lowest bar. The policy records what falls just short, for `buzz explain`
MAX_PROPOSED = 40
MIN_SURPRISE = 2.0  # of its words; below it, they are steady chatter or a daily ritual


def turn_proposals(fresh: Sequence[Doc], scene: Scene) -> Iterator[Proposal]:
    candidates = Candidates(fresh, scene.grouper, scene.ranks, scene.now)
    notable, major = candidates.chances()
    scores, bars = (50 * (notable + major)).round(1), desks(scene.config).values()
    passed: set[Doc] = set()
    for place in (-scores).argsort(kind="stable")[:MAX_PROPOSED].tolist():
        doc, score = candidates.docs[place], float(scores[place])
        least = min(desk.least_score for desk in bars if not desk.group or desk.group in doc.entry.watch)
        if score < NOTED_SHARE * least or (doc in passed and not doc.entry.watch):
            continue
        if candidates.is_confirmed(place, scene.config.settings.bursts.min_voices):
            passed.update(candidates.around(place, TIGHT))  # they say the same, less well
            alert = cache(partial(_alert, candidates, place, score, scene))
            yield Proposal("turn", doc.entry, score, candidates.fact(place), alert, float(major[place]))


def _alert(candidates: Candidates, place: int, score: float, scene: Scene) -> Alert | None:
    shown, day = candidates.docs[place], list(candidates.around(place, seconds=DAY))
    # A flood can be too slow to show within any one hour.
    flooded = flooded_ids([doc.entry for doc in day], scene.config, scene.config.settings.bursts.min_voices)
    key = scene.spans.best_key([doc for doc in day if doc.entry.id not in flooded])
    if not key or key.surprise < MIN_SURPRISE:
        return None
    close, ahead = candidates.around(place, CLOSE), looks_ahead(shown.entry.headline)
    docs = [doc for doc in close if doc.entry.id not in flooded and (ahead or not _is_preview_of(doc, shown))]
    return scene.alert(shown, sorted(docs, key=lambda doc: -close[doc]) or [shown], key, score)


def _is_preview_of(doc: Doc, shown: Doc) -> bool:
    return doc.entry.at < shown.entry.at and looks_ahead(doc.entry.headline)

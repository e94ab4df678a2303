"""Proposes each item that names a watch group in a hot list's top five. Millions see that one item."""

from collections.abc import Iterator, Sequence
from functools import cache, partial

from buzz.alerts.facts import fact_of
from buzz.alerts.proposals import Proposal
from buzz.alerts.scene import Scene
from buzz.stories.features import Doc
from buzz.text.headline_forms import looks_ahead

TOP = 5


def hot_list_proposals(fresh: Sequence[Doc], scene: Scene) -> Iterator[Proposal]:
    for doc in (doc for doc in fresh if doc.entry.watch and doc.features and not doc.entry.blacklisted):
        entry = doc.entry
        # A first poll finds what may have stood there for a day. It is news once it is seen to climb.
        first, later = entry.rank or TOP + 1, scene.ranks.get(entry.id, TOP + 1)
        rank = min(first, later) if not entry.backlog or later < first else TOP + 1
        if rank <= TOP and not entry.own_source and not scene.is_promotional(doc):
            score = 100 - 10 * rank
            alert = cache(partial(scene.alert, doc, [doc], None, score))
            yield Proposal(
                "hot list", entry, score, fact_of([doc], scene.window.index), alert, ahead=looks_ahead(entry.headline)
            )

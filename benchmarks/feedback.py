"""python -m benchmarks.feedback DATA: how well a mute holds and a follow tells, on the labelled spans.

Each labelled story is marked at its first alert, as a reader would.
"""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from msgspec import structs

from buzz.alerts.desks import FOLLOW
from buzz.models.alert import Alert
from buzz.models.feedback import Kind, Mark
from buzz.stages.backtest import Backtest
from evaluation.score_turns import due_times
from evaluation.spans import Span, spans_in


def later_alerts(span: Span, kind: Kind) -> tuple[dict[int, Alert], list[Alert]]:
    """The alert at which each labelled story was marked, and all others."""
    backtest, marked, later = Backtest(span.config), dict[int, Alert](), []
    for alert in (one for one in backtest.run(span.fed) if one.message_id in span.items):
        if (story := span.story[alert.message_id]) in marked or alert.continues:
            later.append(alert)
        else:
            marked[story], ledger = alert, backtest.ledger
            angles = tuple(ledger.stories().angles_of(alert.story))
            mark = Mark(id=alert.story, kind=kind, subscriber="", at=alert.at, story=alert.story, angles=angles)
            ledger.feedback = structs.replace(ledger.feedback, marks=(*ledger.feedback.marks, mark))
    return marked, later


def counted(span: Span) -> Counter[str]:
    counts = Counter[str]()
    marked, later = later_alerts(span, "mute")
    for alert in later:
        first = marked.get(span.story[alert.message_id])
        counts["muted rightly" if first and alert.continues else "got through" if first else "muted wrongly"] += 1
    marked, later = later_alerts(span, "follow")
    told = {span.turn.get(alert.message_id) for alert in marked.values()}
    for alert in (one for one in later if any(desk.startswith(FOLLOW) for desk in one.desks)):
        turn = span.turn.get(alert.message_id)
        counts["followed: no turn" if turn is None else "followed: again" if turn in told else "followed: new"] += 1
        told.add(turn)
    for turn, due in due_times(span).items():
        first = marked.get(span.story[span.turns[turn].items[0]])
        if first and first.at < due and turn != span.turn.get(first.message_id):
            counts["later turns told" if turn in told else "later turns missed"] += 1
    return counts


if __name__ == "__main__":
    spans = spans_in(Path(sys.argv[1]))
    with ProcessPoolExecutor() as pool:
        results = list(pool.map(counted, spans))
    for language in sorted({span.language for span in spans}):
        total = sum(
            (one for span, one in zip(spans, results, strict=True) if span.language == language), Counter[str]()
        )
        print(language, *(f"{name} {count}" for name, count in sorted(total.items())), sep="; ")

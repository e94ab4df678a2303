"""python -m benchmarks.feedback DATA: how well a mute holds and a follow tells, on the labelled spans.

Each labelled story is marked at its first alert, by a reader of its own.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from buzz.alerts.desks import FOLLOW, GENERAL, is_for
from buzz.models.alert import Alert
from buzz.models.feedback import Mark
from buzz.stages.backtest import Backtest
from evaluation.score_turns import due_times
from evaluation.spans import Span, spans_in


def outcomes(span: Span) -> Iterator[str]:
    """A follow and a mute cover the same stories, so one run with follows shows both."""
    backtest, marks, told = Backtest(span.config), dict[int, Mark](), set[int | None]()
    for alert in (one for one in backtest.run(span.fed) if one.message_id in span.items):
        story, turn = span.story[alert.message_id], span.turn.get(alert.message_id)
        book, mark = backtest.ledger.stories(), marks.get(story)
        if is_for(alert.desks, GENERAL):
            hiding = [one for one in marks.values() if book.story_of(alert.angle) in book.marked(one)]
            if mark:
                yield "mute: held" if mark in hiding else "mute: got through"
            yield "alerts: hidden by another story's mute" if set(hiding) - {mark} else "alerts: not so"
        if mark and FOLLOW + mark.id in alert.desks:
            yield "follow: no turn" if turn is None else "follow: again" if turn in told else "follow: a new turn"
            told.add(turn)
        elif not mark and is_for(alert.desks, GENERAL):
            marks[story] = _follow(alert, backtest)
            told.add(turn)
    for turn, due in due_times(span).items():
        if (mark := marks.get(span.story[span.turns[turn].items[0]])) and mark.at < due:
            yield "later turns: told" if turn in told else "later turns: missed"


def _follow(alert: Alert, backtest: Backtest) -> Mark:
    ledger, name = backtest.ledger, alert.alert_id
    angles = tuple(ledger.stories().angles_of(alert.story))
    mark = Mark(id=name, kind="follow", subscriber=name, at=alert.at, story=alert.story, angles=angles)
    ledger.feedback = ledger.feedback.added(mark)
    return mark


def counted(span: Span) -> Counter[str]:
    return Counter(outcomes(span))


if __name__ == "__main__":
    spans = spans_in(Path(sys.argv[1]))
    totals = {span.language: Counter[str]() for span in spans}
    with ProcessPoolExecutor() as pool:
        for span, counts in zip(spans, pool.map(counted, spans), strict=True):
            totals[span.language] += counts
    for language, counts in totals.items():
        print(language, *(f"{name} {count}" for name, count in sorted(counts.items())), sep="\n  ")

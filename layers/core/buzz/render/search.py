"""What is said of a search, on the page and in the terminal."""

from collections.abc import Sequence
from datetime import date

from buzz.briefing.totals import Total
from buzz.render.phrases import Phrases
from buzz.render.wording import Wording
from buzz.text.plain import one_line


def reading_notes(reading: str, sources: Sequence[str], say: Phrases) -> list[str]:
    notes = [say("Read as {query}", query=one_line(reading))] if reading else []
    return notes + ([say.labelled(say("Source"), one_line(say.join(sources), 300))] if sources else [])


def total_text(total: Total, say: Phrases) -> str:
    if total.at_least:
        return say.ngettext("At least {n} match", "At least {n} matches", total.items)
    matches = say.ngettext("{n} match", "{n} matches", total.items)
    return matches if total.exact == total.items else say("{matches}, {n} exact", matches=matches, n=total.exact)


def curve_labels(total: Total, words: Wording) -> list[str]:
    if total.step == "hour":
        return [words.time(hour) for hour in total.curve]
    if total.step == "day":
        return [words.say("{time:%b} {time.day}", time=date.fromisoformat(day)) for day in total.curve]
    return list(total.curve)

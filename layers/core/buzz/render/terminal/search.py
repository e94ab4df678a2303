"""Search results in the terminal."""

from collections.abc import Iterable, Mapping
from datetime import tzinfo
from typing import Any

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from buzz.briefing.totals import Total
from buzz.render.phrases import Phrases
from buzz.render.search import curve_labels, total_text
from buzz.render.terminal.charts import sparkline
from buzz.render.times import full_time_text
from buzz.render.wording import Wording
from buzz.text.plain import one_line

_SOURCES_SHOWN = 4
_CURVE_WIDTH = 48


def print_found(
    records: Iterable[Mapping[str, Any]], total: Total | None, most: int | None, console: Console, words: Wording
) -> None:
    """Items or stories, as their JSON records. One more than `most` is not shown, but says that there are more."""
    say, count, was_exact = words.say, 0, True
    if total and total.items:
        labels, curve = curve_labels(total, words), [count or 0 for count in total.curve.values()]
        console.print(Text(total_text(total, say), "bold"))
        console.print(Text(f"{labels[0]} {sparkline(curve, _CURVE_WIDTH)} {labels[-1]}\n", "yellow"))
    for count, record in enumerate(records, 1):
        if most and count > most:
            console.print(Text(say("There are more: raise --limit, or give --limit 0 for all."), "dim"))
            return
        if "headline" in record:
            about = _about_story(record, say, words.zone)
        else:
            about = [full_time_text(record["produced_at"], words.zone), record["source"]]
            about += [words.names[record["tone"]]] if record["tone"] else []
            if was_exact and not record["exact"]:
                console.print(Text(f"{say('Close matches')}\n", "underline"))
            was_exact = record["exact"]
        about += [say("story {id}", id=record["story"])] if record["story"] else []
        console.print(Text(one_line(record.get("headline") or record.get("title") or ""), "bold"))
        if snippet := record.get("snippet"):
            console.print(Padding(Text(snippet), (0, 2), expand=False))
        for detail in filter(None, (" · ".join(about), record["url"])):
            console.print(Text(f"  {one_line(detail)}", "dim"), soft_wrap=True)
        console.print()
    if not count:
        console.print(Text(say("Nothing matches. Try fewer words or filters.")))


def _about_story(story: Mapping[str, Any], say: Phrases, zone: tzinfo) -> list[str]:
    times = " – ".join(dict.fromkeys(full_time_text(story[end], zone) for end in ("first_at", "last_at")))
    sources, others = story["sources"][:_SOURCES_SHOWN], len(story["sources"]) - _SOURCES_SHOWN
    matches = say.ngettext("{n} match", "{n} matches", story["items"])
    return [times, matches, say.join(sources) + (f" +{others}" if others > 0 else "")]

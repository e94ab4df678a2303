"""Search results in the terminal."""

from collections.abc import Iterable, Mapping
from datetime import tzinfo
from typing import Any

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from buzz.render.phrases import Phrases
from buzz.render.times import full_time_text
from buzz.text.plain import one_line

_SOURCES_SHOWN = 4


def print_found(
    records: Iterable[Mapping[str, Any]], most: int | None, console: Console, language: str, zone: tzinfo
) -> None:
    """Items or stories, as their JSON records. One more than `most` is not shown, but says that there are more."""
    say, count = Phrases(language), 0
    for count, record in enumerate(records, 1):
        if most and count > most:
            console.print(Text(say("There are more: raise --limit, or give --limit 0 for all."), "dim"))
            return
        if "headline" in record:
            about = _about_story(record, say, zone)
        else:
            about = [full_time_text(record["produced_at"], zone), record["source"]]
        about += [say("story {id}", id=record["story"])] if record["story"] else []
        console.print(Text(one_line(record.get("headline") or record.get("title") or ""), "bold"))
        if snippet := record.get("snippet"):
            console.print(Padding(Text(snippet), (0, 2), expand=False))
        for detail in filter(None, (" · ".join(about), record["url"])):
            console.print(Text(f"  {one_line(detail)}", "dim"), soft_wrap=True)
        console.print()
    if not count:
        console.print(Text(say("Nothing matches. Every word must be there, as a whole word.")))


def _about_story(story: Mapping[str, Any], say: Phrases, zone: tzinfo) -> list[str]:
    times = " – ".join(dict.fromkeys(full_time_text(story[end], zone) for end in ("first_at", "last_at")))
    sources, others = story["sources"][:_SOURCES_SHOWN], len(story["sources"]) - _SOURCES_SHOWN
    matches = say.ngettext("{n} match", "{n} matches", story["items"])
    return [times, matches, say.join(sources) + (f" +{others}" if others > 0 else "")]

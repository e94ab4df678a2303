"""One story in the terminal: how it unfolded, then its items."""

from collections.abc import Sequence
from datetime import tzinfo

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from buzz.briefing.records import Angle, Written, outlets_of
from buzz.briefing.timelines import Timeline
from buzz.render.languages import across_languages, story_in
from buzz.render.terminal.report import wrapped
from buzz.render.wording import Wording
from buzz.render.written import MachineText
from buzz.stories.languages.sides import MAX_ONLY
from buzz.text.plain import one_line

MAX_ANGLES = 25


def print_story(
    story: Timeline, console: Console, language: str, zone: tzinfo, written: Sequence[Written] = ()
) -> None:
    story, words = story_in(language, story, story.languages), Wording(language, zone)
    machine = MachineText(written, words)
    say, angles = words.say, _widest(story.angles)
    span = say(
        "{start} to {end}", start=words.time(story.began or story.items[0].at), end=words.time(story.items[-1].at)
    )
    kind = say("routine") if story.routine else words.category(story.category)
    facts = [words.size(story.item_count, len(outlets_of(story))), span, str(zone), kind, story.story]
    console.print(Text(wrapped(one_line(machine.headline(story)), console.width), "bold"))
    if original := machine.original(story):
        console.print(Text(original, "dim"))
    console.print(Text(" · ".join(filter(None, facts)), "dim"))
    console.print(Text(words.way(story.sources, story.source_times, from_start=True)))
    for told in across_languages(story.languages, say, MAX_ONLY):
        console.print(Text(told))
    if story.url:
        console.print(Text(one_line(story.url), "dim"), soft_wrap=True)
    if summary := machine.summary("story", story.story):
        console.print(Text(), *map(Text, summary), sep="\n", soft_wrap=True)

    title = say("How it unfolded")
    if len(angles) < len(story.angles):
        title = say("How it unfolded: the {n} widest of {all:,} angles", n=len(angles), all=len(story.angles))
    timeline = Table.grid(Column(no_wrap=True), Column(), padding=(0, 2))
    for angle in angles:
        carriers = words.carriers(angle, named=3)
        timeline.add_row(Text(words.time(angle.at), "cyan"), Text(one_line(machine.headline(angle))))
        if original := machine.original(angle):
            timeline.add_row("", Text(original, "dim"))
        timeline.add_row("", Text(carriers, "dim"))
    console.print(Text(), Text(title, "bold"), timeline, Text(), sep="\n")

    title = say("All items")
    if len(story.items) < story.item_count:
        title = say("A sample of {n:,} of its {all:,} items", n=len(story.items), all=story.item_count)
    console.print(Text(title, "bold"))
    lines = [
        Text.assemble((f"{words.time(item.at)}  {one_line(item.source, 40)}  ", "dim"), one_line(item.headline))
        for item in story.items
    ]
    console.print(Text("\n").join(lines), soft_wrap=True)


def _widest(angles: Sequence[Angle]) -> list[Angle]:
    """In time order. Where there are too many, one of a single item is no development."""
    if len(angles) <= MAX_ANGLES:
        return list(angles)
    ranked = sorted(angles, key=lambda angle: (-len(outlets_of(angle)), -angle.items))[:MAX_ANGLES]
    chosen = {angle.angle for angle in ranked if angle.items > 1 or ranked[0].items == 1}
    return [angle for angle in angles if angle.angle in chosen]

"""One story in the terminal: how it unfolded, then its items."""

from collections.abc import Sequence
from datetime import tzinfo

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from buzz.briefing.account import StoryAccount
from buzz.briefing.records import Report, Story, Written, outlets_of
from buzz.render.document import block, heading, link
from buzz.render.languages import across_languages, story_in
from buzz.render.sentences import Sentences
from buzz.render.strings import dotted
from buzz.render.terminal.lines import terminal_lines, wrapped
from buzz.render.wording import Wording, timeline_angles
from buzz.render.written import MachineText
from buzz.stories.languages.sides import MAX_ONLY
from buzz.text.plain import one_line


def print_story(
    answer: tuple[StoryAccount, Report | None, Story | None],
    console: Console,
    language: str,
    zone: tzinfo,
    written: Sequence[Written] = (),
    all_angles: bool = False,
) -> None:
    """`answer` is the story's account, with the report that lists it and its record there."""
    story, report, record = answer
    story, words = story_in(language, story, story.languages), Wording(language, zone)
    say, machine = words.say, MachineText(written, words)
    began = say("Began {time}", time=words.time(story.began)) if story.began else ""
    facts = dotted(
        words.size(story.item_count, len(outlets_of(story))), began, str(zone), words.kind(story), story.story
    )
    lines = [machine.original(story), facts]
    if report and record:
        told = Sentences(report, language, zone)
        as_of = say("As of {time}", time=words.time(report.window.end))
        lines += [dotted(as_of, told.stage(record), told.outlook(record)), told.verdict_in_window(record)]
    lines += [words.way(story), *across_languages(story.languages, say, MAX_ONLY, story.origin_known)]
    console.print(Text(wrapped(one_line(machine.headline(story)), console.width), "bold"))
    console.print(
        terminal_lines(block(*lines, link(story.url), *machine.summary("story", story.story))), soft_wrap=True
    )

    angles = story.angles if all_angles else timeline_angles(story.angles)
    timeline = Table.grid(Column(no_wrap=True), Column(), padding=(0, 2))
    for angle in angles:
        timeline.add_row(Text(words.time(angle.at), "cyan"), Text(one_line(machine.headline(angle))))
        for note in filter(None, (machine.original(angle), words.carriers(angle, named=3))):
            timeline.add_row("", Text(note, "dim"))
    console.print(Text(), Text(say("How it unfolded"), "bold"), timeline, sep="\n")
    if len(angles) < len(story.angles):
        console.print(Text(say.labelled(say("Show all {n:,} angles", n=len(story.angles)), "--angles"), "dim"))
    if story.free_angles:
        free = heading(say("Raised in the community, in no outlet yet"), *map(words.free_angle, story.free_angles))
        console.print(Text(), terminal_lines([free]), sep="\n")

    title = say("All items")
    if len(story.items) < story.item_count:
        title = say("A sample of {n:,} of its {all:,} items", n=len(story.items), all=story.item_count)
    console.print(Text(), Text(title, "bold"), sep="\n")
    items = [
        Text.assemble((f"{words.time(item.at)}  {one_line(item.source, 40)}  ", "dim"), one_line(item.headline))
        for item in story.items
    ]
    console.print(Text("\n").join(items), soft_wrap=True)

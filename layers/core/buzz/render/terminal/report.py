"""The report on one screen. Outside text is only ever put in `Text`, so that it is never read as markup."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from zoneinfo import ZoneInfo

from msgspec import structs
from rich.cells import cell_len
from rich.console import Console, Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from buzz.briefing.records import Keyword, Story
from buzz.config.report import ReportSettings
from buzz.render.document import block, entry
from buzz.render.sentences import Sentences, dotted, read_report, shorten, sparkline
from buzz.render.terminal.lines import terminal_lines
from buzz.render.wording import ARROWS
from buzz.text.plain import one_line

SCREEN_KEYWORDS: int = ReportSettings.model_fields["screen_keywords"].default
_PIPED_HEIGHT = 40
_MIN_STORIES, _MAX_STORIES = 3, 8
_BREAKABLE = re.compile(r"[「（]*(?:[^\s\u2e80-\uffef]+|.)[，。、；：？！」）…]* *")
_STAGE_COLOURS = {"emerging": "red", "peaking": "yellow", "fading": "white"}


def print_report(
    report: Mapping[str, Any], console: Console, language: str, keywords: int = SCREEN_KEYWORDS, full: bool = False
) -> None:
    """As many stories as the screen has room for; with `full`, all of them in detail."""
    parsed = read_report(report)
    words = Sentences(parsed, language, ZoneInfo(parsed.window.timezone))
    head = Group(
        line(("buzz ", "bold"), (words.heading(), "dim")),
        Text(wrapped(words.conclusion(110 if full else console.width - 32), console.width), "bold"),
    )
    tail = Group(*below_stories(words, keywords, console.width, full))
    stories = parsed.real_stories()
    if full:
        console.print(head, *(story_details(story, words) for story in stories), Text(), tail)
        return
    height = console.height if console.is_terminal else _PIPED_HEIGHT
    room = height - 2 - len(console.render_lines(Group(head, tail)))
    roomy = room >= 12
    shown = stories[: min(max((room - 2) // 2 if roomy else room, _MIN_STORIES), _MAX_STORIES)]
    gap = [Text()] if roomy and shown else []
    console.print(Group(head, *gap, *_story_lines(shown, words, roomy), *gap, tail))


def story_details(story: Story, words: Sentences, samples: int = 0) -> RenderableType:
    """Its entry in a digest, with its curve and words. Other items fill up its turns to `samples` lines."""
    told, turns = words.entry(story), words.turns_beneath(story)
    quoted = {story.message_id, *(turn.message_id for turn in turns)}
    others = [one for one in words.report.samples_of("story", story.story) if one.message_id not in quoted]
    items = [
        entry(f"{words.time(one.at)} {one.source} {one.headline}") for one in others[: max(samples - len(turns), 0)]
    ]
    curve = f"{sparkline(story.curve, 24)} {words.say.join(story.words)}"
    return Group(Text(), terminal_lines([structs.replace(told, details=block(curve, *told.details, *items))]))


def _story_lines(stories: Sequence[Story], words: Sentences, roomy: bool) -> Iterator[RenderableType]:
    say = words.say
    beside = [] if roomy else [Column(no_wrap=True), Column(no_wrap=True)]
    table = Table.grid(Column(no_wrap=True), Column(ratio=1), *beside, padding=(0, 1), expand=True)
    for story in stories:
        stage = Text(words.stage(story), _STAGE_COLOURS[story.stage])
        headline, verdict = line(one_line(story.headline)), (words.names[story.verdict], "cyan")
        if translation := words.machine.translation(story.message_id):
            headline = line((say("(machine-translated)"), "dim"), f" {translation}", (f" · {headline.plain}", "dim"))
        size = words.story_size(story)
        if roomy:
            turns = [one_line(turn.headline) for turn in words.turns_beneath(story) if turn.headline != story.headline]
            more = words.labelled(say("Also"), turns[-1]) if turns else words.path(story)
            facts = dotted(words.age(story), size, words.outlook(story) or words.kind(story), more)
            table.add_row(stage, headline)
            table.add_row("", line(verdict, (f" · {facts}", "dim")))
        else:
            table.add_row(stage, headline, line(verdict), line((size, "dim")))
    if stories:
        yield table


def below_stories(words: Sentences, keywords: int, width: int, full: bool) -> Iterator[RenderableType]:
    report, say = words.report, words.say

    def section(label: str, text: str, style: str = "") -> Iterator[Text]:
        if text:
            yield Text.assemble((f"{label} ", f"bold {style}"), (text, style), no_wrap=not full, overflow="ellipsis")

    for story in report.elsewhere:
        yield from section(say("Big outside your subjects"), words.elsewhere(story))
    if shown := report.keywords if full else report.keywords[:keywords]:
        columns = say("{hours} h curve, items, buzz score", hours=len(shown[0].curve) // 2 * 2)
        yield from section(say("Keywords"), f"({columns})")
        yield _keyword_table(shown, width)
    if gap := words.gap(60 if full else width // 4, 2 if full or width >= 120 else 1):
        title = say("Media and community")
        text = Text(wrapped(f"{title} {gap}", width))
        text.stylize("bold", 0, len(title))
        yield text
    watched = [watch for watch in report.watch if watch.items]
    for watch in watched if full else watched[:3]:
        headlines = [one_line(sample.headline) for sample in report.samples_of("watch", watch.label)]
        yield line((f"{words.watch(watch)} ", "bold"), "" if full else " · ".join(headlines))
        yield from (line(f"  {headline}") for headline in headlines if full)
    yield from section(
        say("Suspected floods (coordinated)"), " · ".join(words.flood(flood, 40) for flood in report.floods()), "yellow"
    )
    active = [f"{shorten(source.name, 24)} {source.items:,}" for source in report.sources if source.items]
    yield from section(say("Sources"), " · ".join(active))
    yield from section(say("Unusually busy"), " · ".join(words.busy_sources()))
    yield from section(
        say("Sources in trouble"), words.sick_list(len(report.sources) if full else max(width // 40, 1)), "red"
    )


def _keyword_table(keywords: Sequence[Keyword], width: int) -> Table:
    columns = 2 if width >= 76 else 1
    spark = 24 if width // columns >= 56 else 16 if width // columns >= 46 else 12
    table = Table.grid(padding=(0, 1))
    for _ in range(columns):
        table.add_column(no_wrap=True, max_width=max(width // columns - spark - 13, 8))
        table.add_column(no_wrap=True)
        table.add_column(justify="right", no_wrap=True)
        table.add_column(justify="right", no_wrap=True)
    rows = -(-len(keywords) // columns)
    for row in range(rows):
        table.add_row(*(cell for keyword in keywords[row::rows] for cell in _keyword_cells(keyword, spark)))
    return table


def _keyword_cells(keyword: Keyword, spark: int) -> list[Text]:
    colour = "red" if keyword.surging else "yellow" if keyword.trend == "warming" else "white"
    return [
        Text(f" {one_line(keyword.word)}"),
        Text(sparkline(keyword.curve, spark) + ARROWS[keyword.trend], colour),
        Text(f"{keyword.count:,}"),
        Text(f"{keyword.buzz_score:.1f}", "dim"),
    ]


def wrapped(text: str, width: int) -> str:
    """Rich breaks lines only at spaces, which leaves Chinese text ragged."""
    lines = [""]
    for piece in _BREAKABLE.findall(text):
        if cell_len(lines[-1] + piece.rstrip()) > width:
            lines.append("")
        lines[-1] += piece
    return "\n".join(line.rstrip() for line in lines if line)


def line(*parts: str | tuple[str, str]) -> Text:
    """Cut to one line. A part is a text, or a text and its style."""
    styled = [(part, "") if isinstance(part, str) else part for part in parts]
    return Text.assemble(*styled, no_wrap=True, overflow="ellipsis")

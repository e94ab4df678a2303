"""One topic in the terminal: a report whose scope is a query."""

from collections.abc import Mapping
from typing import Any
from zoneinfo import ZoneInfo

from rich.console import Console, Group
from rich.text import Text

from buzz.render.names import items_and_parts, n_community_posts, n_media_items
from buzz.render.sentences import Sentences, read_report
from buzz.render.terminal.history import column_chart
from buzz.render.terminal.report import below_stories, line, story_details
from buzz.text.plain import one_line

STORIES = 5
KEYWORDS = 10
SAMPLES = 3


def print_topic(record: Mapping[str, Any], console: Console, language: str) -> None:
    report = read_report(record)
    words = Sentences(report, language, ZoneInfo(report.window.timezone))
    say, summary, topic = words.say, report.summary, one_line(" ".join(report.window.scope), 60)
    console.print(line((words.heading(), "dim")))
    if not (summary.items or summary.spam):
        console.print(Text(say("No item holds “{topic}” in this time.", topic=topic)))
        return
    state = {
        "stage": words.names[summary.stage],
        "shape": words.names[summary.shape],
        "media": n_media_items(summary.media_items, say),
        "talk": n_community_posts(summary.community_items + summary.own_items, say),
    }
    console.print(Text(say("“{topic}” is {stage} ({shape}): {media}, {talk}.", topic=topic, **state), "bold"))
    console.print(Text(items_and_parts(summary.items + summary.spam, summary.reposts, summary.spam, say)))
    ends = words.time(report.window.curve_start), words.time(report.window.end)
    console.print(column_chart(summary.curve, *ends, console.width))
    stories = [story for story in report.real_stories() if story.items > 1] or report.real_stories()
    console.print(Group(*(story_details(story, words, SAMPLES) for story in stories[:STORIES]), Text()))
    report.watch = []
    console.print(Group(*below_stories(words, KEYWORDS, console.width, full=False)))

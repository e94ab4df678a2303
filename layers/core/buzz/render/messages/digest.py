"""The digest, in plain text: the conclusion, then each story, then words, watch groups and sources."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import tzinfo
from itertools import chain
from typing import Any

from buzz.briefing.records import Angle, Story
from buzz.render.languages import across_languages
from buzz.render.sentences import ARROWS, Sentences, read_report, shorten
from buzz.text.personal_data import masked
from buzz.text.plain import one_line

STORIES = 10
STORIES_IN_FULL = 5
LEAD_ANGLES, ANGLES = 4, 2
KEYWORDS = 12
_SUBJECT_WIDTH = 80
_MAX_LINK = 500
_LINES_PER_BLOCK = 3


def digest_blocks(
    reports: Sequence[Mapping[str, Any]], language: str, zone: tzinfo, *, page: str | None = None
) -> tuple[str, list[str]]:
    """The subject, and blocks between which a message may be split. `page` is the dashboard's address.

    `reports` are on the news, on own data, or on one and then the other.
    """
    pushed = (
        masked(report) if report["summary"]["own_items"] or report["window"].get("covers") == "own" else report
        for report in reports
    )
    parts = [Sentences(read_report(report), language, zone) for report in pushed]
    subjects, blocks = zip(*map(_part, parts), strict=True)
    return subjects[0], [*chain.from_iterable(blocks), *_labelled(parts[0], parts[0].say("Dashboard"), page or "")]


def _part(words: Sentences) -> tuple[str, list[str]]:
    say, stories = words.say, words.report.real_stories()[:STORIES]
    headline = words.machine.headline(news[0]) if (news := words.report.news()) else say("nothing stands out")
    subject = shorten(
        say("{date}: {headline}", date=words.day(words.report.window.end), headline=headline), _SUBJECT_WIDTH
    )
    blocks = [
        [words.heading(), words.conclusion()] if words.is_own else [words.conclusion(), words.heading()],
        *_complaints(words),
        *(_story(story, words) for story in stories),
        _labelled(words, say("Media and community"), words.gap()),
        _keywords(words),
        *_watch_groups(words),
        _listed(say("Suspected floods (coordinated)"), [words.flood(flood) for flood in words.report.floods()]),
        _labelled(words, say("Unusually busy"), say.join(words.busy_sources()[:8])),
        *_sick_sources(words),
    ]
    return subject, ["\n".join(lines) for lines in blocks if lines]


def digest_text(reports: Sequence[Mapping[str, Any]], language: str, zone: tzinfo) -> tuple[str, str]:
    """The subject and the body."""
    subject, blocks = digest_blocks(reports, language, zone)
    return subject, "\n\n".join(blocks) + "\n"


def _story(story: Story, words: Sentences) -> list[str]:
    title = f"{story.rank}. {shorten(words.machine.headline(story), 200)}"
    extract = words.extract(story) if story.items == 1 or story.rank <= STORIES_IN_FULL else ""
    opening = [words.machine.original(story), *(words.machine.summary("story", story.story) or [extract])]
    footer = [_link(story.url), f"buzz story {one_line(story.story)}"]
    if story.items == 1:  # it has no curve or verdict worth telling
        facts = [one_line(story.sources[0], 40), words.time(story.source_times[0]), words.kind(story)]
        return [title, *_indented([*opening, " · ".join(filter(None, facts)), *footer])]
    stage = f"{ARROWS[story.stage]} {words.names[story.stage]}"
    tone = words.names[story.tone] if story.tone != "neu" else ""
    facts = [words.age(story), stage, words.outlook(story), words.kind(story), tone]
    lines = [" · ".join(filter(None, facts)), words.verdict(story, caveat=False)]
    lines += across_languages(words.report.sides_of(story.story), words.say)
    if story.rank <= STORIES_IN_FULL:
        angles = words.angles(story, LEAD_ANGLES if story.rank == 1 else ANGLES)
        lines += [words.path(story), *(line for angle in angles for line in _angle(angle, words))]
    return [title, *_indented([*opening, *lines, *footer])]


def _angle(angle: Angle, words: Sentences) -> list[str]:
    headline, carriers = shorten(words.machine.headline(angle), 110), words.carriers(angle)
    told = words.say("{headline} ({carriers})", headline=headline, carriers=carriers)
    return [f"- {words.time(angle.at)} {told}", words.machine.original(angle)]


def _complaints(words: Sentences) -> Iterator[list[str]]:
    for alert in words.report.alerts:
        if summary := words.machine.summary("complaints", alert.alert_id):
            heading = words.say("What users are saying: the complaints of {time}", time=words.time(alert.at))
            yield [heading, *_indented([alert.why, *summary])]


def _keywords(words: Sentences) -> list[str]:
    keywords = words.report.keywords[:KEYWORDS]
    lines = []
    for trend in ("warming", "steady", "cooling"):
        named = [f"{one_line(one.word, 30)} {one.count}" for one in keywords if one.trend == trend]
        lines += _labelled(words, words.names[trend], words.say.join(named))
    return [words.say("Keywords"), *_indented(lines)] if lines else []


def _watch_groups(words: Sentences) -> Iterator[list[str]]:
    for section in words.report.watch:
        items = [
            [f"- {shorten(sample.headline, 160)} ({one_line(sample.source, 40)})", *_indented([_link(sample.url)])]
            for sample in words.report.samples_of("watch", section.label)
        ]
        if items:
            yield [words.watch(section), *items[0]]
            yield from items[1:]


def _sick_sources(words: Sentences) -> Iterator[list[str]]:
    lines = []
    for source in words.sick_sources():
        since = words.say("last success {time}", time=words.time(source.last_success)) if source.last_success else ""
        lines.append(" · ".join(filter(None, [words.sick(source), since, shorten(source.last_error or "", 120)])))
    for first in range(0, len(lines), _LINES_PER_BLOCK):
        some = [f"- {line}" for line in lines[first : first + _LINES_PER_BLOCK]]
        yield some if first else [words.say("Sources in trouble"), *some]


def _labelled(words: Sentences, label: str, text: str) -> list[str]:
    return [words.labelled(label, text)] if text else []


def _listed(label: str, lines: Sequence[str]) -> list[str]:
    return [label, *(f"- {line}" for line in lines)] if lines else []


def _indented(lines: Sequence[str]) -> list[str]:
    return [f"   {line}" for line in lines if line]


def _link(url: str | None) -> str:
    return one_line(url) if url and len(url) <= _MAX_LINK else ""

"""A story in a ranked list, as the digest, the feed and the terminal all tell it."""

from buzz.briefing.records import Angle, Story
from buzz.render.document import Line, entry, link, quoted
from buzz.render.languages import across_languages
from buzz.render.sentences import Sentences
from buzz.render.strings import dotted, shorten
from buzz.text.plain import one_line

_FREE_ANGLES = 2


def story_entry(story: Story, words: Sentences, in_full: bool = True) -> Line:
    say, machine = words.say, words.machine
    extract = quoted(words.extract(story) if in_full or story.items == 1 else "")
    lines: list[Line | str] = [machine.original(story), *(machine.summary("story", story.story) or [extract])]
    if story.items == 1:  # it has no curve or verdict worth telling
        lines.append(dotted(one_line(story.sources[0], 40), words.time(story.source_times[0]), words.kind(story)))
    else:
        tone = words.names[story.tone] if story.tone != "neu" else ""
        lines += [
            dotted(words.age(story), words.stage(story), words.outlook(story), words.kind(story), tone),
            words.verdict_in_window(story, caveat=False),
            *across_languages(words.report.sides_of(story.story), say, origin_known=story.origin_known),
            words.path(story) if in_full else "",
            *(_turn(turn, words) for turn in words.turns_beneath(story)),
        ]
    if in_full and (free := words.report.samples_of("free_angle", story.story)[:_FREE_ANGLES]):
        lines.append(Line(say("Raised in the community, in no outlet yet"), details=tuple(map(words.free_angle, free))))
    footer = link(story.url), Line(command=f"buzz story {one_line(story.story)}", story=story.story)
    return entry(shorten(machine.headline(story), 200), *lines, *footer, number=story.rank)


def _turn(turn: Angle, words: Sentences) -> Line:
    headline = shorten(words.machine.headline(turn), 110)
    told = words.say.aside(headline, words.carriers(turn))
    return entry(f"{words.time(turn.at)} {told}", words.machine.original(turn))

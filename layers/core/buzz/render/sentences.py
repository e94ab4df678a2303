"""The sentences that the terminal, the digest and the dashboard share."""

from collections.abc import Mapping, Sequence
from datetime import datetime, tzinfo
from typing import Any

import msgspec

from buzz.briefing.records import Report, SourceRow, Story, Subtopic, WatchSection
from buzz.models.errors import BuzzError
from buzz.models.times import HOUR, MINUTE, from_iso
from buzz.render.phrases import Phrases
from buzz.render.reasons import verdict_text
from buzz.text.plain import one_line

ARROWS = {"warming": "↑", "steady": "→", "cooling": "↓", "emerging": "↑", "peaking": "→", "fading": "↓"}
_PATH_STEPS = 4
_GAP_STORIES = 8  # a small story on one side says nothing


def read_report(record: Mapping[str, Any]) -> Report:
    try:
        return msgspec.convert(record, Report)
    except msgspec.ValidationError as error:
        raise BuzzError(f"this buzz cannot read the report ({error}); was it written by a newer one?") from error


def shorten(text: str, width: int) -> str:
    """One line of about `width` columns, where a Chinese character takes two. Latin words stay whole."""
    line, used = one_line(text), 0
    for place, char in enumerate(line):
        used += 1 if char < "\u2e80" else 2
        if used > width:
            head = line[:place]
            if char.isascii() and " " in head[-15:]:
                head = head.rpartition(" ")[0]
            return head.rstrip(" ,:;，：；、") + "…"
    return line


class Sentences:
    def __init__(self, report: Report, language: str, zone: tzinfo) -> None:
        self.report, self.zone = report, zone
        self.say = Phrases(language)

    def day(self, time: str) -> str:
        return self.say("month_day", time=self._local(time))

    def time(self, time: str) -> str:
        local = self._local(time)
        return f"{self.say('month_day', time=local)} {local.hour:02}:{local.minute:02}"

    def labelled(self, label: str, text: str) -> str:
        return self.say("labelled", label=self.say(label), text=text)

    def heading(self) -> str:
        """What the report covers."""
        window, summary = self.report.window, self.report.summary
        parts = [
            self.say("span", start=self.time(window.start), end=self.time(window.end)),
            str(self.zone),
            self.say("size", items=summary.items, sources=summary.sources),
            self.labelled("scope", one_line(self.say.join(window.scope), 100)) if window.scope else "",
        ]
        return " · ".join(filter(None, parts))

    def conclusion(self, width: int = 110) -> str:
        """`width` bounds each headline."""
        say, summary = self.say, self.report.summary
        heat = say(f"heat_{summary.heat_level}", ratio=summary.heat_ratio)
        return say.sentences([*self._leads(width), heat, say("warming_up") if summary.warming_up else ""])

    def gap(self, width: int = 60, most: int = 2) -> str:
        """What the difference between media and community says, naming the `most` stories of each kind."""
        say, summary = self.say, self.report.summary
        stories = [story for story in self.report.real_stories() if story.verdict != "thin"][:_GAP_STORIES]
        if not stories:
            return ""
        if not summary.media_items:
            return say("gap_no_media")
        sentences = []
        for verdict in ("organic", "media", "pr") if summary.talk_expected else ("organic",):
            quoted = [say("quoted", text=shorten(one.headline, width)) for one in stories if one.verdict == verdict]
            if quoted:
                sentences.append(say(f"gap_{verdict}", stories=say.join(quoted[:most])))
        return say.sentences(sentences) or say("gap_none" if summary.talk_expected else "gap_no_talk")

    def advice(self, story: Story) -> str:
        if story.verdict == "coordinated":
            return ""
        if story.backlog:
            return self.say("advice_backlog")
        if story.verdict in ("thin", "pr"):
            return self.say(f"advice_{story.verdict}")
        spent = story.shape == "spike" and story.stage == "fading"
        return self.say("advice_spent" if spent else f"advice_{story.shape}")

    def outlook(self, story: Story) -> str:
        advice = self.advice(story)
        return self.labelled(story.shape, advice) if advice and not story.backlog else advice

    def verdict(self, story: Story) -> str:
        evidence = {
            "items": story.items,
            "voices": story.voices,
            "sources": len(story.sources),
            "media_items": story.media_items,
            "talk_items": story.community_items + story.own_items,
            "copies": story.copies,
            "flood_items": story.flood_items,
            "talk_expected": self.report.summary.talk_expected,
        }
        return verdict_text(story.verdict, evidence, self.say.language)

    def path(self, story: Story) -> str:
        """Where it started and how it crossed platforms."""
        say, names, first = self.say, [one_line(name, 40) for name in story.sources], from_iso(story.source_times[0])
        # A story that is there when the curve begins may well be older.
        known = first >= from_iso(self.report.window.curve_start) + 2 * HOUR
        steps = [say("started" if known else "started_before", source=names[0], time=self.time(story.source_times[0]))]
        for name, time in zip(names[1:_PATH_STEPS], story.source_times[1:], strict=False):
            minutes = (from_iso(time) - first) // MINUTE
            key, amount = ("minutes_later", minutes) if minutes < 90 else ("hours_later", round(minutes / 60))
            steps.append(say(key, source=name, n=amount) if minutes else name)
        if len(names) > _PATH_STEPS:
            steps.append(say("more", n=len(names) - _PATH_STEPS))
        return " → ".join(steps)

    def subtopics(self, story: str | None = None, words: int = 3) -> list[str]:
        return [subtopic_name(one, words) for one in self.report.subtopics if one.story == story]

    def watch(self, section: WatchSection) -> str:
        usual = "" if section.usual_items is None else self.say("usually", usual=section.usual_items)
        arrow = f" {ARROWS[section.trend]}" if section.items else ""
        return self.say("watch", label=one_line(section.label, 60), items=section.items) + usual + arrow

    def flood(self, story: Story, width: int = 80) -> str:
        sources = one_line(self.say.join(story.sources), 60)
        return self.say("flood", headline=shorten(story.headline, width), items=story.items, sources=sources)

    def busy_sources(self) -> list[str]:
        return [
            f"{one_line(source.name, 40)} {source.items:,}{self.say('usually', usual=source.usual_items)}"
            for source in self.report.sources
            if source.busy
        ]

    def sick_sources(self) -> list[SourceRow]:
        return [source for source in self.report.sources if source.name in self.report.summary.sick_sources]

    def sick(self, source: SourceRow) -> str:
        return self.say("sick", name=one_line(source.name, 40), state=self.say(str(source.state)))

    def sick_list(self, most: int = 8) -> str:
        sick = self.sick_sources()
        rest = [self.say("more_sick", n=len(sick) - most)] if len(sick) > most else []
        return self.say.join([*map(self.sick, sick[:most]), *rest])

    def _leads(self, width: int) -> list[str]:
        say, stories, items = self.say, self.report.real_stories(), self.report.summary.items
        if not stories or stories[0].items < 2:
            return [say("no_story", items=items) if items else say("no_items")]
        top = stories[0]
        values = {"stage": say(top.stage), "sources": len(top.sources), "items": top.items}
        leads = [say("top" if len(top.sources) > 1 else "top_voices", headline=shorten(top.headline, width), **values)]
        rising = [story for story in stories[1:] if story.stage == "emerging" and story.verdict != "thin"]
        if rising and not self.report.summary.warming_up:
            leads.append(say("also_emerging", headline=shorten(rising[0].headline, width)))
        return leads

    def _local(self, time: str) -> datetime:
        return datetime.fromisoformat(time).astimezone(self.zone)


def subtopic_name(subtopic: Subtopic, words: int) -> str:
    return f"{one_line('/'.join(subtopic.words[:words]), 60)} {subtopic.items}{ARROWS[subtopic.trend]}"


def sparkline(curve: Sequence[float], width: int) -> str:
    """Equal stretches, counted from the start. A last hour that is left over joins the one before."""
    size = max(1, round(len(curve) / width))
    sums = [sum(curve[start : start + size]) for start in range(0, len(curve), size)]
    sums = [*sums[: width - 1], sum(sums[width - 1 :])] if len(sums) > width else sums
    top = max(sums, default=0) or 1
    return "".join("▁▂▃▄▅▆▇█"[value and max(1, round(7 * value / top))] for value in map(int, sums))

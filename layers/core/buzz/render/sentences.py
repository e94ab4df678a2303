"""The sentences that the terminal, the digest and the dashboard share."""

from collections.abc import Mapping, Sequence
from datetime import tzinfo
from typing import Any

import msgspec

from buzz.briefing.records import Angle, Report, SourceRow, Story, Subtopic, WatchSection, outlets_of
from buzz.models.errors import BuzzError
from buzz.models.times import HOUR, from_iso
from buzz.render.advice import advice_on
from buzz.render.counts import arrow_between, items_and_parts
from buzz.render.languages import story_in
from buzz.render.names import n_items, n_sources
from buzz.render.reasons import verdict_text
from buzz.render.wording import Wording
from buzz.render.written import MachineText
from buzz.text.language import language_of
from buzz.text.plain import one_line

_AS_USUAL = 0.2  # a watch group within this share of its usual number gets a level arrow
ARROWS = {"warming": "↑", "steady": "→", "cooling": "↓", "emerging": "↑", "peaking": "→", "fading": "↓"}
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


class Sentences(Wording):
    def __init__(self, report: Report, language: str, zone: tzinfo) -> None:
        super().__init__(language, zone)
        stories = [story_in(language, story, report.sides_of(story.story)) for story in report.stories]
        self.report = msgspec.structs.replace(report, stories=stories)
        self.machine = MachineText(report.written, self)
        self.is_own = report.window.covers == "own"

    def heading(self) -> str:
        """What the report covers."""
        window, summary = self.report.window, self.report.summary
        scope = [*window.scope, *map(self.category, window.categories)]
        left_out = self.say.join(map(self.category, window.exclude_categories))
        parts = [
            self.say("Your own data (private)") if self.is_own else "",
            self.say("{start} to {end}", start=self.time(window.start), end=self.time(window.end)),
            str(self.zone),
            self.size(summary.items, summary.sources),
            self.labelled(self.say("Scope"), one_line(self.say.join(scope), 100)) if scope else "",
            self.labelled(self.say("Without"), left_out) if left_out else "",
        ]
        return " · ".join(filter(None, parts))

    def conclusion(self, width: int = 110) -> str:
        """`width` bounds each headline."""
        say, summary = self.say, self.report.summary
        warming_up = (
            say("Bursts are warming up: there is too little history yet to say what is unusual.")
            if summary.warming_up
            else ""
        )
        return say.sentences([*self._leads(width), self._heat(), warming_up])

    def gap(self, width: int = 60, most: int = 2) -> str:
        """What the difference between media and community says, naming the `most` stories of each kind."""
        say, summary = self.say, self.report.summary
        stories = [story for story in self.report.news() if story.verdict != "thin"][:_GAP_STORIES]
        if self.is_own or not stories:
            return ""
        if not summary.media_items:
            return say("There are no media items to compare with.")
        sentences = []
        for verdict in ("organic", "trending", *(("media", "pr") if summary.talk_expected else ())):
            quoted = [say("“{text}”", text=shorten(one.headline, width)) for one in stories if one.verdict == verdict]
            if quoted:
                named = say.join(quoted[:most])
                kinds = {
                    "organic": say("People are talking about {stories}, and the media are behind.", stories=named),
                    "trending": say("Mainly on hot lists: {stories}.", stories=named),
                    "media": say("The media carry {stories}, with little talk.", stories=named),
                    "pr": say("Mostly one text, copied: {stories}.", stories=named),
                }
                sentences.append(kinds[verdict])
        if sentences:
            return say.sentences(sentences)
        return (
            say("Both are on the same stories.")
            if summary.talk_expected
            else say("The sources hold too little community to compare with the media.")
        )

    def advice(self, story: Story) -> str:
        return advice_on(story, self.report, self.say)

    def age(self, story: Story) -> str:
        """Empty in a report of format 1, and for a story that a first poll found under way."""
        if story.began is None or story.backlog:
            return ""
        if story.day >= 3:
            return self.say("day {n}", n=story.day)
        new = story.began >= self.report.window.start
        return self.say.pgettext("story", "new") if new else self.say("continuing")

    def kind(self, story: Story) -> str:
        if story.own_items and not self.is_own:  # the owner asked about a word, and gets both
            return self.say("Your own data (private)")
        return self.say("routine") if story.routine else self.category(story.category)

    def angles(self, story: Story, most: int | None = None) -> list[Angle]:
        """The `most` widest, in time order. Of a joined story, those in the reader's language."""
        angles = self.report.angles_of(story.story)
        if len(self.report.sides_of(story.story)) > 1:
            own = (angle for angle in angles if language_of(angle.headline) == self.say.language)
            angles = [angle for angle in own if angle.message_id != story.message_id]
        widest = sorted(angles, key=lambda angle: (-len(outlets_of(angle)), -angle.items))[:most]
        return [angle for angle in angles if angle in widest]

    def extract(self, story: Story) -> str:
        """Empty where it is only other headlines, which the angles tell better."""
        from_text = any(sample.snippet for sample in self.report.samples_of("story", story.story))
        return one_line(story.extract) if from_text or not story.angles else ""

    def outlook(self, story: Story) -> str:
        advice = self.advice(story)
        return self.labelled(self.names[story.shape], advice) if advice and not story.backlog else advice

    def verdict(self, story: Story, caveat: bool = True) -> str:
        """Leave out the `caveat` on too little community where `gap` says it once for all."""
        evidence = {
            "items": story.items,
            "voices": story.voices,
            "media_items": story.media_items,
            "media_outlets": story.media_outlets,
            "listed_items": story.listed_items,
            "talk_voices": story.talk_voices,
            "hot_lists": story.hot_lists,
            "talk_items": story.community_items + story.own_items,
            "copies": story.copies,
            "flood_items": story.flood_items,
            "talk_expected": self.report.summary.talk_expected or not caveat,
        }
        return verdict_text(story.verdict, evidence, self.say.language)

    def path(self, story: Story) -> str:
        """Where it started and how it crossed platforms."""
        if story.began and story.began < self.report.window.curve_start:
            return self.say("Running since {time}", time=self.time(story.began))
        # A story that is there when the curve begins may well be older.
        known = from_iso(story.source_times[0]) >= from_iso(self.report.window.curve_start) + 2 * HOUR
        return self.way(story.sources, story.source_times, known and story.began in (None, story.source_times[0]))

    def watch(self, section: WatchSection) -> str:
        """Beside the usual number the arrow compares with that. Without one it is the trend, and says so."""
        say, originals = self.say, section.items - section.copies
        items = items_and_parts(section.items + section.spam, section.copies, section.spam, say)
        told = say("Watching {label}: {items}", label=one_line(section.label, 60), items=items)
        if section.usual_items is None:
            return f"{told} · {ARROWS[section.trend]} {self.names[section.trend]}" if section.items else told
        usual = round(section.usual_items)
        if section.copies or section.spam:
            told += say.ngettext(", usually {n:,} original", ", usually {n:,} originals", n=usual)
        else:
            told += self._usually(usual)
        return f"{told} {arrow_between(usual, originals, _AS_USUAL)}" if section.items or usual else told

    def flood(self, story: Story, width: int = 80) -> str:
        sources = one_line(self.say.join(story.sources), 60)
        return self.say.ngettext(
            "“{headline}” ({n:,} post, {sources})",
            "“{headline}” ({n:,} posts, {sources})",
            headline=shorten(story.headline, width),
            n=story.items,
            sources=sources,
        )

    def busy_sources(self) -> list[str]:
        return [
            f"{one_line(source.name, 40)} {source.items:,}{self._usually(source.usual_items)}"
            for source in self.report.sources
            if source.busy
        ]

    def sick_sources(self) -> list[SourceRow]:
        return [source for source in self.report.sources if source.name in self.report.summary.sick_sources]

    def sick(self, source: SourceRow) -> str:
        return self.say("{name} ({state})", name=one_line(source.name, 40), state=self.names[str(source.state)])

    def sick_list(self, most: int = 8) -> str:
        sick = self.sick_sources()
        rest = [self.say("{n} more in `buzz sources`", n=len(sick) - most)] if len(sick) > most else []
        return self.say.join([*map(self.sick, sick[:most]), *rest])

    def _leads(self, width: int) -> list[str]:
        say, stories, items = self.say, self.report.news(), self.report.summary.items
        if not stories or stories[0].items < 2:
            return [
                say("No story stands out among {items}.", items=n_items(items, say))
                if items
                else say("No items came in this time.")
            ]
        top = stories[0]
        size = n_sources(len(outlets_of(top)), say) if len(outlets_of(top)) > 1 else n_items(top.items, say)
        leads = [
            say(
                "Top story: “{headline}” ({stage}, {size}).",
                headline=shorten(self.machine.headline(top), width),
                stage=self.names[top.stage],
                size=size,
            )
        ]
        rising = [story for story in stories[1:] if story.stage == "emerging" and story.verdict != "thin"]
        if rising and not self.report.summary.warming_up:
            leads.append(say("Emerging: “{headline}”.", headline=shorten(self.machine.headline(rising[0]), width)))
        return leads

    def _usually(self, items: float | None) -> str:
        return "" if items is None else self.say(" (usually {usual:.0f})", usual=items)

    def _heat(self) -> str:
        say, level, ratio = self.say, self.report.summary.heat_level, self.report.summary.heat_ratio
        if level == "busy":
            return say("Busier than usual: {ratio:.1f} times the items.", ratio=ratio)
        if level == "quiet":
            return say("Quieter than usual: {ratio:.0%} of the items.", ratio=ratio)
        return say("Overall heat is as usual.") if level == "usual" else ""


def subtopic_name(subtopic: Subtopic, words: int) -> str:
    return f"{one_line('/'.join(subtopic.words[:words]), 60)} {subtopic.items}{ARROWS[subtopic.trend]}"


def sparkline(curve: Sequence[float], width: int) -> str:
    """Equal stretches, counted from the start. A last hour that is left over joins the one before."""
    size = max(1, round(len(curve) / width))
    sums = [sum(curve[start : start + size]) for start in range(0, len(curve), size)]
    sums = [*sums[: width - 1], sum(sums[width - 1 :])] if len(sums) > width else sums
    top = max(sums, default=0) or 1
    return "".join("▁▂▃▄▅▆▇█"[value and max(1, round(7 * value / top))] for value in map(int, sums))

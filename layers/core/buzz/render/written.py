"""Machine-written text as readers get it: marked as such, with the items behind each sentence."""

from collections.abc import Iterable
from typing import Protocol

from buzz.briefing.records import Written
from buzz.render.document import Line, labelled, link
from buzz.render.wording import Wording
from buzz.text.plain import one_line

_ITEMS_A_SENTENCE = 2


class Headlined(Protocol):
    message_id: str
    headline: str


class MachineText:
    """The lines in one reader's language."""

    def __init__(self, lines: Iterable[Written], words: Wording) -> None:
        self.say, self._time = words.say, words.time
        self._lines = [line for line in lines if line.language == words.say.language]

    def translation(self, message_id: str) -> str:
        return next((one_line(line.text) for line in self.on("headline", message_id)), "")

    def headline(self, shown: Headlined) -> str:
        return self.translation(shown.message_id) or shown.headline

    def original(self, shown: Headlined) -> str:
        """The line that goes beneath a translated headline."""
        if not self.translation(shown.message_id):
            return ""
        return self.say.labelled(self.say("Machine-translated from"), one_line(shown.headline))

    def passages(self, about: str, key: str) -> list[tuple[str, list[Written]]]:
        """The summary, then any angles for editors, each under a label that marks it."""
        lines, say = self.on(about, key), self.say
        if not lines:
            return []
        told, angles = ([line for line in lines if (line.role == "angle") == wanted] for wanted in (False, True))
        marked = say("Machine-written, {time}", time=self._time(lines[0].at))
        passages = [(marked, told), (say("Few have taken up (machine-written)"), angles)]
        return [(label, some) for label, some in passages if some]

    def sentence(self, line: Written) -> str:
        text = one_line(line.text)
        return self.say.labelled(self.say("Latest"), text) if line.role == "new" else text

    def summary(self, about: str, key: str) -> list[Line]:
        """The passages, then a numbered line for each item that they cite."""
        notes: dict[str, Line] = {}  # by item

        def cited(line: Written) -> str:
            items = list(zip(line.message_ids, line.sources, line.urls, strict=True))[:_ITEMS_A_SENTENCE]
            for name, source, url in items:
                note = f"[{len(notes) + 1}] {one_line(source, 40)}"
                notes.setdefault(name, link(url, note) or Line(f"{note} {one_line(name, 60)}"))
            numbers = sorted(list(notes).index(name) + 1 for name, _, _ in items)
            return f"{self.sentence(line)} {''.join(f'[{number}]' for number in numbers)}"

        text = [labelled(label, " ".join(map(cited, lines)), self.say) for label, lines in self.passages(about, key)]
        return [*text, *notes.values()]

    def on(self, about: str, key: str) -> list[Written]:
        return [line for line in self._lines if line.about == about and line.key == key]

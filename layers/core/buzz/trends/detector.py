"""One tick of detection: a pure step from state, history and new items to state and alerts."""

from collections.abc import Sequence

from msgspec import Struct, field

from buzz.config.config import Config
from buzz.models.alert import Alert
from buzz.models.entry import Entry, Sighting
from buzz.models.times import DAY, HOUR, TICK
from buzz.trends.bursts import warming_up
from buzz.trends.history import History, entries_between
from buzz.trends.stories import group_stories
from buzz.trends.word_alerts import WordState, word_step


class DetectorState(Struct, omit_defaults=True):
    sent: list[int] = field(default_factory=list)  # the times of the last 24 hours' alerts
    words: WordState = field(default_factory=WordState)


class Detector:
    """Holds only what it can work out again from `history`."""

    def __init__(self, history: History, config: Config) -> None:
        self.history, self.config = history, config

    def assign_stories(self, new: Sequence[Entry], now: int) -> None:
        ids = {entry.id for entry in new}
        known = [entry for entry in entries_between(self.history, now - 2 * HOUR, now) if entry.id not in ids]
        group_stories([*known[-2000:], *new], self.config)

    def step(
        self, state: DetectorState, new: Sequence[Entry], sightings: Sequence[Sighting], now: int
    ) -> tuple[DetectorState, list[Alert]]:
        if warming_up(self.history, now, self.config) or (not new and now < next_due(state, now, self.config)):
            return state, []
        sent = [at for at in state.sent if at > now - DAY]
        room = max(self.config.settings.alerts.budget - len(sent), 0)
        words, alerts = word_step(state.words, self.history, room, now, self.config)
        return DetectorState(sent + [now] * len(alerts), words), alerts


def next_due(state: DetectorState, now: int, config: Config) -> int:
    """The time before which a step without new input would change nothing."""
    return now if state.words.held else now + DAY + TICK

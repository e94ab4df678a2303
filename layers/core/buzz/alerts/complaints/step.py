"""One tick: count what was folded, then tell each rise once, and again only if it gets much worse."""

import math
from collections.abc import Sequence

from msgspec import Struct, structs

from buzz.alerts.complaints.complaint_alert import complaint_alert
from buzz.alerts.complaints.counting import Counted, count_new
from buzz.alerts.complaints.reading import complaining_source, read_complaints
from buzz.alerts.complaints.rise import strongest_rise, unlikeliness, usual_of
from buzz.alerts.complaints.tally import Tally, Topic, count_of
from buzz.alerts.watch_alerts import BARS as GROUP_BARS
from buzz.config.config import Config
from buzz.ledger.store import Ledger
from buzz.models.alert import Alert
from buzz.models.times import DAY, HOUR

SOURCE_BARS = {"high": 6.0, "normal": 8.0, "low": 13.0, "off": math.inf}
LEAST_DAYS = {"source": 3, "group": 1}
LEAST_COMPLAINTS = {"source": 5, "group": 3}  # a headline speaks for more people than a review
CALM = 2 * DAY  # a spike has ended when no window has reached half the bar for this long
UPDATE_GAP = 6 * HOUR
UPDATE_RATIO = 2


class Spike(Struct, frozen=True, array_like=True):
    told_at: int
    count: int  # of the 24 hours before that
    high_at: int
    story: str

    @property
    def has_risen(self) -> bool:
        """False while only the story detector has seen it."""
        return self.high_at >= self.told_at


class ComplaintState(Struct, frozen=True, omit_defaults=True):
    counted: Counted = Counted()
    spikes: dict[int, Spike] = {}  # by topic


def complaint_step(
    state: ComplaintState, others: Sequence[Alert], ledger: Ledger, generation: int, now: int, config: Config
) -> tuple[ComplaintState, list[Alert]]:
    """Takes in what was folded after `generation`. Gives its alerts, and those of the `others` that are no repeat."""
    if not others and max(ledger.touched.values(), default=0) <= generation:
        return state, []
    spikes = {key: spike for key, spike in state.spikes.items() if spike.high_at > now - CALM}
    counted, stirred = count_new(state.counted, ledger, generation, now, config)
    tallies = counted.tallies
    alike = {alert.alert_id: complaining_source(alert, ledger, now) for alert in others}
    alerts = []
    # Sources come first, so that a group which only repeats one of them finds its spike told.
    for topic in sorted(stirred, key=lambda topic: (topic.kind != "source", topic)):
        # Less of a rise will do where the story detector has found that the complaints share their words.
        bar = _bar(topic, config) / (2 if topic in alike.values() else 1)
        if alert := _judge(topic, tallies[topic.key], bar, spikes, ledger, now, config):
            alerts.append(alert)
            for told in {topic, *(Topic.group_in(label, alert) for label in alert.watch)}:
                spikes[told.key] = Spike(now, _last_day(tallies.get(told.key)), now, alert.story)
    for alert in others:
        source = alike[alert.alert_id]
        if not _is_told(alert, source, spikes, now):
            alerts.append(alert)
            if source and _bar(source, config) < math.inf:
                # A rise that follows soon is this alert's. If none does, the spike lapses after the gap.
                high_at = now + UPDATE_GAP - CALM
                spikes[source.key] = Spike(now, _last_day(tallies.get(source.key)), high_at, alert.story)
    return ComplaintState(counted, spikes), alerts


def _judge(
    topic: Topic, tally: Tally, bar: float, spikes: dict[int, Spike], ledger: Ledger, now: int, config: Config
) -> Alert | None:
    usual = usual_of(tally, {hour // DAY for hour in ledger.touched})
    if usual.days < LEAST_DAYS[topic.kind]:
        return None
    rise, spike = strongest_rise(tally, usual, LEAST_COMPLAINTS[topic.kind]), spikes.get(topic.key)
    if spike and rise.score >= bar / 2:
        spikes[topic.key] = structs.replace(spike, high_at=now)
    if rise.score < bar or (spike and not _is_much_worse(spike, tally, bar, now)):
        return None
    complaints, whole = read_complaints(topic, tally, rise.hours, ledger, config)
    if whole and unlikeliness(count_of(complaints), rise.expected, rise.variation) < bar:
        return None  # it was a flood, or a few authors
    if len(complaints) < LEAST_COMPLAINTS["source"] and all(entry.channel == "own" for entry in complaints):
        return None
    if len({entry.voice for entry in complaints}) < config.settings.watch.min_voices:
        return None
    alert = complaint_alert(topic, complaints, tally, rise, "update" if spike else "new", ledger, now, config)
    # An update keeps the story, so that muting the first alert silences the whole spike.
    return structs.replace(alert, why=alert.why | {"bar": bar}, story=spike.story if spike else alert.story)


def _bar(topic: Topic, config: Config) -> float:
    if topic.kind == "group":
        watch = config.settings.watch
        return GROUP_BARS[watch.sensitivity_by_group.get(topic.name, watch.sensitivity)]
    complaints = config.settings.complaints
    return SOURCE_BARS[complaints.sensitivity_by_source.get(topic.name, complaints.sensitivity)]


def _is_much_worse(spike: Spike, tally: Tally, bar: float, now: int) -> bool:
    """Than the day before, and than when it was last told."""
    today, known = _last_day(tally), sum(tally.hours.complaints[24:])
    known = max(known, spike.count if spike.told_at > now - CALM else 0, 1)
    return now - spike.told_at >= UPDATE_GAP and today >= UPDATE_RATIO * known + bar


def _last_day(tally: Tally | None) -> int:
    return sum(tally.hours.complaints[:24]) if tally else 0


def _is_told(alert: Alert, source: Topic | None, spikes: dict[int, Spike], now: int) -> bool:
    if alert.subject == "watch":
        spike = spikes.get(Topic.group_in(alert.watch[0], alert).key)
        return bool(spike and now - spike.told_at < UPDATE_GAP)
    return bool(source and source.key in spikes and spikes[source.key].has_risen)

"""One tick: count what was folded, then tell each rise once, again only if it gets much worse, and then its end."""

import math
from collections.abc import Collection, Iterable
from typing import Literal

from msgspec import Struct, structs

from buzz.alerts.complaints.complaint_alert import complaint_alert, end_notice
from buzz.alerts.complaints.counting import Counted, count_new
from buzz.alerts.complaints.reading import read_complaints, read_earlier
from buzz.alerts.complaints.rise import Usual, is_back_to_normal, strongest_rise, unlikeliness, usual_of
from buzz.alerts.complaints.tally import DAYS, HOURS, Tally, Topic, count_of
from buzz.alerts.watch_alerts import BARS as GROUP_BARS
from buzz.config.config import Config
from buzz.ledger.store import Ledger
from buzz.models.alert import Alert
from buzz.models.entry import Entry
from buzz.models.times import DAY, HOUR, hour_of
from buzz.text.stance.judge import Stances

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
    # "told": it had an alert of its own, and is owed a notice of its end. "ebbing": it has ended, but complaints are
    # not yet as usual. "over": the notice went at `told_at`.
    state: Literal["", "told", "ebbing", "over"] = ""

    @property
    def lasts(self) -> bool:
        return self.state in ("", "told")

    def at(self, now: int) -> "Spike | None":
        if self.high_at > now - CALM:
            return self
        is_owed = self.state in ("told", "ebbing") and self.high_at > now - DAYS * DAY
        return structs.replace(self, state="ebbing") if is_owed else None


class ComplaintState(Struct, frozen=True, omit_defaults=True):
    counted: Counted = Counted()
    spikes: dict[int, Spike] = {}  # by topic


def complaint_step(
    state: ComplaintState,
    crowded: Collection[str],
    ledger: Ledger,
    stances: Stances,
    generation: int,
    now: int,
    config: Config,
) -> tuple[ComplaintState, list[tuple[Entry, Alert]]]:
    """Takes in what was folded after `generation`. In the `crowded` own sources, complaints share surprising words."""
    if max(ledger.touched.values(), default=0) <= generation:
        return state, []
    spikes = {key: kept for key, spike in state.spikes.items() if (kept := spike.at(now))}
    counted, stirred = count_new(state.counted, ledger, stances, generation, now, config)
    tallies, alerts = counted.tallies, []
    # Sources come first, so that a group which only repeats one of them finds its spike told.
    for topic in sorted(stirred, key=lambda topic: (topic.kind != "source", topic)):
        bar = _bar(topic, config) / (2 if topic.kind == "source" and topic.name in crowded else 1)
        if found := _notice_of_end(topic, tallies[topic.key], spikes.get(topic.key), ledger, now, config):
            alerts.append(found)
            spikes[topic.key] = Spike(now, 0, now, found[1].story, "over")
        elif stirred[topic] and (found := _judge(topic, tallies[topic.key], bar, spikes, ledger, stances, now, config)):
            alerts.append(found)
            alert = found[1]
            for told in {topic, *(Topic.group_in(label, alert) for label in alert.watch)}:
                spikes[told.key] = Spike(
                    now, _last_day(tallies.get(told.key)), now, alert.story, "told" if told == topic else ""
                )
    return ComplaintState(counted, spikes), alerts


def spiking_sources(state: ComplaintState, sources: Iterable[str]) -> set[str]:
    return {source for source in sources if (spike := state.spikes.get(Topic("source", source).key)) and spike.lasts}


def _judge(
    topic: Topic,
    tally: Tally,
    bar: float,
    spikes: dict[int, Spike],
    ledger: Ledger,
    stances: Stances,
    now: int,
    config: Config,
) -> tuple[Entry, Alert] | None:
    usual = _usual(tally, ledger)
    if usual.days < LEAST_DAYS[topic.kind]:
        return None
    spike, longest = spikes.get(topic.key), HOURS
    if spike and spike.state == "over":  # a new spike is judged without the complaints of the old one
        longest = 24 + (now - spike.told_at) // HOUR
    spike = spike if spike and spike.lasts else None
    rise = strongest_rise(tally, usual, LEAST_COMPLAINTS[topic.kind], longest)
    if spike and rise.score >= bar / 2:
        spikes[topic.key] = structs.replace(spike, high_at=now)
    if rise.score < bar or (spike and not _is_much_worse(spike, tally, bar, now)):
        return None
    complaints, whole = read_complaints(topic, tally, rise.hours, ledger, stances, config)
    if whole and unlikeliness(count_of(complaints), rise.expected, rise.variation) < bar:
        return None  # it was a flood, or a few authors
    if len(complaints) < LEAST_COMPLAINTS["source"] and all(entry.channel == "own" for entry in complaints):
        return None
    if len({entry.voice for entry in complaints}) < config.settings.watch.min_voices:
        return None
    shown, alert = complaint_alert(topic, complaints, tally, rise, "update" if spike else "new", ledger, now, config)
    # An update keeps the story, so that muting the first alert silences the whole spike.
    return shown, structs.replace(alert, why=alert.why | {"bar": bar}, story=spike.story if spike else alert.story)


def _notice_of_end(
    topic: Topic, tally: Tally, spike: Spike | None, ledger: Ledger, now: int, config: Config
) -> tuple[Entry, Alert] | None:
    if not (spike and spike.state in ("told", "ebbing") and now - spike.told_at >= DAY):
        return None
    usual = _usual(tally, ledger)
    latest = read_earlier(topic, hour_of(now) + HOUR, ledger)[:1] if is_back_to_normal(tally, usual) else []
    return (latest[0], end_notice(topic, latest[0], tally, usual, spike.story, ledger, now, config)) if latest else None


def _usual(tally: Tally, ledger: Ledger) -> Usual:
    return usual_of(tally, {hour // DAY for hour in ledger.touched})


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

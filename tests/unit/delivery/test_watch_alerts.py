"""A small burst in a watch group is heard beside world news. The streams are generated."""

import random

import pytest

from buzz.alerts import watch_alerts
from buzz.alerts.watch_alerts import WatchState, watch_step
from buzz.config.config import Config
from buzz.ledger.baseline import Baseline
from buzz.models.entry import IN_TITLE, Entry
from buzz.models.times import DAY, HOUR, MINUTE, hour_of
from buzz.render.messages.alert import alert_message
from buzz.stories.book import StoryBook
from buzz.text.watch.watch_list import WatchList
from tests.support.delivery import MONDAY, texts_of

BURST = MONDAY + 30 * HOUR


class Stream:
    def __init__(self, settings=""):
        self.configure("[Rivals]\nAcme", settings)
        self.state, self.alerts, self._hours = WatchState(), [], {}
        self._random = random.Random(1)

    def configure(self, words, settings=""):
        self.config = Config({"frequency_words.txt": words, "buzz.yaml": settings})
        self._watch_list = WatchList(self.config)

    def entries(self, hour):
        return self._hours.get(hour, [])

    def stories(self):
        return StoryBook()

    def baseline(self):
        return Baseline()

    def post(self, at, text, count, sources=50, **fields):
        new = []
        for n in range(count):
            words = (text, *(f"w{self._random.randrange(10**6)}" for _ in range(3)))
            usual = {"source": f"site-{n % sources}", "channel": "media", "angle": text, "terms": words}
            usual["places"] = bytes([IN_TITLE] * len(words))
            labels = self._watch_list.labels_of_text(text)
            new.append(Entry(id=" ".join(words), at=at, headline=text, watch=labels, **usual | fields))
        self._hours.setdefault(hour_of(at), []).extend(new)
        self.state, alerts = watch_step(self.state, new, self, at, self.config)
        self.alerts += [alert for _, alert in alerts]

    def days(self, start, end, acme=0, news=20):
        for hour in range(start, end, HOUR):
            self.post(hour + MINUTE, "world news", news)
            self.post(hour + MINUTE, "Acme chatter", acme)
        return self


def test_three_outlets_on_a_quiet_topic_alert_once_with_the_numbers():
    stream = Stream().days(MONDAY, BURST + HOUR)
    stream.post(BURST + 5 * MINUTE, "Acme recall", 3)
    stream.post(BURST + 10 * MINUTE, "Acme recall", 1)
    (alert,) = stream.alerts
    assert (alert.at, alert.subject, alert.watch, alert.story) == (
        BURST + 5 * MINUTE,
        "watch",
        ["Rivals"],
        "Acme recall",
    )
    message = alert_message(alert, "en", stream.config.zone)
    assert message.subject == "Rivals: Acme recall"
    assert "3 items on “Rivals” in 2 hours, more than usual" in texts_of(message)[0]
    assert "(3 news reports)\nSo far it is mainly in the media." in texts_of(message)[0]


def test_it_is_told_again_when_it_has_grown_and_for_a_later_story():
    stream = Stream().days(MONDAY, BURST)
    stream.post(BURST, "Acme recall", 4)
    stream.post(BURST + HOUR, "Acme recall", 5)
    stream.post(BURST + 2 * HOUR, "Acme recall", 5)
    stream.days(BURST + 3 * HOUR, BURST + 9 * HOUR).post(BURST + 9 * HOUR, "Acme recall", 4)
    stream.days(BURST + 10 * HOUR, BURST + 12 * HOUR).post(BURST + 12 * HOUR, "Acme merger", 8)
    assert [(alert.kind, alert.story) for alert in stream.alerts] == [
        ("new", "Acme recall"),
        ("update", "Acme recall"),
        ("new", "Acme merger"),
    ]


@pytest.mark.parametrize(("sensitivity", "first"), [("high", 3), ("normal", 3), ("Low", 5), ("off", None)])
def test_each_group_has_its_sensitivity(sensitivity, first):
    stream = Stream(f"watch: {{sensitivity: off, sensitivity_by_group: {{Rivals: {sensitivity}}}}}").days(MONDAY, BURST)
    for n in range(8):
        stream.post(BURST + n * MINUTE, "Acme recall", 1, source=f"site-{n}")
    assert [alert.why["count"] for alert in stream.alerts] == ([first] if first else [])


def test_steady_talk_and_a_rise_in_all_volume_are_silent_but_a_burst_above_them_is_not():
    stream = Stream().days(MONDAY, BURST, acme=4).days(BURST, BURST + 3 * HOUR, acme=20, news=100)
    stream.days(BURST + 3 * HOUR, BURST + 6 * HOUR, acme=4)
    assert stream.alerts == []
    stream.post(BURST + 6 * HOUR, "Acme recall", 25)
    assert len(stream.alerts) == 1


@pytest.mark.parametrize(
    "fields", [{"sources": 2}, {"backlog": True}, {"blacklisted": True}, {"author": "bot", "source": "forum"}], ids=str
)
def test_few_voices_a_backlog_and_the_blacklist_are_silent(fields):
    stream = Stream().days(MONDAY, BURST)
    stream.post(BURST, "Acme recall", 9, **fields)
    assert stream.alerts == []


def test_a_fault_in_the_users_own_comments_is_heard():
    stream = Stream()
    stream.configure("闪退")
    stream.days(MONDAY, BURST, news=100).post(BURST, "又闪退", 4, channel="own", source="reviews")
    assert [(alert.own_items, alert.verdict) for alert in stream.alerts] == [(4, "organic")]


def test_a_group_added_later_learns_its_own_usual_first():
    stream = Stream().days(MONDAY, BURST)
    stream.configure("[Rivals]\nAcme\n\nworld")
    stream.days(BURST, BURST + DAY).post(BURST + DAY, "Acme recall", 3)
    assert [alert.watch for alert in stream.alerts] == [["Rivals"]]


def test_a_very_busy_stream_gets_a_shorter_window(monkeypatch):
    stream = Stream().days(MONDAY, BURST)
    monkeypatch.setattr(watch_alerts, "MAX_WINDOW_ENTRIES", 30)
    stream.post(BURST + 10 * MINUTE, "world news", 40)
    stream.post(BURST + 30 * MINUTE, "Acme recalls its kettles", 6)
    assert [(alert.why["count"], alert.why["window_minutes"]) for alert in stream.alerts] == [(6, 20)]

"""A rise of complaints is told once, with what they share. The reviews and headlines are generated."""

import itertools
import random
from datetime import UTC

import msgspec
import pytest

from buzz.alerts.complaints import counting
from buzz.alerts.detector import Detector
from buzz.config.config import Config
from buzz.delivery.readers import readers
from buzz.models.times import DAY, HOUR, MINUTE
from buzz.render.messages.alert import alert_message
from tests.support.delivery import texts_of
from tests.support.planted import START, World, burst, entry

NOW = START + 10 * DAY + 12 * HOUR
_numbers = itertools.count()


def review(at, rating, words="", source="app", **more):
    n = next(_numbers)
    tone = "neg" if rating <= 2 else "pos"
    fields = {"channel": "own", "rating": rating, "tone": tone, "labels": {"app": "Notes", "version": "1.0"}} | more
    return entry(f"r{n}", f"{words} a{n} b{n}".strip(), at, source, **fields)


def reviews(at, count, rating=1, words="", gap=20 * MINUTE, **more):
    return [review(at + n * gap, rating, words, **more) for n in range(count)]


def calm_world(yaml="", per_day=10, **more):
    """Ten days of reviews, three in ten of them bad, sent as one upload."""
    rng, world = random.Random(1), World(yaml)
    times = sorted(rng.randrange(START, NOW - HOUR) for _ in range(per_day * 21 // 2))
    assert (
        world.tick(NOW - HOUR, [review(at, rng.choice([1, 1, 2, 3, 4, 4, 5, 5, 5, 5]), **more) for at in times]) == []
    )
    return world


def test_low_ratings_with_no_word_in_common_alert_once_and_name_the_version():
    bad = reviews(NOW, 12, labels={"app": "Notes", "version": "2.0"})
    (alert,) = calm_world().run(bad, reviews(NOW, 2, 5, "lovely"), reviews(NOW, 2, source="tickets"))
    assert (alert.subject, alert.kind, alert.sources, alert.why["words"]) == ("complaints", "new", ["app"], [])
    assert [(label["name"], label["value"]) for label in alert.why["labels"]] == [("version", "2.0")]
    assert {link.headline for link in alert.links} <= {one.headline for one in bad}
    assert alert.at <= NOW + 3 * HOUR


def test_alike_complaints_are_not_told_by_the_story_detector_too():
    (alert,) = calm_world().run(reviews(NOW, 14, 1, "crashes opening", gap=5 * MINUTE))
    assert (alert.subject, sorted(alert.why["words"])) == ("complaints", ["crashes", "opening"])


def test_a_low_rating_with_words_of_praise_is_not_quoted():
    (alert,) = calm_world().run(reviews(NOW, 9), reviews(NOW + MINUTE, 2, 1, "love this best app", tone="neu"))
    assert not any("love" in link.headline for link in alert.links)


@pytest.mark.parametrize(
    "rush",
    [
        lambda: reviews(NOW, 15, author="one angry customer"),
        lambda: reviews(NOW, 15, backlog=True),
        lambda: reviews(NOW, 60, 5, gap=MINUTE) + reviews(NOW + 30 * MINUTE, 10, gap=3 * MINUTE),
    ],
    ids=["one author", "a backlog", "more of everything"],
)
def test_what_is_no_rise(rush):
    assert [alert for alert in calm_world().run(rush()) if alert.subject == "complaints"] == []


def test_a_busy_source_needs_more_than_a_few_percent():
    world = calm_world(per_day=300)
    assert world.tick(NOW, reviews(NOW - HOUR, 9, gap=MINUTE)) == []
    assert len(world.tick(NOW + HOUR, reviews(NOW, 40, gap=MINUTE))) == 1


def test_yesterdays_rows_alert_when_they_are_uploaded_but_last_weeks_do_not():
    assert calm_world().tick(NOW, reviews(NOW - 6 * DAY, 30)) == []
    assert [alert.why["count"] >= 30 for alert in calm_world().tick(NOW, reviews(NOW - 30 * HOUR, 30))] == [True]


def test_a_long_spike_gets_an_update_only_when_it_is_much_worse_and_a_later_one_is_new():
    world = calm_world()
    steady = reviews(NOW, 72, gap=HOUR)
    assert [alert.kind for alert in world.run(reviews(NOW, 12), steady)] == ["new", "update"]
    assert [alert.kind for alert in world.run(reviews(NOW + 9 * DAY, 15, gap=5 * MINUTE))] == ["new"]


def test_a_new_source_and_one_that_is_switched_off_are_silent():
    assert World().run(reviews(NOW, 15)) == []
    assert calm_world("complaints: {sensitivity_by_source: {app: 'off'}}").run(reviews(NOW, 15)) == []


def watching(world):
    world.config = Config({"frequency_words.txt": "Acme"})
    world.detector = Detector(world.ledger, world.config)
    return world


def test_the_first_bad_news_of_a_brand_that_was_never_mentioned():
    world = watching(World())
    world.run([entry(f"n{day}", "weather", START + day * DAY) for day in range(10)])
    (alert,) = world.run(burst("acme recall", NOW, items=4, gap=HOUR, tone="neg", watch=("Acme",)))
    assert (alert.subject, alert.watch, alert.why["words"]) == ("complaints", ["Acme"], ["recall"])


def test_a_group_that_only_repeats_a_source_shares_its_alert():
    world = watching(calm_world(watch=("Acme",)))
    (alert,) = world.run(reviews(NOW, 12, watch=("Acme",)))
    assert (alert.why["source"], alert.watch) == ("app", ["Acme"])


def test_the_state_is_bounded(monkeypatch):
    monkeypatch.setattr(counting, "MAX_TOPICS", 20)
    world = calm_world()
    world.tick(NOW, [review(NOW, 1, source=f"s{n}") for n in range(100)])
    assert len(msgspec.msgpack.encode(world.commit.complaints)) < 20 * 220
    assert len(world.run(reviews(NOW + HOUR, 12))) == 1


def test_it_reaches_those_who_name_the_source_and_quotes_without_advice():
    (alert,) = calm_world().run(reviews(NOW, 12, labels={"version": "2.0"}))
    subscribers = """
    - {name: product, email: a@example.com, tags: [app], watch: [Acme], categories: [tech]}
    - {name: staff, email: b@example.com}
    - {name: everything, email: e@example.com, own: [app]}
    - {name: desk, email: c@example.com, tags: [wire]}
    - {name: brand, email: d@example.com, watch: [Acme]}
    """
    config = Config({"subscribers.yaml": subscribers, "sources.yaml": "[{name: app}, {name: wire}]"})
    assert [reader.name for reader in readers(config) if reader.wants(alert)] == ["product", "everything"]
    facts, *quotes, _ = texts_of(alert_message(alert, "en", UTC))
    assert "gave one or two stars" in facts
    assert facts.splitlines()[1:] == [f"They share: version 2.0 ({alert.why['labels'][0]['count']})"]
    assert [quote[:7] for quote in quotes] == ["• ★☆☆☆☆"] * 5
    assert "负面反馈增多" in alert_message(alert, "zh", UTC).subject


def test_a_spike_ends_with_one_notice_but_not_in_silence_and_can_then_come_again():
    world = calm_world()
    (first,) = world.run(reviews(NOW, 12))
    assert world.run(reviews(NOW + 30 * HOUR, 1, 5)) == []
    (notice,) = world.run(reviews(NOW + 31 * HOUR, 12, 5, gap=HOUR))
    assert (notice.kind, notice.story, notice.why["over"], notice.links) == ("update", first.story, True, [])
    message = alert_message(notice, "en", UTC)
    assert message.subject == "app: complaints are back to normal"
    assert "0 of 6 items in 24 hours were negative; usually about" in texts_of(message)[0]
    (again,) = world.run(reviews(NOW + 44 * HOUR, 12))
    assert (again.kind, again.why["count"] <= 12) == ("new", True)

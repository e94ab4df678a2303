"""Each silence, with a real burst beside it that still fires."""

import pytest

from buzz.models.times import DAY, HOUR, MINUTE, hour_of
from tests.support.planted import (
    FORUMS,
    NOW,
    OUTLETS,
    START,
    World,
    burst,
    chatter,
    days,
    entry,
    real_burst,
    subjects,
    warm_world,
)

SPAM = "casino bonus jackpot spin claim wallet"


def told_beside(*planted, hours=2):
    return subjects(warm_world().run(chatter(NOW, NOW + hours * HOUR), real_burst(NOW + HOUR), *planted))


def test_steady_chatter():
    def steady(hours):
        return [one for hour in hours for one in burst("bitcoin price", START + hour * HOUR, gap=0)]

    world = World()
    world.run(chatter(START, NOW), steady(range(30)))
    world.run(chatter(NOW, NOW + 2 * HOUR), steady([30, 31]), real_burst())
    assert subjects(world.alerts) == ["volcano"]


def test_a_daily_rhythm():
    ritual = [one for day in range(4) for one in burst("wordle answer hint", days(day) + 8 * HOUR, items=12)]
    alerts = World().run(chatter(START, days(3) + 10 * HOUR, 4), ritual, real_burst(days(3) + 8 * HOUR))
    assert subjects(alerts) == ["volcano"]


def test_a_weekly_rhythm():
    ritual = [
        one
        for day in (1, 8)
        for one in burst("crazy thursday chicken", days(day) + 11 * HOUR, FORUMS, items=30, authors=30)
    ]
    alerts = World().run(chatter(START, days(8) + 12 * HOUR, 1), ritual, real_burst(days(8) + 11 * HOUR))
    assert subjects(alerts) == ["crazy", "volcano"]
    assert alerts[0].at < days(2)


def test_a_rise_in_total_volume():
    assert told_beside(chatter(NOW, NOW + 2 * HOUR, per_hour=150)) == ["volcano"]


def test_a_backlog_that_is_marked():
    old = burst("merger bank deal", NOW, ["new1", "new2", "new3", "new4"], items=12, gap=0, backlog=True)
    assert told_beside(old) == ["volcano"]


@pytest.mark.parametrize("source", ["forum-new", "forum0"], ids=["new", "back from an outage"])
def test_a_sources_dump_that_is_not_marked(source):
    themes = [one for n in range(15) for one in burst(f"theme{n} about{n}", NOW, [source], 10, gap=0, authors=10)]
    assert told_beside(themes) == ["volcano"]


def test_late_items():
    world = warm_world()
    world.run(chatter(NOW, NOW + 4 * HOUR))
    assert subjects(world.tick(NOW + 5 * HOUR, [*burst("merger bank deal", NOW), *real_burst(NOW + 4 * HOUR)])) == [
        "volcano"
    ]


@pytest.mark.parametrize(
    "flood",
    [
        burst("casino bonus", NOW, FORUMS[:2], items=60, authors=2),
        burst("casino bonus", NOW, OUTLETS[:2], items=40),
        burst("casino bonus", NOW, ["app"], items=40, authors=2, channel="own"),
        burst(SPAM, NOW, FORUMS[:1], items=60, authors=60, own_words=1),
        burst(SPAM, NOW, FORUMS[:2], items=60, authors=60, own_words=1),
        burst(SPAM, NOW, FORUMS[:2], items=12, authors=12, own_words=1, gap=16 * MINUTE),
        burst("casino bonus", NOW, FORUMS, items=30, authors=30, blacklisted=True),
    ],
    ids=["two authors", "two outlets", "two customers", "alike in one", "alike in two", "slow", "blacklist"],
)
def test_floods_and_the_blacklist(flood):
    assert told_beside(flood, hours=4) == ["volcano"]


def test_alike_headlines_across_outlets_are_spread():
    assert told_beside(burst("rates cut central bank", NOW, own_words=0)) == ["rates", "volcano"]


def test_a_flood_does_not_hide_the_story_that_it_rides_on():
    flood = burst(f"{SPAM} volcano", NOW + HOUR, FORUMS[:1], items=40, authors=40, own_words=0, gap=5)
    (alert,) = warm_world().run(chatter(NOW, NOW + 2 * HOUR), real_burst(NOW + HOUR), flood)
    assert "erupts" in alert.headline
    assert set(alert.sources) <= set(OUTLETS)


def test_a_flood_trains_no_baseline():
    world = warm_world()
    flood = burst(SPAM, NOW, FORUMS[:1], items=50, authors=50, own_words=1)
    world.run(chatter(NOW, NOW + 9 * HOUR), real_burst(), flood)
    baseline = world.ledger.baseline()
    assert baseline.end > hour_of(NOW)
    assert baseline.per_hour("casino") == 0 < baseline.per_hour("volcano")


def test_nothing_alerts_in_the_first_twelve_observed_hours():
    old = [entry(f"old{n}", f"old{n} news", START - DAY + n * HOUR, backlog=True) for n in range(24)]
    early = burst("merger bank deal", START + 9 * HOUR)
    alerts = World().run(old, chatter(START, START + 14 * HOUR), early, real_burst(START + 12 * HOUR + 5 * MINUTE))
    assert subjects(alerts) == ["volcano"]


def test_a_fault_in_own_comments_alerts_beside_world_news():
    world = World()
    world.run(chatter(START, NOW), chatter(START, NOW, 4, ("app",), channel="own"))
    news = [one for n in range(4) for one in burst(f"news{n} crisis{n} talks{n}", NOW, OUTLETS)]
    fault = burst("闪退", NOW, ["app"], items=25, own_words=1, channel="own")
    alerts = world.run(chatter(NOW, NOW + HOUR), news, fault)
    (alert,) = [alert for alert in alerts if "闪退" in alert.terms and alert.kind == "new"]
    assert (alert.verdict, alert.sources) == ("organic", ["app"])
    assert alert.at <= NOW + 20 * MINUTE
    assert {f"news{n}" for n in range(4)} <= set(subjects(alerts))


def test_customers_who_write_the_same_are_no_flood():
    assert told_beside(burst("闪退", NOW, ["app"], items=30, own_words=0, gap=5, channel="own")) == ["闪退", "volcano"]

"""The plain buzz score as the detector."""

from buzz.models.times import DAY, HOUR, MINUTE, TICK
from tests.support.planted import FORUMS, NOW, OUTLETS, START, World, burst, chatter, subjects, warm_world

PLAIN = "alerts: {detector: buzz_score}"


def quake(at, items):
    return burst("quake", at, OUTLETS, items=items, gap=0)


def test_score_three_held_for_three_ticks():
    (alert,) = warm_world(PLAIN).run(quake(NOW, 3), burst("ferry", NOW, OUTLETS[:2], gap=0))
    assert (alert.subject, alert.terms, alert.score, alert.at) == ("word", ["quake"], 3, NOW + 2 * TICK)
    assert (alert.why["count"], alert.why["usual"], alert.why["sd"]) == (3, 0, 0)


def test_a_score_that_does_not_hold_is_silent():
    world = warm_world(PLAIN)
    assert world.run(quake(NOW, 2), burst("quake", NOW + 115 * MINUTE, OUTLETS[5:6])) == []


def test_once_in_24_hours_unless_the_score_rises_by_half():
    world = warm_world(PLAIN)
    assert [alert.score for alert in world.run(quake(NOW, 6))] == [6]
    assert world.run(quake(NOW + HOUR, 2)) == []
    assert [(alert.kind, alert.score) for alert in world.run(quake(NOW + 90 * MINUTE, 1))] == [("update", 9)]
    assert world.run(quake(NOW + 20 * HOUR, 8)) == []
    assert [alert.kind for alert in world.run(quake(NOW + DAY + 3 * HOUR, 8))] == ["new"]


def test_words_of_the_same_items_share_an_alert():
    (alert,) = warm_world(PLAIN).run(burst("volcano erupts island", NOW, gap=0))
    assert sorted(alert.terms) == ["erupts", "island", "volcano"]


def test_never_in_the_first_twelve_observed_hours():
    stream = chatter(START, START + 13 * HOUR), burst("ferry", START + 9 * HOUR), quake(START + 12 * HOUR, 8)
    assert "quake" in subjects(alerts := World(PLAIN).run(*stream))
    assert "ferry" not in subjects(alerts)


def test_floods_and_backlog_are_silent_here_too():
    flood, backlog = burst("casino", NOW, FORUMS[:2], items=8, authors=2), burst("merger", NOW, backlog=True)
    assert subjects(warm_world(PLAIN).run(flood, backlog, quake(NOW, 5))) == ["quake"]

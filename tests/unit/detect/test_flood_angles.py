"""A flood of items that differ only in a word of their own."""

import pytest

from buzz.models.times import TICK
from tests.support.planted import FORUMS, NOW, START, World, entry, warm_world


def flood(name, words, channel):
    more = {"channel": channel}
    return [
        entry(f"{name}{n}", f"{words} {name}{n}", START + 1 + n, FORUMS[n % len(FORUMS)], author=f"{name}{n}", **more)
        for n in range(3 * TICK)
    ]


@pytest.mark.parametrize("cold", [False, True])
@pytest.mark.parametrize("channel", ["own", "community"])
def test_each_flood_is_one_angle_over_several_ticks(channel, cold):
    world = World()
    world.cold = cold
    floods = flood("a", "app update order payment", channel), flood("b", "app update order parcel", channel)
    other = entry("other", "app dark theme wanted", START + TICK + 5, FORUMS[0], channel=channel)
    world.run(*floods, [other])
    angle_of = {one.id: one.angle for one in world.ledger.entries(START)}
    angles = [{angle_of[one.id] for one in group} for group in (*floods, [other])]
    each = len(FORUMS) if channel == "own" else 1  # own sources have different readers, so they share no angle
    assert list(map(len, angles)) == [each, each, 1]
    assert len(set.union(*angles)) == 2 * each + 1


def test_a_flood_of_tickets_far_larger_than_what_is_read_of_it_alerts():
    tickets = [
        entry(f"t{n}", f"app update order payment t{n}", NOW + 1 + n % TICK, "support", channel="own")
        for n in range(5000)
    ]
    assert [alert.kind for alert in warm_world().run(tickets)] == ["new"]

import pytest

from benchmarks.polling_week import CROWDED_QUOTA, simulate


@pytest.mark.slow
def test_a_day_of_a_hundred_sources():
    figures = simulate(days=1)
    groups = figures["groups"]
    assert CROWDED_QUOTA * 0.8 < figures["crowded_host_busiest_hour"] <= CROWDED_QUOTA
    assert figures["items_sent_twice"] == 0
    for name in ("high", "high, crowded host"):
        assert groups[name]["missed"] == 0
        assert groups[name]["longest_wait_seconds"] <= 300
    assert groups["busy"]["interval_minutes"]["mean"] < 20 < 50 < groups["slow"]["interval_minutes"]["mean"]
    assert groups["dead"]["interval_minutes"]["least"] == 360
    assert groups["low, crowded host"]["states"] == {"healthy": 25}
    assert groups["down for a sixth of the time"]["states"] == {"healthy": 5}
    assert (groups["frozen"]["states"], groups["dead"]["states"]) == ({"stale": 4}, {"failing": 4})

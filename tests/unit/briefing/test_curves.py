import pytest

from buzz.models.times import HOUR
from tests.support.briefing import NOW, Stream, story_of

TEXT = "harbour bridge collapse"


def planted(curve, per_hour=4, now=NOW):
    stream = Stream().chatter(per_hour=per_hour).story("bridge", TEXT, curve)
    return story_of(stream.report(now=now), "bridge")


@pytest.mark.parametrize(
    ("curve", "stage", "shape", "advice"),
    [
        ([2, 6, 9], "emerging", "spike", "8 sources took it up within 4 hours"),
        ([1, 4, 7, 8, 7, 6, 5, 4], "peaking", "spike", ""),
        ([3, 9, 8, 3, 1, 0, 0, 1, 0, 0, 0, 0], "fading", "spike", "nothing new for 4 hours"),
        ([1] * 14 + [2] * 8 + [4] * 4, "emerging", "slow_burn", ""),
        ([2] * 30, "peaking", "slow_burn", ""),
        ([3] * 20 + [2] * 4 + [1, 0, 0, 1, 0, 0], "fading", "slow_burn", ""),
        ([3, 5, 3] + [0] * 21 + [3, 5, 3], "emerging", "recurring", ""),
        ([3, 5, 3] + [0] * 21 + [3, 5, 3] + [0] * 9, "fading", "recurring", "nothing new for 9 hours"),
    ],
)
def test_stage_and_shape_of_a_planted_curve(curve, stage, shape, advice):
    story = planted(curve)
    assert (story["stage"], story["shape"]) == (stage, shape)
    assert advice == story["advice"]
    assert story["curve"][-len(curve) - 1 : -1] == curve


def sleepy(hour):
    return 1 if hour < 8 else 10


def test_a_story_does_not_fade_because_the_sources_sleep():
    curve = [3] * 10 + [0, 1, 0, 0, 1, 0, 1, 1]
    assert planted(curve, per_hour=10)["stage"] == "fading"
    assert planted(curve, per_hour=sleepy)["stage"] == "peaking"


def test_hours_in_which_nothing_was_collected_are_no_fall():
    stream = Stream().chatter(hours=24, per_hour=20, end=NOW - 14 * HOUR)
    story = story_of(stream.story("bridge", TEXT, [2] * 8, end=NOW - 14 * HOUR).report(), "bridge")
    assert story["stage"] == "peaking"


def test_a_story_that_opened_with_a_rush_is_not_over_while_it_is_fed():
    assert planted([14, 8, 4, 3, 3, 2, 3, 2, 3, 2], per_hour=20)["stage"] == "peaking"
    assert planted([14, 8, 4, 3, 2, 1, 1, 0, 1, 1], per_hour=20)["advice"] == ""


def test_a_night_does_not_make_a_long_story_a_recurring_one():
    assert planted([3] * 16 + [0] * 8 + [3] * 16 + [0] * 8, per_hour=sleepy)["shape"] == "slow_burn"


@pytest.mark.parametrize("seconds", [0, 120])
def test_an_hour_that_has_just_begun_is_no_fall(seconds):
    assert planted([2] * 20, now=NOW + seconds)["stage"] == "peaking"


def test_words_warm_and_cool():
    stream = Stream().chatter()
    stream.story("up", "volcano", [1, 3, 8]).story("down", "ferry", [6, 6, 4, 2, 0, 0, 0, 0]).story(
        "on", "drought", [2] * 40
    )
    keywords = {keyword["word"]: keyword for keyword in stream.report()["keywords"]}
    assert [keywords[word]["trend"] for word in ("volcano", "ferry", "drought")] == ["warming", "cooling", "steady"]
    assert keywords["volcano"]["fast_average"] > keywords["volcano"]["slow_average"]
    assert [word for word, keyword in keywords.items() if keyword["surging"]] == ["volcano"]

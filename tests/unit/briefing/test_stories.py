"""What a report says of the book's stories."""

from zoneinfo import ZoneInfo

import pytest

from buzz.briefing.scope import Scope
from buzz.config.interests import Interests
from buzz.models.times import DAY, HOUR, iso
from buzz.render.messages.digest import digest_text
from buzz.render.report_json import read_report
from tests.support.briefing import COMMUNITY, MEDIA, NOW, Stream, check_report, mute, story_of, words_of

COLLAPSE = "Harbour bridge collapses after a cargo ship hits its pier"
RESCUE = "Divers pull two survivors from the water under the harbour bridge"
CHARGE = "Police charge the captain with negligence over the harbour bridge"


def digest(report):
    return digest_text([read_report(report)], "en", ZoneInfo("UTC"))[1]


def ids(report):
    return [story["story"] for story in report["stories"]]


def tell(stream, angle, title, at, sources, **fields):
    for number, source in enumerate(sources):
        stream.add(title, at + 600 * number, source, angle, **fields)
    return stream


@pytest.fixture(scope="module")
def bridge():
    stream = Stream().chatter().story("chip", "quantum chip unveiled", [3], generation=2)
    tell(stream, "collapse", COLLAPSE, NOW - 9 * HOUR, (*MEDIA, *COMMUNITY))
    tell(stream, "again", "Cargo ship hits pier and harbour bridge collapses", NOW - 8 * HOUR, MEDIA[:2])
    tell(stream, "rescue", RESCUE, NOW - 6 * HOUR, MEDIA[:2])
    tell(stream, "charge", CHARGE, NOW - 2 * HOUR, MEDIA[:3], generation=2)
    return stream.join("collapse", "again", "rescue", "charge")


def test_a_story_has_one_entry_with_its_developments_beneath(bridge):
    report = check_report(bridge.report())
    story = report["stories"][0]
    assert ids(report)[:2] == ["collapse", "chip"]
    assert (story["headline"], story["items"], story["merged"]) == (COLLAPSE, 15, ["charge", "again", "rescue"])
    angles = [angle for angle in report["angles"] if angle["story"] == "collapse"]
    assert [angle["angle"] for angle in angles] == story["angles"] == ["collapse", "rescue", "charge"]
    assert f"- Mar 5 02:00 {RESCUE} (2 items, 2 sources)\n   - Mar 5 06:00 {CHARGE} (3 items" in digest(report)
    assert {sample["story"] for sample in report["samples"] if sample["key"] == "collapse"} == {"collapse"}


def test_a_report_joins_nothing_that_the_book_does_not():
    stream = Stream().chatter().story("one", COLLAPSE, [5]).story("other", COLLAPSE, [4])
    assert {"one", "other"} <= set(ids(stream.report()))


def test_any_alias_mutes_the_whole_story(bridge):
    report = bridge.report(Scope(muted=mute("rescue")))
    assert ids(report)[0] == "chip" and "arbour" not in digest(report)


def test_a_story_told_under_an_alias_is_not_news_again(bridge):
    assert ids(bridge.report(Scope(generations=(1, 2)))) == ["collapse", "chip"]
    assert ids(bridge.report(Scope(generations=(1, 2), muted=mute("again")))) == ["chip"]


@pytest.mark.parametrize(("hours", "age"), [(10, "new"), (28, "continuing"), (40, "day 3"), (120, "day 6")])
def test_the_digest_says_how_old_a_story_is(hours, age):
    stream = Stream().chatter().story("bridge", COLLAPSE, [2] * min(hours, 60))
    assert f"\n   {age} · " in digest(stream.join("bridge", began=NOW - hours * HOUR).report()).split("\n2. ")[0]


def test_first_on_passes_over_a_stray_item():
    stream = Stream().chatter()
    stream.add("Harbour festival opens with a parade of lanterns", NOW - 30 * HOUR, "board", "stray")
    stream.add("Harbour festival draws crowds to the quay", NOW - 12 * HOUR, "chat", "stray")
    report = tell(stream, "collapse", COLLAPSE, NOW - 3 * HOUR, MEDIA).join("collapse", "stray").report()
    assert story_of(report, "collapse")["began"] == iso(NOW - 3 * HOUR)
    assert "First on herald, Mar 5 05:00 → gazette +10 min → courier +20 min → tribune +30 min" in digest(report)


def test_a_tie_is_shown_as_a_tie():
    stream = Stream().chatter()
    for source, late in (("tribune", 0), ("herald", 20), ("forum", 900)):
        stream.add(COLLAPSE, NOW - HOUR + late, source, "collapse")
    assert "First on tribune, herald together, Mar 5 07:00 → forum +15 min" in digest(stream.report())


@pytest.mark.parametrize(
    ("hours", "start"), [(45, "Running since Mar 1 08:00"), (30, "Mar 4 02:00"), (3, "First on herald, Mar 5 05:00")]
)
def test_a_story_is_older_than_the_curve_only_if_it_was_fed_all_along(hours, start):
    stream = Stream().chatter().story("collapse", COLLAPSE, [2] * hours)
    assert start in digest(stream.join("collapse", began=NOW - 4 * DAY).report())


def test_a_public_story_does_not_begin_in_the_user_s_own_data_which_gets_no_advice():
    stream = Stream().chatter().story("reviews", "login screen freezes", [6], ["app"], channel="own")
    stream.add(COLLAPSE, NOW - 9 * HOUR, "app", "collapse", channel="own")
    report = tell(stream, "collapse", COLLAPSE, NOW - 3 * HOUR, MEDIA).report(covers="all")
    assert story_of(report, "collapse")["sources"][0] == "herald"
    assert story_of(report, "reviews")["advice"] == ""


@pytest.fixture(scope="module")
def desk():
    """Twenty wide stories of sport, a wider sale, and three small ones of tech."""
    stream = Stream().chatter().story("deal", "tablet price slashed", [16])
    subjects = {"deal": ("tech", True)}
    for number in range(23):
        stream.story(f"s{number}", f"{stream.word()} {stream.word()}", [5 if number < 20 else 4 - (number > 20)])
        subjects[f"s{number}"] = "sports" if number < 20 else "tech", False
    for hour in range(NOW - HOUR, NOW, HOUR):
        for entry in stream.entries(hour):
            entry.category, entry.routine = subjects.get(entry.angle, (None, False))
    return stream


def test_stories_are_chosen_within_the_categories(desk):
    assert {story["category"] for story in desk.report()["stories"]} == {"sports"}
    report = check_report(desk.report(Scope(interests=Interests(categories=frozenset({"tech"})))))
    assert (ids(report)[0], set(ids(report)[1:3]), ids(report)[3:]) == ("s20", {"s21", "s22"}, ["deal"])
    assert report["summary"]["items"] == 26 and "Scope: tech" in digest(report)
    assert {keyword["story"] for keyword in report["keywords"]} <= {"s20", "s21", "s22"}
    assert ids(desk.report(Scope(interests=Interests(excluded=frozenset({"sports"})))))[0] == "s20"


def test_a_routine_story_leads_and_gets_advice_only_if_asked_for(desk):
    unasked = desk.report(Scope(words=("tablet",)))
    assert (story_of(unasked, "deal")["routine"], story_of(unasked, "deal")["advice"]) == (True, "")
    assert unasked["summary"]["conclusion"].startswith("No story stands out")
    assert "tablet" not in words_of(desk.report())
    asked = desk.report(Scope(interests=Interests(routine=True)))["stories"][0]
    assert (asked["story"], asked["advice"]) == ("deal", "8 sources took it up within 4 hours")


@pytest.mark.parametrize("interests", [Interests(more=frozenset({"tech"})), Interests(less=frozenset({"sports"}))])
def test_more_and_less_change_the_order(desk, interests):
    assert ids(desk.report(Scope(interests=interests)))[0] == "s20"

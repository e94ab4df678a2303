from datetime import date, timedelta

import msgspec
import pytest

from buzz.briefing.outlook import Correction, TrackRecord, add_outlooks
from buzz.briefing.records import Angle, Report
from buzz.models.times import HOUR, iso
from buzz.render.advice import advice_on
from buzz.render.phrases import Phrases
from tests.support.briefing import NOW, Stream, story_of

TODAY = date(2026, 3, 5)


@pytest.fixture(scope="module")
def record():
    stream = Stream().chatter().story("war", "border ceasefire talks", [3] * 40)
    return stream.story("flash", "harbour bridge collapse", [3, 2] + [0] * 12).report()


def test_a_story_that_is_fed_stays_and_one_that_stopped_goes(record):
    war, flash = story_of(record, "war"), story_of(record, "flash")
    assert war["outlook"] > 0.7 and war["stage"] == "peaking"
    assert flash["outlook"] < 0.1 and (flash["stage"], flash["advice"]) == ("fading", "nothing new for 12 hours")


def test_nothing_is_said_while_warming_up():
    story = story_of(Stream().chatter(hours=3).story("flash", "harbour bridge collapse", [3, 9]).report(), "flash")
    assert (story["outlook"], story["advice"]) == (None, "")


@pytest.mark.parametrize(("intercept", "stage"), [(20, "peaking"), (-20, "fading")])
def test_the_stage_follows_the_outlook(record, intercept, stage):
    report = msgspec.convert(record, Report)
    add_outlooks(report, Correction(intercept))
    assert [story.stage for story in report.stories[:2]] == [stage, stage]


def test_a_fresh_turn_is_the_reason_to_follow_a_story(record):
    report = msgspec.convert(record, Report)
    told = {"story": "war", "headline": "", "message_id": "", "url": None, "sources": [], "items": 3, "turn": True}
    report.angles = [Angle(angle=str(hours), at=iso(NOW - hours * HOUR), **told) for hours in (20, 2)]
    assert advice_on(report.stories[0], report, Phrases("en")) == "a new turn within 2 hours"


def test_the_outlook_learns_from_the_stored_days(record):
    def outlook(name_on):
        def stored(day):
            report = msgspec.convert(record, Report)
            report.window.start, report.window.end = f"{day}T00:00:00Z", f"{day + timedelta(1)}T00:00:00Z"
            for story in report.stories:
                story.story, story.merged = name_on(day) + story.story, []
            return report

        report = msgspec.convert(record, Report)
        add_outlooks(report, TrackRecord(stored).correction(TODAY))
        return report.stories[0].outlook

    assert outlook(str) < story_of(record, "war")["outlook"] - 0.1
    assert TrackRecord(lambda day: None).correction(TODAY) == Correction()

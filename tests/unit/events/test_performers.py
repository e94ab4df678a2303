from datetime import date

import pytest

from buzz.events.demand.areas import Area
from buzz.events.demand.calendar import area_rows
from buzz.events.demand.features import feature_rows
from buzz.events.places.lookup import named_place
from buzz.events.profiles.travellers import up_to_date
from buzz.models.errors import WrongCall
from buzz.models.event import Event
from buzz.render.event_calendar import calendar_file
from tests.support.events import event_of, events_of


@pytest.mark.parametrize(
    ("title", "venue", "attendance"),
    [
        ("Coldplay: Music of the Spheres World Tour", None, 60_000),
        ("Coldplay Music of the Spheres World Tour 2026", None, 60_000),
        ("Taylor Swift | The Eras Tour", None, 65_000),
        ("Oasis Live '25", None, 65_000),
        ("Guns N’ Roses in concert", None, 38_000),
        ("周杰倫嘉年華世界巡迴演唱會", None, 45_000),
        ("2017[A CLASSIC TOUR 学友·经典]世界巡回演唱会", None, 14_000),
        ("张杰上海演唱会", None, 40_000),
        ("朴树'好好地'巡回演唱会", None, 9_000),
        ("云知遥巡演专场U2", None, None),
        ("五月天25周年纪念演唱会", None, 45_000),
        ("五月天 上海站", None, 45_000),
        ("五月天演唱会", "市奥体中心", 45_000),
        ("五月天演唱会", "市体育馆", 7_200),
        ("五月天演唱会", "鸟巢", 64_000),
        ("致敬周杰伦演唱会", None, None),
        ("周杰伦作品烛光音乐会", None, None),
        ("五月天模仿秀演唱会", None, None),
        ("张杰明个人演唱会", None, None),
        ("Coldplay Tribute Concert", None, None),
        ("Ultimate Coldplay Tour", None, None),
        ("The Music of Coldplay in concert", None, None),
        ("Taylor Swift Night", None, None),
        ("Drake White Tour", None, None),
        ("Drake University Commencement", None, None),
        ("云知遥演唱会", None, None),
    ],
)
def test_a_performer_draws_a_crowd_and_a_tribute_act_or_namesake_does_not(title, venue, attendance):
    assert event_of(title=title, venue=venue, city="上海", start="2026-05-10").attendance == attendance


def test_a_tribute_act_is_told_by_its_text_too():
    assert event_of(title="Coldplay Live", text="Britain's best tribute band.").attendance is None


@pytest.mark.parametrize(
    ("row", "title", "travellers"),
    [
        ("{name: Jay Chou, attendance: 6万}", "周杰伦演唱会", 33_000),
        ("{name: 周杰伦, also: 周董, out_of_town: 10%}", "周董演唱会", 4_500),
        ("{name: 云知遥, attendance: 8000}", "云知遥演唱会", 1_200),
    ],
)
def test_the_planner_corrects_and_extends_the_table(row, title, travellers):
    (event,) = events_of({"title": title}, event_overrides_yaml=f"performers: [{row}]")
    assert (event.travellers, "event_overrides.yaml" in event.evidence["attendance"]) == (travellers, True)


def test_a_new_performer_needs_a_crowd():
    with pytest.raises(WrongCall, match="云知遥 is not in the bundled table"):
        events_of({"title": "演唱会"}, event_overrides_yaml="performers: [{name: 云知遥}]")


@pytest.mark.parametrize(
    ("title", "scope"),
    [("云知遥世界巡回演唱会", "global"), ("Kites World Tour", "global"), ("云知遥亞洲巡迴演唱會", "continental")],
)
def test_a_tour_has_the_scope_that_it_claims_but_one_stop_draws_from_its_region(title, scope):
    event = event_of(title=title, attendance=10_000)
    assert (event.scope, event.travellers) == (scope, 1_500)


def test_an_unknown_attendance_becomes_no_figure_elsewhere():
    event = event_of(title="云知遥演唱会", city="上海", start="2026-05-10", out_of_town="40%")
    assert (event.attendance, event.travellers) == (None, None)
    day, area = date(2026, 5, 10), Area("上海", named_place("上海"))
    (row,) = feature_rows(area_rows([event], area, day, day, 2), [event], area, day, day, day, date.max)
    assert [row[name] for name in ("demand", "arrivals", "concert_attendance", "unknown", "covered")] == [0, 0, 0, 1, 1]
    assert b"Attendance is unknown." in calendar_file([event], "2026-04-01T00:00:00Z")


@pytest.mark.parametrize(
    ("evidence", "expected"),
    [
        ("estimate: a pop concert, 1 day(s)", (None, None)),
        ("estimate: a “arena” seats about 9,000, 80% full, 1 day(s)", (6000, 480)),
    ],
)
def test_a_guess_that_an_earlier_release_stored_reads_as_unknown(evidence, expected):
    event = up_to_date(Event(title="演唱会", category="concert", attendance=6000, evidence={"attendance": evidence}))
    assert (event.attendance, event.travellers) == expected

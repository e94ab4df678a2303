from datetime import date

import pytest

from buzz.events.demand.calendar import demand_calendar
from buzz.events.places.lookup import named_place
from buzz.queries.events import EventFilter
from tests.support.events import event_of, events_of

NATIONAL_DAY = {"title": "国庆节假期", "date_text": "2026.10.01-10.07"}


def calendar(*rows, cities=("上海", "香港", "长沙", "Seattle")):
    places = {name: named_place(name) for name in cities}
    days = demand_calendar(events_of(*rows), places, date(2026, 1, 1), date(2026, 12, 31), 2)
    return {(row.get("city") or row["airport"], row["date"][5:]): row for part in days.values() for row in part}


def test_a_holiday_takes_people_out_and_brings_them_home_and_hong_kong_sees_the_reverse():
    days = calendar(NATIONAL_DAY)
    first, last = days["PVG", "10-01"], days["PVG", "10-07"]
    assert (first["direction"], last["direction"], first["unit"]) == ("outbound", "homeward", "air passengers")
    assert first["departures"] > first["arrivals"] > 10_000
    assert last["arrivals_high"] > last["arrivals"] > last["arrivals_low"] > 0
    assert last["arrivals"] > last["departures"]
    assert {("PVG", "09-29"), ("PVG", "10-08")} <= days.keys()
    assert days["HKG", "10-01"]["arrivals"] > days["HKG", "10-01"]["departures"]
    assert ("SEA", "10-01") not in days


def test_the_spring_rush_lasts_forty_days():
    days = calendar({"title": "春节假期", "date_text": "2026.02.15-02.23"})
    rush = sorted(day for place, day in days if place == "上海")
    assert (len(rush), rush[0], rush[-1], days["上海", "02-05"]["reason"]) == (40, "02-02", "03-13", "春运")


def test_a_weekend_that_is_worked_is_no_part_of_the_break():
    holiday = {"title": "劳动节假期", "date_text": "2026.05.04-05.06"}
    assert calendar(holiday)["上海", "05-02"]["surge"]
    assert calendar(holiday, {"title": "劳动节补班", "date_text": "2026.05.02-05.03"})["上海", "05-02"]["working_day"]


@pytest.mark.parametrize(
    ("title", "category", "region"),
    [
        ("2026年中小学暑假", "school_holiday", ("CN", None)),
        ("湖南省中小学寒假", "school_holiday", ("CN", "湖南")),
        ("2026年全国高考", "exam", ("CN", None)),
        ("元宵节", "festival", ("CN", None)),
        ("西双版纳泼水节", "festival", None),
        ("高考志愿填报研讨会", "meeting", None),
    ],
)
def test_school_holidays_exams_and_folk_festivals_are_kinds(title, category, region):
    event = event_of(title=title, start="2026-07-01")
    assert (event.category, event.region) == (category, region)


@pytest.mark.parametrize(
    ("title", "city", "known_as"),
    [
        ("第139届中国进出口商品交易会（第一期）", "广州", "广交会"),
        ("Canton Fair 2026", None, "广交会"),
        ("第二十届中国（广州）国际汽车展览会", "广州", "广州车展"),
        ("Super Bowl LX: Patriots at Seahawks", "San Jose", "Super Bowl"),
        ("CES 2026", "Las Vegas", "CES"),
        ("Human Resources Day", "Las Vegas", None),
        ("Super Bowl watch party", "Seattle", None),
        ("北京马拉松博览会", "北京", None),
        ("进博会配套论坛", "上海", None),
        ("河北马术比赛", "北京", None),
        ("文博会", "西安", None),
    ],
)
def test_a_big_event_is_known_by_any_name_and_what_rides_on_it_is_not(title, city, known_as):
    assert event_of(title=title, city=city).known_as == known_as


def test_a_short_name_merges_with_the_long_one():
    when = {"date_text": "2026.11.05-11.10"}
    (event,) = events_of({"title": "进博会", **when}, {"title": "第九届中国国际进口博览会", "city": "上海", **when})
    assert (event.attendance, event.travellers) == (400_000, 240_000)
    assert "model-labelled" in event.evidence["attendance"]


def test_a_fair_that_only_calls_itself_international_has_no_figure():
    fair = {"title": "上海国际宠物用品展", "city": "上海", "start": "2026-05-10"}
    assert (event_of(**fair).scope, event_of(**fair).travellers) == (None, None)
    day = calendar(fair)["上海", "05-10"]
    assert (day["arrivals"], day["arrivals_high"], day["unknown"]) == (0, None, 1)


@pytest.mark.parametrize(
    ("column", "overrides", "travellers"),
    [
        ("40%", "", 200_000),
        ("0,4", "", 200_000),
        ("most", "", 425_000),
        ("40", "out_of_town: {'0': 10%}", 50_000),
        (None, "big_events: [{name: Canton Fair, attendance: 10万}]", 85_000),
    ],
)
def test_the_planner_corrects_the_share_and_the_table(column, overrides, travellers):
    fair = {"title": "广交会", "date_text": "2026.04.15-05.05", "out_of_town": column}
    (event,) = events_of(fair, event_overrides_yaml=overrides)
    assert (event.travellers, "unreadable_out_of_town" in event.flags) == (travellers, column == "most")


def test_a_correction_for_a_kind_spares_a_big_event_and_an_override():
    games = [{"title": title, "city": "Seattle", "attendance": 50_000} for title in ("A vs B", "C vs D", "Super Bowl")]
    events = events_of(
        *games,
        event_corrections_yaml="[{city: Seattle, category: sports, factor: 0.5}]",
        event_overrides_yaml="out_of_town: {'1': 20%}",
    )
    assert {event.listings[0]: event.travellers for event in events} == {"0": 2000, "1": 10_000, "2": 42_500}


def test_airports_count_by_their_traffic_and_belong_to_their_own_city():
    assert [event_of(city=city).airports for city in ("Seattle", "香港")] == [("SEA",), ("HKG",)]
    assert list(EventFilter(airports=frozenset({"HKG"})).places) == ["香港"]


def test_a_province_wide_warning_counts_for_its_cities_alone():
    warning = {"title": "湖南省发布暴雨红色预警", "start": "2026-04-01T08:00"}
    assert {place for place, _ in calendar(warning)} == {"长沙", "CSX"}
    assert EventFilter(frozenset({"长沙"})).holds(event_of(**warning))


BUSY_MONTH = (
    NATIONAL_DAY,
    {"title": "上海市中小学秋假", "category": "school_holiday", "date_text": "2026.10.05-10.12"},
    {"title": "国庆节补班", "start": "2026-10-10"},
    {"title": "欢乐跑", "category": "sports", "city": "上海", "start": "2026-10-08", "attendance": 9000},
    {"title": "全球风筝展", "city": "上海", "date_text": "2026.10.09-10.11", "attendance": 77_777},
    {"title": "宠物用品展", "city": "上海", "date_text": "2026.10.20-10.21"},
    {"title": "暴雨黄色预警", "city": "上海", "start": "2026-10-08"},
    *({"title": name, "city": "上海", "start": "2026-10-08", "attendance": 333} for name in "甲乙丙丁戊己"),
)


def test_more_travellers_never_score_less():
    days = sorted((day["arrivals"] + day["departures"], day["demand"]) for day in calendar(*BUSY_MONTH).values())
    scores = [score for _, score in days]
    assert scores == sorted(scores)
    assert (days[0], scores[-1]) == ((0, 0), 100)


def test_the_parts_of_a_day_add_up_and_the_largest_is_its_reason():
    days = {day: row for (place, day), row in calendar(*BUSY_MONTH).items() if place == "上海"}
    for row in days.values():
        for way in ("arrivals", "departures"):
            assert sum(cause[way] or 0 for cause in row["causes"]) == row[way]
        assert len(row["causes"]) == row["events"]
    parts = {cause["title"]: (cause["timing"], cause["arrivals"]) for cause in days["10-08"]["causes"]}
    assert (len(parts), days["10-08"]["reason"], parts["国庆节假期"][0]) == (11, "国庆节假期", "after")
    assert (parts["全球风筝展"], parts["欢乐跑"]) == (("before", 19_444), ("during", 360))

import json
import random
from datetime import date, timedelta

import pytest
import yaml
from openpyxl import Workbook

from tests.support.cli import records, run_buzz, write_config

LAST = date(2025, 8, 31)
WEEK = (1, 0.9, 0.9, 1, 1.3, 0.8, 1.1)
FAIRS = [LAST + timedelta(10 - 73 * n) for n in range(6)]


def generated(days=400, place="洛阳", level=lambda day: 10_000):
    """Weekdays, 2% of noise, and 4,000 more on both days of each fair."""
    rng = random.Random(1)
    for day in (LAST - timedelta(n) for n in reversed(range(days))):
        fair = 4000 * (day in FAIRS or day - timedelta(1) in FAIRS)
        yield day, place, round(level(day) * WEEK[day.weekday()] * rng.gauss(1, 0.02)) + fair


def table(rows, header="date,place,value"):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)])


@pytest.fixture
def forecast(tmp_path):
    fairs = [(f"第{9 - n}届风筝展", "洛阳", day, day + timedelta(1)) for n, day in enumerate(FAIRS)]
    (tmp_path / "fairs.csv").write_text(table(fairs, "title,city,start,end"), "utf-8")

    def run(history, *args, **more):
        if isinstance(history, str):
            (tmp_path / "history.csv").write_text(history, "utf-8")
            history = tmp_path / "history.csv"
        return run_buzz("events", "forecast", history, "--listings", tmp_path / "fairs.csv", "--json", *args, **more)

    return run


def test_a_recurring_fair_is_learned_named_and_saved_and_then_corrects_its_event(forecast, tmp_path):
    config = write_config(tmp_path / "config", sources_yaml="[]")
    result = forecast(table(generated()), "--days", 14, "--save", config)
    days = {row["date"]: row for row in records(result.stdout)}
    fair, plain = days[str(FAIRS[0])], days["2025-09-05"]
    assert list(days) == [str(LAST + timedelta(n)) for n in range(1, 15)]
    assert (plain["expected"], plain["drivers"]) == (pytest.approx(13_000, rel=0.03), [])
    assert plain["low"] < plain["expected"] == plain["usual"] < plain["high"]
    assert (fair["expected"], fair["usual"]) == pytest.approx((13_000, 9000), rel=0.06)
    assert fair["drivers"][0]["name"] == "第9届风筝展"
    assert "Events helped by" in result.stderr

    (saved,) = yaml.safe_load((config / "event_corrections.yaml").read_text("utf-8"))
    assert (saved["seen"], saved["travellers"]) == (5, pytest.approx(8000, rel=0.15))
    before, after = (
        records(run_buzz("events", "profile", tmp_path / "fairs.csv", *args).stdout)[-1]
        for args in ((), ("--config", config))
    )
    assert (before["travellers"], before["major"]) == (None, False)
    assert (after["travellers"], after["major"]) == (saved["travellers"], True)


def test_events_that_move_nothing_are_not_said_to_help(forecast):
    flat = ((day, place, value - 4000 * (value > 1.15e4 * WEEK[day.weekday()])) for day, place, value in generated())
    assert "Events made no clear difference" in forecast(table(flat)).stderr


@pytest.mark.parametrize("factor", [0.5, 2])
def test_a_new_level_is_followed(forecast, factor):
    rows = generated(level=lambda day: 10_000 * (factor if day > LAST - timedelta(21) else 1))
    monday = records(forecast(table(rows), "--days", 8).stdout)[-1]
    assert monday["expected"] == pytest.approx(10_000 * factor, rel=0.1)


def test_one_freak_day_is_not_a_new_level(forecast):
    rows = generated(level=lambda day: 0 if day == LAST - timedelta(2) else 10_000)
    friday = records(forecast(table(rows), "--days", 5).stdout)[-1]
    assert friday["expected"] == pytest.approx(13_000, rel=0.08)


def on_weekdays(weekdays, weeks, before, after):
    """A level for `generated`, which changes on those weekdays for the last weeks."""
    return lambda day: (after if day > LAST - timedelta(weeks=weeks) else before) if day.weekday() in weekdays else 1e4


@pytest.mark.parametrize(
    ("weekdays", "weeks", "before", "after"),
    [
        ({6}, 10, 1e4, 0),
        ({6}, 2, 1e4, 0),
        ({6}, 3, 0, 1e4),
        ({1}, 2, 1e4, 2e4),
        ({0}, 4, 1e4, 1.3e4),
        ({5, 6}, 3, 1e4, 0),
    ],
)
def test_a_change_in_some_weekdays_is_followed_and_spares_the_others(forecast, weekdays, weeks, before, after):
    level = on_weekdays(weekdays, weeks, before, after)
    for n, day in enumerate(records(forecast(table(generated(250, level=level)), "--days", 7).stdout)):
        real = level(LAST + timedelta(n + 1)) * WEEK[n]
        assert day["expected"] == pytest.approx(real, rel=0.06, abs=50)
        assert weeks < 3 or day["high"] - day["low"] < 2000


def test_one_closed_sunday_widens_the_range_and_leaves_the_forecast(forecast):
    rows = generated(250, level=on_weekdays({6}, 1, 1e4, 0))
    *_, saturday, sunday = records(forecast(table(rows), "--days", 7).stdout)
    assert (sunday["low"], sunday["expected"]) == (0, pytest.approx(11_000, rel=0.06))
    assert saturday["low"] > 7000


def test_closing_for_christmas_and_new_year_is_no_change_in_their_weekday(forecast):
    days = [date(2025, 1, 3) - timedelta(n) for n in range(200)]
    rows = [(day, "SEA", 0 if (day.month, day.day) in ((12, 25), (1, 1)) else 400) for day in days]
    assert records(forecast(table(rows), "--days", 12).stdout)[-1]["expected"] == pytest.approx(400, rel=0.15)


def test_a_history_of_weekdays_gets_no_weekends(forecast):
    worked = date(2025, 8, 23)  # one Saturday
    history = table(row for row in generated(120) if row[0].weekday() < 5 or row[0] == worked)
    result = forecast(history, "--days", 7)
    assert [day["date"] for day in records(result.stdout)] == [f"2025-09-0{n}" for n in range(1, 6)]
    assert "no forecast for Sat, Sun" in result.stderr
    assert "gaps" not in result.stderr


def test_a_single_series_can_be_named(forecast):
    rows = list(generated(60))
    single = table(((day, f"{day:%a}", value) for day, _, value in rows), "Date,Weekday,Tickets")
    assert forecast(single, "--place", "洛阳").stdout == forecast(table(rows)).stdout
    unnamed = forecast(single)
    assert records(unnamed.stdout)[0]["expected"] == pytest.approx(10_000, rel=0.05)
    assert "--place" in unnamed.stderr
    assert "--place does not apply" in forecast(table(rows), "--place", "上海", expect=1).stderr


def test_a_column_for_each_place_gives_the_same_as_a_row_for_each(forecast):
    rows = list(generated(60))
    long = forecast(table([*rows, *((day, "PVG", 2 * value) for day, _, value in rows)])).stdout
    wide = [(n, day, value / 10_000, 2 * value, 3 * value, "晴") for n, (day, _, value) in enumerate(rows)]
    assert forecast(table(wide, "序号,日期,洛阳客流量（万人次）,PVG,合计,天气")).stdout == long


@pytest.mark.parametrize(
    ("header", "scale", "words"),
    [
        ("日期,城市,客流量（万人次）", 10_000, "unit is 万人次"),
        ("日期,城市,客流量/万人", 10_000, "unit is 万人"),
        ("单位：万人次\n日期,城市,客流量", 10_000, "unit is 万人次"),
        ("date,city,Passengers ('000)", 1000, "is 1,000 here"),
        ("date,city,Visitors (in thousands)", 1000, "is 1,000 here"),
        ("日期,城市,客流量（人次）", 1, "forecast is in 人次"),
    ],
)
def test_a_unit_is_applied_and_told(forecast, header, scale, words):
    rows = list(generated(60))
    result = forecast(table(((day, place, value / scale) for day, place, value in rows), header))
    assert result.stdout == forecast(table(rows)).stdout
    assert words in result.stderr


@pytest.mark.parametrize(
    ("figures", "args", "expected", "told"),
    [
        (["1.443"], (), 1443, True),
        (["1.443"], ("--decimal-mark", "."), 1.44, False),
        (["1.443"], ("--decimal-mark", ","), 1443, False),
        (["1.443", "1.44"], (), 1.44, False),
        (["１.４４３", "约1.443", "1.44"], (), 1.44, False),
        (["1,443", "1,44"], (), 1.44, False),
        (["1.443", "1.443,0"], (), 1443, False),
    ],
)
def test_a_figure_that_reads_two_ways_is_settled_or_told(forecast, figures, args, expected, told):
    history = table(((LAST - timedelta(n), f'"{figures[n % len(figures)]}"') for n in range(40)), "date,value")
    result = forecast(history, "--days", 1, *args)
    assert json.loads(result.stdout)["expected"] == pytest.approx(expected, rel=0.01)
    assert ("1.443 could be read two ways" in result.stderr) == told


def test_a_holiday_that_nobody_listed_or_saw_still_counts(forecast):
    days = {row["date"]: row for row in records(forecast(table(generated(60, "PVG")), "--days", 40).stdout)}
    assert days["2025-10-01"]["expected"] > 1.1 * days["2025-10-01"]["usual"]
    assert "国庆" in days["2025-10-01"]["drivers"][0]["name"]


def test_a_table_gives_the_same_however_it_was_saved(forecast, tmp_path):
    rows = list(generated(60))
    clean = forecast(table(rows)).stdout
    typed = "\n".join(f"{day:%d.%m.%Y};{place};{value:,}".replace(",", ".") for day, place, value in reversed(rows))
    assert forecast(f"Daily figures\n\n日期;城市;客流量\n{typed}\n合计;;1").stdout == clean
    book = Workbook()
    for row in [("Date", "Place", "Tickets"), *rows]:
        book.active.append(row)
    book.save(tmp_path / "history.xlsx")
    assert forecast(tmp_path / "history.xlsx", "--map", "value=Tickets").stdout == clean


def test_gaps_and_a_short_place_are_told_and_the_rest_is_forecast(forecast):
    rows = list(generated(60))
    result = forecast(table([*rows[:10], *rows[15:], *generated(9, "SEA")]), "--days", 1)
    assert [json.loads(result.stdout)[field] for field in ("place", "date")] == ["洛阳", "2025-09-01"]
    assert "5 day(s) are missing, the longest run from 2025-07-13 to 2025-07-17" in result.stderr
    assert "SEA: left out" in result.stderr


@pytest.mark.parametrize(
    ("history", "words"),
    [
        (table(generated(20)), "too short"),
        ("date,place,revenue\n2025-01-01,PVG,5", "--map value=COLUMN"),
        ("date,shop,value\n2025-01-01,A,5\n2025-01-01,B,6", "--map place=COLUMN"),
        ("date,place,pax (in),pax (out)\n2025-01-01,PVG,5,6", "both pax (in) and pax (out)"),
        ("date,PVG,SHA\n2025-01-01,1,2\n2025-01-02,1,2\n2025-01-03,1,many", "line 4: 'many' is not a number"),
        (table(list(generated())[::7]), "weekly totals"),
        (table(row for row in generated() if row[0].day == 1), "monthly totals"),
        (table(row for row in generated() if row[0].day in (1, 11, 21)), "10-day totals"),
        (table(row for row in generated() if row[0].year == 2024 or row[0].weekday() == 0), "weekly totals"),
        (table(row for row in generated() if row[0].year == 2025 or row[0].day == 1), "monthly totals"),
        ("date,value\n2025年1月,5", "2025年1月 is not one day"),
        ("month,value\n2025-01,5", "not a weekly or monthly total"),
        ("date,place,value\n2025-01-01,PVG,many", "line 2: 'many' is not a number"),
        ("date,place,value\n2025-01-01,PVG,-4", "from 0 up"),
        ("date,place,value\n2025-01-01,,4", "line 2: the row has no place"),
        ("date,place,value\n01/02/2025,PVG,4", "--date-order"),
        ("date,place,value\n2025-01-01,上海,4\n2025-01-01,Shanghai,5", "another value for 2025-01-01 on line 2"),
    ],
)
def test_a_bad_history_names_its_fault(forecast, history, words):
    assert words in forecast(history, expect=1).stderr

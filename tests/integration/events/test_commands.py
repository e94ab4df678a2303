import csv
import io
import json
import shutil
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.cli import records, run_buzz, write_config

TODAY = datetime.now(UTC).date()
SOON, LATER = TODAY + timedelta(10), TODAY + timedelta(40)
PLAN = [
    "名称,城市,开始日期,结束日期,人数",
    f"全球风筝博览会,上海,{SOON},{SOON + timedelta(2)},80000",
    f"=1+1 [red]\x1b[2J演唱会,北京,{LATER} 19:30,,",
    f"劳动节假期,,{LATER},{LATER + timedelta(4)},",
    *(f"第{n}届灯具展{'甲乙丙丁'[n % 4]},Chengdu,{LATER + timedelta(n)},,{n**3}" for n in range(5, 40)),
]


def add(folder, lines):
    (folder / "plan.csv").write_text("\n".join(lines), "utf-8")
    config = write_config(folder / "config", sources_yaml="[]")
    run_buzz("events", "add", folder / "plan.csv", "--data", folder / "data", "--config", config)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    add(folder := tmp_path_factory.mktemp("radar"), PLAN)
    return folder


def events(folder, *args, **more):
    return run_buzz("events", *args, "--data", folder / "data", **more)


@pytest.mark.parametrize(
    ("args", "categories"),
    [
        (["--city", "Shanghai"], ["exhibition", "holiday"]),
        (["--airport", "pkx"], ["holiday", "concert"]),
        (["--city", "上海,北京", "--category", "concert"], ["concert"]),
        (["--from", SOON + timedelta(2), "--to", "5d"], ["exhibition"]),
        (["--city", "London"], []),
    ],
)
def test_the_list_is_filtered(folder, args, categories):
    assert [event["category"] for event in json.loads(events(folder, "list", *args, "--json").stdout)] == categories


def test_the_calendar_is_flat_and_says_where_it_has_no_data(folder):
    result = events(folder, "calendar", "--airport", "PVG", "--category", "exhibition", "--format", "csv")
    rows = list(csv.DictReader(io.StringIO(result.stdout)))
    assert (len(rows), rows[0]["date"], rows[0]["arrivals"], rows[0]["surge"]) == (
        5,
        str(SOON - timedelta(1)),
        "5185",
        "true",
    )
    unheard_of = events(folder, "calendar", "--city", "Xiamen")
    assert "劳动节假期" in unheard_of.stdout
    assert "厦门: no working source for meeting, exhibition" in unheard_of.stderr
    assert "no data" in events(folder, "coverage").stdout


def test_outside_text_stays_text(folder):
    for command in ("list", "calendar", "changes"):
        shown = events(folder, command, "--city", "北京", "--category", "concert").stdout
        assert "[red]" in shown
        assert "\x1b" not in shown
    assert "'=1+1" in events(folder, "list", "--format", "csv").stdout


def test_an_exported_calendar_reads_back(folder, tmp_path):
    events(folder, "list", "--city", "上海,北京", "--out", tmp_path / "plan.ics")
    exported = records(run_buzz("parse", tmp_path / "plan.ics", "--kind", "ical").stdout)
    listed = json.loads(events(folder, "list", "--city", "上海,北京", "--json").stdout)
    assert [(row["title"], row["start"], row.get("end")) for row in exported] == [
        (e["title"], e["start"], e["end"]) for e in listed
    ]


def test_show_gives_the_evidence(folder):
    fair = json.loads(events(folder, "list", "--json").stdout)[0]
    assert "“全球” in the title" in events(folder, "show", fair["event_id"]).stdout


def test_fitted_centroids_become_the_next_version(folder, tmp_path):
    config = write_config(tmp_path, event_levels_yaml=events(folder, "fit").stdout)
    profiled = records(run_buzz("events", "profile", folder / "plan.csv", "--config", config).stdout)
    assert "centroids version 4" in profiled[0]["evidence"]["heat_level"]
    assert {event["heat_level"] for event in profiled} == {1, 2, 3}


def test_sending_the_file_again_shows_what_moved(folder, tmp_path, time_machine):
    shutil.copytree(folder / "data", tmp_path / "data")
    time_machine.move_to(datetime.now(UTC) + timedelta(hours=3))
    add(tmp_path, [PLAN[0], f"全球风筝博览会,上海,{LATER},,80000", *PLAN[3:]])
    changes = json.loads(events(tmp_path, "changes", "--since", "1h", "--json").stdout)
    assert sorted((change["change"], change["city"]) for change in changes) == [
        ("cancelled", "北京"),
        ("postponed", "上海"),
    ]


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["list", "--city", "Shangai"], "not a city"),
        (["list", "--airport", "PVGX"], "not an airport"),
        (["calendar", "--from", "01/02/2027"], "not a clear date"),
        (["calendar", "--from", "2027-02-01", "--to", "2027-01-01"], "is before"),
        (["changes", "--since", "lately"], "--since"),
        (["list", "--out", "plan.doc"], "--format"),
    ],
)
def test_a_wrong_call_says_what_is_wrong(folder, args, words):
    assert words in events(folder, *args, expect=2).stderr


def test_without_events_it_says_how_to_get_some(tmp_path):
    assert "enabled: true" in run_buzz("events", "list", "--data", tmp_path, expect=1).stderr

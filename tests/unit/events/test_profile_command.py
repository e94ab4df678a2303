import gzip
from datetime import date

import openpyxl
import pytest

from tests.support.cli import records, run_buzz, write_config, write_records

FAIR = {"title": "风筝博览会", "city": "潍坊", "start": "2026-04-18", "end": "2026-04-20"}


def profiled(*args):
    return records(run_buzz("events", "profile", *args, "--now", "2026-03-01").stdout)


def test_rows_without_ids_are_named_by_file_and_line_and_label_columns_are_ignored(tmp_path):
    plain = write_records(tmp_path / "june.jsonl", [FAIR])
    labelled = write_records(
        tmp_path / "rows", [FAIR | {"heat": 3, "scope": ["全球"], "organiser_types": ["国家政府"]}]
    )
    (zipped := tmp_path / "sept.jsonl.gz").write_bytes(gzip.compress(labelled.read_bytes()))
    (alone,), (together,) = profiled(plain), profiled(plain, zipped)
    assert together == alone | {"listings": ["june.jsonl:1", "sept.jsonl.gz:1"]}


def test_a_later_files_row_with_the_same_id_replaces_the_earlier(tmp_path):
    row = FAIR | {"listing_id": "7", "source": "site"}
    files = [write_records(tmp_path / f"{n}.jsonl", [row | more]) for n, more in enumerate(({}, {"status": "取消"}))]
    assert [(event["listings"], event["status"]) for event in profiled(*files)] == [(["7"], "cancelled")]


def test_a_spreadsheet_is_read_through_a_column_map(tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["2026 plan"],
        [],
        ["What", "Town", "Start date", "End date", "人数"],
        ["风筝博览会", "Weifang", date(2026, 4, 18), date(2026, 4, 20), "3.5万"],
    ):
        book.active.append(row)
    book.save(path := tmp_path / "plan.xlsx")
    (event,) = profiled(path, "--map", "title=What,city=Town")
    assert ({name: event[name] for name in FAIR}, event["attendance"]) == (FAIR, 35_000)


def test_one_clear_date_settles_a_files_order_and_otherwise_the_user_is_told(tmp_path):
    (path := tmp_path / "plan.csv").write_text("Name;Date\nKite fair;01/02/2026\n")
    assert "1 ambiguous_date (give --date-order)" in run_buzz("events", "profile", path).stderr
    assert profiled(path, "--date-order", "mdy")[0]["start"] == "2026-01-02"
    path.write_text(path.read_text() + "Boat show;25/02/2026\n")
    assert profiled(path)[0]["start"] == "2026-02-01"


def test_a_total_row_is_no_event_and_coordinates_are_read_as_typed(tmp_path):
    path = tmp_path / "plan.csv"
    path.write_text(
        "title,lat,lon,人数\nKite fair,５１.５,(0.1),８００\nBoat show,51.5°N,0.1 W,800\n合计,,,1600\n", "utf-8"
    )
    assert [(e["latitude"], e["longitude"], e["attendance"]) for e in profiled(path)] == [(51.5, -0.1, 800)] * 2


def test_a_bad_line_is_named_and_the_rest_go_on(tmp_path):
    path = write_records(tmp_path / "rows.jsonl", [FAIR, {"city": "潍坊"}, [1]])
    result = run_buzz("events", "profile", path)
    assert len(records(result.stdout)) == 1
    assert "rows.jsonl:2: set aside: the listing has no title" in result.stderr
    assert "2 rows set aside" in result.stderr


@pytest.mark.parametrize(
    ("args", "code", "words"),
    [
        (["--map", "heat=heat"], 2, "heat is not a field"),
        (["--map", "venue=Hall"], 1, "no column Hall"),
        (["--now", "x"], 2, "--now"),
    ],
)
def test_a_wrong_call_says_what_is_wrong(tmp_path, args, code, words):
    assert (
        words in run_buzz("events", "profile", write_records(tmp_path / "a.jsonl", [FAIR]), *args, expect=code).stderr
    )


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"event_overrides_yaml": "attendance:\n  e1: many"}, "event_overrides.yaml:2"),
        ({"event_overrides_yaml": "merge: [[a, b]]\nseparate: [[b, a]]"}, "also listed under merge"),
        ({"event_levels_yaml": "version: 2"}, "centroids is missing"),
        ({"buzz_yaml": "events: {search_url: 'https://example.com/'}"}, "{query}"),
    ],
)
def test_a_mistake_in_the_radars_files_is_named(tmp_path, files, words):
    path, config = write_records(tmp_path / "a.jsonl", [FAIR]), write_config(tmp_path / "config", **files)
    assert words in run_buzz("events", "profile", path, "--config", config, expect=2).stderr

"""What a later file cancels."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from buzz.events.catalogue import Catalogue, Intake
from buzz.models.times import DAY, from_iso
from buzz.sources.records.messages import Envelope
from tests.support.cli import run_buzz, write_config

SOON = datetime.now(UTC).date() + timedelta(30)
FAIRS = "星河车展", "云帆书展", "青禾茶博会", "白鹭动漫节", "远山家具展"
NOW = from_iso("2026-03-10T12:30:00Z")


def add(root, folder, city, fairs, *more, numbered=False):
    (path := root / folder / "export.csv").parent.mkdir(exist_ok=True)
    rows = (f"{number if numbered else ''},{city}{name},{SOON},{city}" for number, name in enumerate(fairs, 1))
    path.write_text("\n".join(["listing_id,title,start,city", *rows]), "utf-8")
    config = write_config(root / "conf", sources_yaml="[]")
    return run_buzz("events", "add", path, "--data", root / "data", "--config", config, *more).stderr


def planned(root):
    events = json.loads(run_buzz("events", "list", "--json", "--data", root / "data").stdout)
    return sorted(event["title"] for event in events if event["status"] != "cancelled")


@pytest.mark.parametrize(("folder", "more"), [("cd", ()), ("sh", ()), ("cd", ("--source", "export"))])
def test_another_file_of_the_same_name_cancels_and_overwrites_nothing(tmp_path, folder, more):
    add(tmp_path, "sh", "上海", FAIRS[:2], numbered=True)
    for _ in range(2):
        add(tmp_path, folder, "成都", FAIRS, *more, numbered=True)
    assert planned(tmp_path) == sorted([f"上海{name}" for name in FAIRS[:2]] + [f"成都{name}" for name in FAIRS])


def test_a_few_rows_are_cancelled_and_most_only_when_asked(tmp_path):
    add(tmp_path, "sh", "上海", FAIRS)
    assert "1 earlier rows are gone" in add(tmp_path, "moved", "上海", FAIRS[:4])
    assert "3 earlier events are not in the file, and stay" in add(tmp_path, "moved", "上海", FAIRS[:1])
    assert len(planned(tmp_path)) == 4
    add(tmp_path, "moved", "上海", FAIRS[:1], "--replace")
    assert planned(tmp_path) == ["上海星河车展"]


def gone_after(kind, start, *lengths):
    catalogue = Catalogue()
    for number, length in enumerate(lengths):
        rows = [{"listing_id": str(n), "title": f"Fair {n}", "start": start} for n in range(length)]
        notes = {"kind": kind, "listed": [row["listing_id"] for row in rows]}
        intake = Intake(catalogue)
        assert not list(intake.take(Envelope("listings", "site", NOW + number * DAY, rows, notes), UTC))
        intake.finish()
    return sum(known.gone_at is not None for known in catalogue.listings)


@pytest.mark.parametrize(
    ("lengths", "gone"), [((60, 0), 0), ((60, 20, 20), 0), ((60, 45), 0), ((60, 57), 3), ((60, 20, 60, 59), 1)]
)
def test_a_polled_calendar_that_is_cut_short_cancels_nothing(lengths, gone):
    assert gone_after("ical", "2026-06-01", *lengths) == gone


@pytest.mark.parametrize(("lengths", "gone"), [((3, 0), 3), ((60, 0), 0), ((60, 0, 1), 59), ((60, 40), 20)])
def test_most_warnings_are_lifted_at_once_only_if_a_second_list_agrees(lengths, gone):
    assert gone_after("nmc", "2026-03-10", *lengths) == gone

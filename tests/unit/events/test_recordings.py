"""The recorded replies and real listings in the data folder beside the checkout."""

import runpy

import pytest

from tests.support.cli import ROOT, SHARED, records, run_buzz
from tests.support.events import events_of

pytestmark = pytest.mark.shared

SAMPLES = SHARED / "data" / "samples" / "events"
COUNTS = {
    "cap": {"cap-*": 4, "meteoalarm-*": 3},
    "nws": {"nws-*": 4},
    "nmc": {"nmc-findalarm*": 1},
    "weathercn": {"weather-com-*": 1},
    "gdacs": {"gdacs*": 4},
    "damai": {"damai-*": 49},
    "ticketmaster": {"ticketmaster-*": 1},
    "espn": {"espn-*": 3},
    "thesportsdb": {"thesportsdb-*": 1},
    "openfootball": {"openfootball-*": 240},
    "open511": {"open511-*": 5},
    "wzdx": {"wzdx-*": 5},
    "holidaycn": {"holiday-cn-*.json": 24},
    "ical": {"holiday-*.ics": 13, "ical-germany*": 34, "ical-public*": 30, "ical-world*": 40},
    "schema": {"jsonld-*": 14, "microdata-*": 2},
}


def listings(kind, pattern, *options):
    results = [run_buzz("parse", path, "--kind", kind, *options) for path in sorted(SAMPLES.glob(pattern))]
    assert not any(result.stderr for result in results)
    return [row for result in results for row in records(result.stdout)]


@pytest.mark.parametrize(("kind", "pattern"), [(kind, pattern) for kind in COUNTS for pattern in COUNTS[kind]])
def test_every_recording_parses_into_dated_listings(kind, pattern):
    rows = listings(kind, pattern)
    assert len(rows) == len({row["listing_id"] for row in rows}) == COUNTS[kind][pattern]
    assert all(event.start for event in events_of(*rows))


def test_the_json_kind_reads_a_councils_meetings_and_qweather():
    def mapped(pattern, rows, **fields):
        options = ["yields=listings", f"rows={rows}", *(f"fields.{name}={place}" for name, place in fields.items())]
        return events_of(*listings("json", pattern, *(part for option in options for part in ("-o", option))))

    council = mapped(
        "meetings-*", "data", listing_id="meetingId", title="body", start="date", status="status", city="=Chicago"
    )
    assert sum(len(event.listings) for event in council) == 25
    assert {event.start[-6:] for event in council} == {"-05:00"}
    (warning,) = mapped("qweather-alert-*", "alerts", title="headline", start="onsetTime", end="expireTime")
    assert (warning.city, warning.hazard, warning.severity) == ("桂林", "wind", "minor")


def test_both_forms_of_the_holidays_merge():
    events = events_of(*listings("holidaycn", "holiday-cn-2026.json"), *listings("ical", "holiday-*.ics"))
    assert [len(event.listings) for event in events] == [2] * 13
    assert sum(event.working_day for event in events) == 6


def test_the_notices_get_their_dates_and_cities():
    events = records(run_buzz("events", "profile", *sorted(SAMPLES.glob("zh-*-notices.jsonl"))).stdout)
    assert [(event["category"], event["city"], event["start"], event["end"]) for event in events] == [
        ("traffic", "北京", "2015-11-25", "2015-11-27"),
        ("traffic", "合肥", "2018-04-15T05:00:00+08:00", None),
        ("meeting", "北京", "2021-03-05", None),
        ("meeting", "北京", "2022-03-05", None),
        ("traffic", "北京", "2023-04-22T07:30:00+08:00", None),
        ("traffic", "济南", "2023-10-29T00:00:00+08:00", "2023-10-29T14:30:00+08:00"),
        ("traffic", "北京", "2025-12-31T14:00:00+08:00", "2026-01-01T04:00:00+08:00"),
    ]


def test_the_real_listings_merge_as_they_should():
    bench = runpy.run_path(ROOT / "benchmarks" / "events_listings.py")
    paths = sorted((SHARED / "data" / "listings").glob("*.jsonl*"))
    found = bench["measures"](bench["read_rows"](paths), bench["profile"](paths))
    assert found["rows"] == found["rows in an event"]
    assert found["shared by the ticket sites"] == sorted(["汪峰", "林宥嘉", "奥涅金"])
    assert found["identical in June and September"] == found["of them merged"] == 949
    assert found["events across cities"] == found["events across years"] == 0

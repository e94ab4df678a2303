"""Each kind of stored object and row, empty, cut short or garbage."""

import errno
import gzip
import json
import random
import shutil
import sqlite3
from contextlib import closing
from zoneinfo import ZoneInfo

import msgspec
import pytest
import time_machine

from buzz.adapters.aws.bucket import FolderBucket
from buzz.adapters.stores.hour_files import read_working_set, stored_hours
from buzz.adapters.stores.story_book import read_book
from buzz.api.assistant.tools import Tools
from buzz.api.calls import SiteCall
from buzz.api.site import answer
from buzz.cli.target import Target
from buzz.local.emulator import database
from buzz.local.emulator.stack import LocalStack
from buzz.local.rounds import settle
from buzz.models.errors import BuzzError
from buzz.models.times import DAY, HOUR, day_of, from_iso, iso
from tests.support.briefing import NOW
from tests.support.cli import run_buzz, write_config, write_records
from tests.support.pipeline import archived, count_of, fold, folding_stack, item, rejected

HARMS = {
    "empty": lambda body: b"",
    "cut": lambda body: body[: len(body) * 2 // 3],
    "garbage": lambda body: random.Random(0).randbytes(len(body)),
}
HOWS = ["empty", *(pytest.param(how, marks=pytest.mark.slow) for how in ("cut", "garbage"))]
DERIVED = ("work/**/*", "reports/**/*", "aggregates/*", "stories/*/*", "feeds/*", "events/latest.json", "*.html")


def harm(path, how):
    path.write_bytes(HARMS[how](path.read_bytes()))
    return path


def stories(data):
    bucket = FolderBucket(data)
    entries = [entry for hour in stored_hours(bucket) for entry in read_working_set(bucket, hour).entries]
    book = read_book(bucket)
    return {entry.id: (book.story_of(entry.angle), entry.repost_of) for entry in entries}


def alerts(data):
    return [path.read_bytes() for path in sorted(data.glob("alerts/*"))]


def reported(data):
    return json.loads((data / "reports/latest.json").read_text())["summary"]["items"]


@pytest.mark.parametrize("how", HOWS)
def test_rebuild_names_and_skips_a_damaged_archive_file_and_loses_nothing(whole, data, how):
    path = harm(max(data.glob("archive/*/*"), key=lambda path: path.stat().st_size), how)
    key = path.relative_to(data).as_posix()
    assert f"Skipped as damaged: {key}" in run_buzz("rebuild", "--data", data).stderr
    assert (stories(data), alerts(data), reported(data)) == (stories(whole), alerts(whole), reported(whole))
    assert key in run_buzz("status", "--json", "--data", data).stdout
    shutil.copy(whole / key, path)
    assert "damaged" not in run_buzz("status", "--data", data).stdout


@pytest.mark.slow
@pytest.mark.parametrize("lost", ["local", "work"])
def test_after_a_loss_and_a_rebuild_stories_keep_their_ids_and_none_is_told_again(whole, data, lost):
    shutil.rmtree(data / lost)
    run_buzz("rebuild", "--data", data)
    assert alerts(whole) and (stories(data), alerts(data)) == (stories(whole), alerts(whole))


@pytest.mark.parametrize("how", HOWS)
def test_derived_files_are_made_again_by_the_next_run(whole, data, how):
    for path in (path for pattern in DERIVED for path in data.glob(pattern)):
        if path.is_file() and "radar" not in path.parts:
            harm(path, how)
    (data / "work/hours/stray").touch()
    assert "work/hours/" in run_buzz("status", "--data", data).stdout
    run_buzz("run", "--data", data)
    assert (stories(data).keys(), alerts(data), reported(data)) == (
        stories(whole).keys(),
        alerts(whole),
        reported(whole),
    )
    assert "Nothing needs attention" in run_buzz("status", "--data", data).stdout
    assert "bridge" in run_buzz("search", "bridge", "--data", data).stdout


@pytest.mark.parametrize("how", HOWS)
def test_a_damaged_configuration_is_named_and_its_remedy_works(data, tmp_path, how):
    harm(data / "config/config.json", how)
    for command in ("run", "status", "doctor"):
        said = run_buzz(command, "--data", data, expect=1).stderr
        assert "config/config.json is damaged" in said and "buzz config push" in said
    run_buzz("config", "push", write_config(tmp_path / "new", sources_yaml="[]"), "--data", data)
    run_buzz("status", "--data", data)


def test_what_cannot_be_made_again_blocks_nothing_and_is_told(data, tmp_path):
    (data / "inbox").mkdir(exist_ok=True)
    (data / "inbox/0000000001-a").touch()
    harmed = [*data.glob("alerts/*"), data / "work/radar/catalogue", max(data.glob("archive/*/*"))]
    for path in harmed:
        harm(path, "cut")
    late = write_records(tmp_path / "late.jsonl", [item("late", "Bridge inquiry opens", at=NOW - 60)])
    run_buzz("ingest", late, "--data", data, "--config", write_config(tmp_path / "new", sources_yaml="[]"))
    assert "late" in stories(data)
    told = run_buzz("status", "--json", "--data", data).stdout
    assert all(f"{path.relative_to(data)} is damaged" in told for path in [*harmed, data / "inbox/0000000001-a"])


@pytest.mark.slow
@pytest.mark.parametrize("whole_row", [False, True])
def test_damaged_rows_are_begun_again(whole, data, whole_row):
    with closing(sqlite3.connect(data / "local/state.sqlite")) as stored, stored:
        for number, packed in stored.execute("SELECT rowid, item FROM rows").fetchall():
            row = msgspec.msgpack.decode(packed) | {"zipped": {"B": b"garbage"}}
            packed = packed[:9] if whole_row else msgspec.msgpack.encode(row)
            stored.execute("UPDATE rows SET item = ? WHERE rowid = ?", (packed, number))
    run_buzz("run", "--data", data)
    assert (stories(data), alerts(data), reported(data)) == (stories(whole), alerts(whole), reported(whole))


@pytest.mark.parametrize("how", HOWS)
def test_the_detector_has_a_damaged_hour_sent_again_by_itself(how):
    with folding_stack() as stack:
        fold(stack, item("a"))
        bucket = stack.services.bucket
        (key,) = bucket.keys("work/hours/")
        bucket.put(key, HARMS[how](bucket.get(key)))
        stack.cold_start()
        fold(stack, item("b", "Harbour ferry delayed"))
        fold(stack)
        assert count_of(stack, "harbour") == 2


def test_an_archive_file_that_is_cut_short_keeps_its_start_and_its_bytes():
    with folding_stack() as stack:
        fold(stack, *(item(f"a{n}", f"Orchard {n**7} opens") for n in range(40)))
        bucket = stack.services.bucket
        (key,) = bucket.keys("archive/")
        bucket.put(key, cut := HARMS["cut"](bucket.get(key)))
        fold(stack, item("b"))
        assert 10 < len(archived(bucket)) < 41
        assert [(one.origin, one.original) for one in rejected(bucket)] == [(key, cut)]


def test_a_read_only_folder_can_be_read_and_is_never_called_damaged(data, monkeypatch):
    def refuse(**_):  # root may write anywhere
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(database, "TemporaryFile", refuse)
    before = (data / "local/state.sqlite").read_bytes()
    assert "Nothing needs attention" in run_buzz("status", "--data", data).stdout
    said = run_buzz("run", "--data", data, expect=1).stderr
    assert "make it writable" in said and "delete" not in said
    assert (data / "local/state.sqlite").read_bytes() == before


@pytest.fixture
def cut_hour(data):
    return harm(max(data.glob("archive/*/*"), key=lambda path: path.stat().st_size), "cut").relative_to(data).as_posix()


def test_no_command_passes_a_short_count_for_a_whole_one(data, cut_hour, tmp_path):
    out = tmp_path / "items.csv"
    for call in ("brands", "search bridge", "topic bridge", "history bridge", f"export items --out {out}"):
        assert f"{cut_hour} is damaged" in run_buzz(*call.split(), "--data", data, expect=1).stderr
    assert not out.exists()


def test_nor_does_a_route_a_page_or_an_assistant_s_tool(data, cut_hour):
    stored = Target(data, None, None).stored
    asked = {"/api/trend": {"word": "bridge"}, "/api/samples": {"word": "bridge"}}
    asked |= {path: {} for path in ("/api/brands", "/api/brands/items", "/brands", "/brands/items")}
    searches = {path: {"q": "bridge"} for path in ("/api/search", "/api/search/stories", "/search")}
    for path, query in (asked | searches).items():
        event = {"rawPath": path, "queryStringParameters": query, "headers": {}}
        reply = answer(
            SiteCall(stored(), "http://localhost/", None), event | {"requestContext": {"http": {"method": "GET"}}}
        )
        assert reply["statusCode"] == (200 if path in searches else 500) and f"{cut_hour} is damaged" in reply["body"]
    tools = Tools(stored)
    assert cut_hour in tools.search("bridge").warnings[0]
    for ask in (tools.brands, lambda: tools.trend("bridge")):
        with pytest.raises(BuzzError, match="is damaged"):
            ask()


@pytest.mark.parametrize("remedy", ["rebuild", "accept"])
def test_an_hour_that_was_written_again_from_its_readable_start_is_still_short(whole, data, cut_hour, tmp_path, remedy):
    late = write_records(tmp_path / "late.jsonl", [item("late", "Falcon museum opens", at=NOW - 60)])
    run_buzz("ingest", late, "--data", data)
    assert b"Falcon" in gzip.decompress((data / cut_hour).read_bytes())
    for call in ("brands", "search bridge", "history bridge", "export items"):
        assert f"{cut_hour} is damaged" in run_buzz(*call.split(), "--data", data, expect=1).stderr
    if remedy == "accept":
        shutil.rmtree(data / "work/short")
    else:
        run_buzz("rebuild", whole / cut_hour, "--data", data)
    counted = [json.loads(run_buzz("brands", "--json", "--data", one).stdout)["items"] for one in (whole, data)]
    assert (counted[0] == counted[1]) == (remedy == "rebuild")


def test_a_topic_is_not_told_without_a_damaged_working_set(data):
    harm(max(data.glob("work/hours/*")), "cut")
    assert "is damaged" in run_buzz("report", "--tag", "herald", "--data", data, expect=1).stderr


@pytest.mark.parametrize("how", HOWS)
def test_a_damaged_story_book_is_named_and_then_made_again(whole, data, how):
    harm(data / "work/stories", how)
    assert "work/stories is damaged" in run_buzz("status", "--data", data).stdout
    run_buzz("run", "--data", data)
    assert "Nothing needs attention" in run_buzz("status", "--data", data).stdout
    assert read_book(FolderBucket(whole)).stories and stories(data) == stories(whole)


@pytest.mark.parametrize(
    ("key", "field", "command"),
    [
        ("config/config.json", "format", "status"),
        ("work/words.json", "format", "words"),
        ("reports/latest.json", "schema_version", "report"),
        ("events/latest.json", "schema_version", "events list"),
    ],
)
def test_what_a_newer_release_stored_is_refused(data, key, field, command):
    (data / key).write_text(json.dumps({field: 99, "files": [], "words": {}}))
    assert f"{key} was written by a newer buzz" in run_buzz(*command.split(), "--data", data, expect=1).stderr


def test_a_rebuild_after_the_state_is_lost_leaves_the_report_of_a_partly_expired_day(tmp_path):
    midnight, files = NOW - NOW % DAY, {"sources.yaml": "[]", "event_sources.yaml": "[]"}
    with LocalStack(files, start=midnight + DAY, data=tmp_path) as stack:
        stack.send(json.dumps(item(f"i{n}", f"Orchard {n**7}", at=midnight + 3 * n * HOUR)) for n in range(8))
        settle(stack)
    kept = {
        path: path.read_bytes() for path in tmp_path.rglob(f"{iso(midnight)[:10]}.json*") if "events" not in path.parts
    }
    shutil.rmtree(tmp_path / "local")
    shutil.rmtree(tmp_path / "work")
    with time_machine.travel(midnight + 35 * DAY + 12 * HOUR):
        assert "Sent 4 records" in run_buzz("rebuild", "--data", tmp_path).stdout
    assert len(kept) == 2 and kept == {path: path.read_bytes() for path in kept}


def test_a_change_of_time_zone_keeps_the_alerts_in_a_report(whole, data, tmp_path):
    zone = "Pacific/Honolulu"
    config = write_config(tmp_path / "new", sources_yaml="[]", event_sources_yaml="[]", buzz_yaml=f"timezone: {zone}")
    run_buzz("run", "--config", config, "--data", data)
    before, after = (json.loads((one / "reports/latest.json").read_text())["alerts"] for one in (whole, data))
    assert before and [alert["alert_id"] for alert in after] == [alert["alert_id"] for alert in before]
    local_day = day_of(from_iso(before[0]["at"]), ZoneInfo(zone))
    run_buzz("rebuild", "--data", data)
    assert json.loads((data / f"reports/daily/{local_day}.json").read_text())["alerts"][0]["at"] == before[0]["at"]

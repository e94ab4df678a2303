import csv
import io
import json
import shutil
import webbrowser

import msgspec
import pytest

from buzz.adapters.aws.bucket import FolderBucket
from buzz.briefing.scope import Scope
from buzz.cli.target import Target
from buzz.config.config import Config
from buzz.local.emulator.stack import LocalStack
from buzz.models.errors import NotFound
from buzz.models.times import DAY, TICK
from buzz.queries.mentions import mentions_over_time
from buzz.queries.periods import read_span
from buzz.queries.reports import answer
from buzz.queries.request import Request
from buzz.queries.stored_data import StoredData
from tests.support.briefing import HOSTILE, NOW, Stream, check_report
from tests.support.cli import records, run_buzz

FILES = {"sources.yaml": "- {name: herald, url: 'https://herald.example/', tags: [local]}"}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """Four days, of which the second has no items."""
    stream = Stream()
    for day in (3, 1, 0):
        stream.chatter(hours=4, per_hour=2, end=NOW - day * DAY)
    stream.story("a", "harbour dredging delayed", [2, 3], end=NOW - 3 * DAY)
    stream.story("b", "orchard frost ruins apples", [4, 4], ["forum", "chat", "board"], end=NOW - DAY)
    stream.story("c", "harbour bridge collapse", [3, 6]).story("d", "quantum chip unveiled", [3], ["herald"])
    stream.add(f"=HYPERLINK(1) {HOSTILE}", NOW - 100)
    folder = tmp_path_factory.mktemp("data")
    with LocalStack(FILES, start=NOW, data=folder, functions=["process", "detect"]) as stack:
        stack.save_each_call = False
        stack.send(stream.bodies())
        stack.advance(NOW + TICK)
        stack.invoke("report")
    return folder


def buzz(data, *args, expect=0):
    return run_buzz(*args, "--data", data, expect=expect)


def as_json(data, *args):
    return json.loads(buzz(data, *args, "--json").stdout)


def test_report_prints_the_latest_or_a_day_s(data):
    assert "Top story: “harbour bridge collapse" in buzz(data, "report").stdout
    assert "头条：「harbour bridge" in buzz(data, "report", "--language", "zh", "--full").stdout
    assert buzz(data, "report", "--digest").stdout.startswith("Mar 5: harbour bridge")
    for day in ("2026-03-04", "yesterday", "2026/3/4", "4 March 2026", "3月4日"):
        assert "orchard" in as_json(data, "report", "--date", day)["stories"][0]["headline"]


def test_report_ranks_within_a_scope(data):
    by_tag = check_report(as_json(data, "report", "--tag", "local"))
    assert [source["name"] for source in by_tag["sources"]] == ["herald"]
    assert "quantum" in by_tag["stories"][0]["headline"]
    assert as_json(data, "report", "--word", "orchard", "--date", "yesterday")["summary"]["items"] == 8


def test_a_deployed_stack_gives_what_its_folder_does(data, tmp_path, monkeypatch):
    calls = [["report"], ["report", "--tag", "local"], ["topic", "harbour"], ["history", "harbour"], ["compare", "2d"]]
    from_folder = [as_json(data, *call) for call in calls]
    shutil.copytree(data, tmp_path / "copy")
    with LocalStack(None, start=NOW + TICK, data=tmp_path / "copy", functions=[]) as stack:
        monkeypatch.setattr(Target, "session", stack.session)
        monkeypatch.setattr(Target, "outputs", stack.template.outputs)
        assert [json.loads(run_buzz(*call, "--json", "--stack", "buzz").stdout) for call in calls] == from_folder


def test_topic_holds_the_items_with_every_word(data):
    assert as_json(data, "topic", "Harbour", "--since", "5d")["summary"]["items"] == 14
    assert as_json(data, "topic", "harbour", "bridges", "--since", "5d")["summary"]["items"] == 9
    assert as_json(data, "topic", "harbour", "--until", "2026-03-02")["summary"]["items"] == 5
    assert "“harbour” is emerging" in buzz(data, "topic", "harbour").stdout
    assert "No item holds “zebra”" in buzz(data, "topic", "zebra").stdout


def test_history_needs_only_the_aggregates_and_tells_no_data_from_zero(data, tmp_path):
    for folder in ("aggregates", "reports"):
        shutil.copytree(data / folder, tmp_path / folder)
    history = as_json(tmp_path, "history", "Harbours")
    assert [day["count"] for day in history["days"]] == [5, None, 0, 9]
    assert (history["word"], history["total_count"]) == ("Harbours", 14)
    assert "no data" in buzz(tmp_path, "history", "harbour").stdout
    assert "not counted" in buzz(tmp_path, "history", "zebra").stdout


def test_history_of_a_short_span_is_by_the_hour(data):
    hours = as_json(data, "history", "harbour", "--since", "3h")["hours"]
    assert [hour["count"] for hour in hours] == [0, 3, 6, 0]
    assert "6│" in buzz(data, "history", "harbour", "--since", "today").stdout


def test_compare_gives_each_platform_s_share_and_the_words_that_moved(data):
    comparison = as_json(data, "compare", "today")
    assert (comparison["before"]["items"], comparison["after"]["items"]) == (16, 21)
    assert sum(source["after_share"] for source in comparison["sources"]) == pytest.approx(1, abs=0.01)
    assert "bridge" in [word["word"] for word in comparison["risen"]]
    assert "orchard" in [word["word"] for word in comparison["fallen"]]
    scoped = as_json(data, "compare", "2026-03-01..2026-03-03", "2d", "--word", "harbour")
    assert (scoped["before"]["items"], scoped["before"]["days"], scoped["after"]["items"]) == (5, 1, 9)
    assert "herald" in buzz(data, "compare", "2d").stdout


def test_export_writes_csv_for_spreadsheets_and_json_lines(data, tmp_path):
    buzz(data, "export", "keywords", "--since", "7d", "--out", tmp_path / "words.CSV")
    assert (tmp_path / "words.CSV").read_bytes().startswith(b"\xef\xbb\xbfdate,rank,word,")
    rows = list(csv.DictReader(io.StringIO(buzz(data, "export", "items", "--since", "today").stdout)))
    assert len(rows) == 21 and rows[-1]["title"].startswith("'=HYPERLINK")
    words = records(buzz(data, "export", "aggregates", "--since", "30d", "--format", "jsonl").stdout)
    assert [word["total_count"] for word in words if word["word"] == "harbour"] == [5, 9]
    assert records(buzz(data, "export", "--format", "jsonl").stdout) == as_json(data, "report")["stories"]
    assert buzz(data, "export", "watch").stdout.startswith("label,items")


def test_open_shows_the_page_or_saves_it(data, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    assert "open that file yourself" in buzz(data, "open").stderr
    buzz(data, "open", "--out", tmp_path / "page.html")
    assert opened == [(data / "dashboard.html").as_uri()]
    assert (tmp_path / "page.html").read_bytes() == (data / "dashboard.html").read_bytes()


@pytest.mark.parametrize(
    ("args", "code", "cause"),
    [
        (["report", "--tag", "sport"], 2, "the tags are: local"),
        (["report", "--date", "2026-01-01"], 1, "they run from 2026-03-02 to 2026-03-05"),
        (["report", "--word", " "], 2, "empty"),
        (["history", "harbour", "--since", "soon"], 2, "not a time"),
        (["history", "harbour", "--since", "2026-03-05", "--until", "2026-03-01"], 2, "span is empty"),
        (["topic", "harbour", "--since", "30d"], 2, "8 days at most"),
        (["compare", "2026-03-05..2026-03-01"], 2, "ends before it starts"),
        (["compare", "2025-01-01", "today"], 1, "no data from 2025-01-01"),
        (["export", "--out", "stories.xlsx"], 2, "neither .csv nor .jsonl"),
    ],
)
def test_a_wrong_call_names_its_cause(data, args, code, cause):
    assert cause in buzz(data, *args, expect=code).stderr


@pytest.mark.parametrize("command", ["report", "open", "compare", "export"])
def test_a_folder_without_reports_says_so(tmp_path, command):
    assert "no " in buzz(tmp_path, command, expect=1).stderr


def test_any_door_can_ask_a_copy_of_the_bucket_what_the_commands_do(data):
    stored = StoredData(FolderBucket(data), lambda: Config(FILES, "UTC"))
    span = read_span(stored, "2 days")
    answers = {
        "history": mentions_over_time(stored, "bridge", span),
        "topic": answer(stored, Request(stored.audience, span, Scope(words=("bridge",)), combined=True)).news,
    }
    assert answers["history"].total_count == answers["topic"].summary.items == 9
    for command, record in answers.items():
        printed = run_buzz(command, "bridge", "--since", "48h", "--json", "--data", data).stdout
        assert printed == msgspec.json.encode(record).decode() + "\n"
    with pytest.raises(NotFound, match="no report for 2001-01-01"):
        answer(stored, Request.read(stored, "2001-01-01"))

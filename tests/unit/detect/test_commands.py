import json

import pytest

from buzz.models.times import HOUR, iso
from tests.support.cli import records, run_buzz, write_config, write_records
from tests.support.planted import START, item_records

ONSET = iso(START + 14 * HOUR)


@pytest.fixture
def items(tmp_path):
    return write_records(tmp_path / "items.jsonl", item_records())


def test_backtest_writes_alerts_and_sets_bad_lines_aside(items, tmp_path):
    items.write_text(items.read_text() + "not json\n")
    out = tmp_path / "alerts.jsonl"
    out.write_text("old\n")
    result = run_buzz("backtest", items, "--alerts", out)
    (alert,) = records(out.read_text())
    assert "volcano" in alert["headline"]
    assert alert.keys() >= {"at", "kind", "message_id", "terms", "score", "sources", "verdict"}
    assert "set aside: not JSON" in result.stderr
    assert records(run_buzz("backtest", items).stdout) == [alert]


def test_backtest_never_overwrites_its_input(items):
    assert "overwrite" in run_buzz("backtest", items, "--alerts", items, expect=2).stderr
    assert len(records(items.read_text())) > 100


@pytest.mark.parametrize(
    "text",
    [
        f"name,onset,match\nEruption,{ONSET},volcano.*island\nFerry,{ONSET},ferry\n",
        "My events\n\nEvent;Start;Match\nEruption;2026/3/2 14:00;VOLCANO\n;;\nFerry;2026/3/2 14:00;ferry\n",
        json.dumps(
            [{"name": "Eruption", "onset": ONSET, "match": ["(?i)lava", "volcano"]}, {"onset": ONSET, "match": "x y"}]
        ),
    ],
    ids=["csv", "as typed", "json"],
)
def test_backtest_scores_labels(items, tmp_path, text):
    (labels := tmp_path / "events.txt").write_text(text)
    (summary,) = records(run_buzz("backtest", items, "--labels", labels, "--json").stdout)
    assert (summary["early"], summary["caught"], summary["repeats"], summary["lag_min"]) == (0.5, 0.5, 1, 3)
    assert [event["alerts"] for event in summary["events"]] == [1, 0]


@pytest.mark.parametrize(
    ("row", "cause"),
    [("soon,ferry", "is not a time"), (f"{ONSET},(", "regular expression"), (f"{ONSET},", "match is missing")],
)
def test_a_wrong_label_is_named_with_its_line(items, tmp_path, row, cause):
    (labels := tmp_path / "events.csv").write_text(f"onset,match\n{row}\n")
    message = run_buzz("backtest", items, "--labels", labels, expect=2).stderr
    assert "events.csv:2" in message
    assert cause in message


def test_backtest_sets_two_configurations_side_by_side(items, tmp_path):
    draft = write_config(tmp_path / "draft", blacklist_txt="/volc.no/")
    (labels := tmp_path / "events.csv").write_text(f"name,onset,match\nEruption,{ONSET},volcano\n")
    lines = [
        line.split() for line in run_buzz("backtest", items, "--compare", draft, "--labels", labels).stdout.split("\n")
    ]
    assert ["alerts", "1", "0"] in lines
    assert ["Eruption", "3", "min", "missed"] in lines
    assert ["Only", "default", "told", "1;", "the", "strongest:"] in lines


@pytest.mark.parametrize(
    ("word", "files", "reason", "says"),
    [
        ("Volcanoes", {}, "alerted", "sources carry it"),
        ("casino", {}, "flood", "20 of its 20 items"),
        ("football", {}, "usual", "about its usual"),
        ("ferry", {}, "unseen", "no item holds it"),
        ("volcano", {"blacklist_txt": "island"}, "blacklisted", "6 of its 6"),
        ("volcano", {"buzz_yaml": "alerts: {least_score: 90}"}, "low", "under the bar of 90"),
        ("volcano", {"buzz_yaml": "alerts: {budget: 0}"}, "spent", "budget of 0"),
        ("volcano", {"buzz_yaml": "bursts: {warm_up_hours: 24}"}, "warming_up", "warming up"),
        ("volcano", {"buzz_yaml": "bursts: {min_voices: 7}\nlanguage: zh"}, "few_voices", "只有 6 个发声者"),
        ("volcano", {"buzz_yaml": "alerts: {detector: buzz_score, buzz_score: 9}"}, "low", "score of 6"),
    ],
)
def test_explain(items, tmp_path, word, files, reason, says):
    options = [word, items, "--config", write_config(tmp_path / "config", **files)]
    assert says in run_buzz("explain", *options).stdout
    assert records(run_buzz("explain", *options, "--json").stdout)[0]["reason"] == reason


def test_settings_of_an_earlier_release_are_dropped_by_name(items, tmp_path):
    config = write_config(
        tmp_path / "config", buzz_yaml="alerts:\n  Story-Score: 9\n  long_window_minutes: 600\n  budget: 5"
    )
    told = run_buzz("config", "check", config).stderr
    assert "buzz.yaml:2: alerts.Story-Score is no longer used" in told and "buzz.yaml:3" in told
    assert len(records(run_buzz("backtest", items, "--config", config).stdout)) == 1


def test_explain_looks_back_from_a_given_time(items):
    assert "no item holds it" in run_buzz("explain", "volcano", items, "--at", "2026-03-02 13:00").stdout

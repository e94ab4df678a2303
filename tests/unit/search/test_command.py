import csv
import json

import pytest

from buzz.models.times import DAY, HOUR, iso
from tests.support.archives import START, add_to_archive, item
from tests.support.briefing import HOSTILE
from tests.support.cli import records, run_buzz, write_config

THURSDAY = START + 4 * DAY  # 2025-04-03
ITEMS = [
    item(0, "Interest rates rise in New York", START - 5 * DAY),
    item(1, "Rates of interest: a guide", START + 2 * DAY, "forum", comments=["Huawei phones are off topic"]),
    item(2, "台風登陸廣東", START + 2 * DAY + HOUR, "weibo"),
    item(3, "纽约迎来台风", THURSDAY, "weibo", content=f"<p>{'很长的开头。' * 900}zebra at the very end</p>"),
    item(4, f"={HOSTILE} OR", THURSDAY, url="javascript:alert(1)"),
    item(5, "Terrible awful phone, a horrible scam", THURSDAY + 1, rating="PG-13"),
    item(6, "Wonderful phone, I love it", THURSDAY + 2),
]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "reports").mkdir()
    (tmp_path / "reports/latest.json").write_text(json.dumps({"window": {"end": iso(THURSDAY)}}))
    return add_to_archive(tmp_path, ITEMS)


def found(folder, *args):
    lines = records(run_buzz("search", *args, "--data", folder, "--json").stdout)
    return [int(line["message_id"].removeprefix("item-")) for line in lines]


@pytest.mark.parametrize(
    ("args", "numbers"),
    [
        (["interest rates"], [1, 0]),
        (["“interest rates”"], [0]),
        (["rates", "-huawei"], [0]),
        (['rates -"new york"'], [1]),
        (["rate"], [1, 0]),
        (['"rate"'], []),
        (["台风"], [3, 2]),
        (["台风，广东"], [2]),
        (["interest, rates"], [1, 0]),
        (["zebra"], [3]),
        (["台风", "--limit", "1"], [3]),
        (["rates", "--source", "FORUM"], [1]),
        (["--source", "forum,weibo"], [3, 2, 1]),
        (["rates", "--since", "last tuesday"], [1]),
        (["rates", "--since", "上周二", "--until", "上周二"], [0]),
        (["rates", "--until", "last month"], [0]),
        (["台风", "--since", "Tuesday 1am", "--until", "2025-04"], [3, 2]),
        (["phone", "--since", "1h"], [6, 5]),  # newer than the latest report
        (["台风 OR rates"], [3, 2, 1, 0]),
        (['" NEAR(a b) * ^ tokens: {'], []),
    ],
)
def test_queries_and_filters(folder, args, numbers):
    assert found(folder, *args) == numbers


def test_aliases_and_tags_are_those_of_today(folder):
    sources = "- {name: weibo, url: 'https://example.com/feed', tags: [social]}"
    config = write_config(folder / "mine", aliases_txt="New York = 纽约", sources_yaml=sources)
    assert found(folder, "new york") == [0]
    assert found(folder, "new york", "--config", config) == found(folder, "纽约", "--config", config) == [3, 0]
    assert found(folder, "纽约", "--config", config, "--source", "social") == [3]


def test_items_without_a_kept_analysis_are_analysed_for_a_filter(folder):
    assert found(folder, "phone", "--tone", "negative") == [5]
    assert found(folder, "广东", "--category", "天气") == [2]
    assert found(folder, "广东", "--category", "sports") == []
    add_to_archive(folder, [item(7, "Football league sponsor reports quarterly earnings as coach signs striker")])
    assert [found(folder, "sponsor", "--category", name) for name in ("sports", "business")] == [[7], [7]]


def test_the_index_is_made_at_the_first_search_and_mends_itself(folder):
    assert found(folder, "台风") == [3, 2]
    segments = {path: path.read_bytes() for path in folder.glob("work/search/*")}
    assert len(segments) == 2
    for path, body in segments.items():
        path.write_bytes(body[:5000] + bytes(4000) + body[9000:-1])
    assert found(folder, "台风") == found(folder, "台风") == [3, 2]
    assert {path: path.read_bytes() for path in folder.glob("work/search/*")} == segments


def test_a_damaged_hour_is_named_and_the_rest_is_searched(folder):
    (folder / "archive/date=2025-04-01/01.jsonl.gz").write_bytes(b"broken")
    result = run_buzz("search", "台风", "--data", folder, "--json", expect=1)
    assert len(records(result.stdout)) == 1 and "01.jsonl.gz is damaged" in result.stderr


def test_the_snippet_shows_the_match(folder):
    (line,) = records(run_buzz("search", "zebra", "--data", folder, "--json").stdout)
    assert line["snippet"].endswith("zebra at the very end") and len(line["snippet"]) <= 200


def test_outside_text_stays_text(folder):
    shown = run_buzz("search", "cmd", "--data", folder).stdout
    assert "[bold red]" in shown and "\x1b" not in shown and "javascript:" not in shown
    run_buzz("search", "cmd", "--data", folder, "--out", folder / "found.csv")
    (row,) = csv.DictReader((folder / "found.csv").read_text("utf-8-sig").splitlines())
    assert row["title"].startswith("'=") and row["url"] == ""


@pytest.mark.parametrize(
    ("args", "reason"),
    [
        ([""], "give a word"),
        (["-rates"], "give a word"),
        (["x" * 301], "longer than 300"),
        (["x", "--tone", "angry"], "pos, neg, neu"),
        (["x", "--category", "cats"], "is not a category"),
        (["x", "--since", "some day"], "is not a time"),
        (["x", "--since", "today", "--until", "last week"], "is empty"),
        (["x", "--sorce", "weibo"], "--sorce"),
        (["x", "--out", "found.pdf"], "neither .csv"),
    ],
)
def test_a_wrong_call_gets_a_reason(folder, args, reason):
    assert reason in run_buzz("search", *args, "--data", folder, expect=2).stderr

"""Every command gives the numbers that a plain scan of the input gives."""

import csv
import json
import shutil
from collections import Counter

import openpyxl
import pytest

from buzz.adapters.aws.bucket import FolderBucket
from buzz.config.config import Config
from buzz.local.emulator.stack import LocalStack
from buzz.models.times import DAY, HOUR, TICK, from_iso, iso
from buzz.queries.brands import brand_report
from buzz.queries.mentions import mentions_over_time
from buzz.queries.periods import TimeSpan
from buzz.queries.stored_data import StoredData
from tests.support.briefing import HOSTILE
from tests.support.cli import records, run_buzz, write_config

START = from_iso("2026-03-03T16:00:00Z")  # midnight of the 4th in Shanghai
NOW = START + 2 * DAY + 600
PERIOD = "--since", "2026-03-04", "--until", "2026-03-05"
SPELLINGS = {"林澈": ("林澈",), "云麦": ("云麦", "雲麥"), "Cafeo": ("Cafeo", "Caféo", "ＣＡＦＥＯ")}
AS_THEY_CAME = {"buzz.yaml": "timezone: Asia/Shanghai", "blacklist.txt": "代开发票", "frequency_words.txt": "云麦"}
FILES = AS_THEY_CAME | {"frequency_words.txt": "\n\n".join(SPELLINGS)}
RECALL = "云麦宣布召回全部问题面包并向消费者道歉"


def item(hours, source, title, **fields):
    at = iso(START + int(hours * HOUR))
    return {
        "message_id": f"{source}-{at}",
        "source": source,
        "channel": "media",
        "produced_at": at,
        "title": title,
    } | fields


ITEMS = [
    item(-47, "herald", "云麦在杭州开出第一家门店"),
    item(-0.01, "gazette", "Cafeo opens a roastery in Lisbon"),
    item(0, "herald", "如何看待林澈被辞退"),
    item(1, "gazette", "曝林澈然后加盟新公司"),  # no word splitter finds the name here
    item(2, "courier", "林澈"),  # too short to have terms
    item(3, "forum", "一位高管的十年", content="他的故事很长。" * 1500 + "他就是林澈。"),
    item(4, "forum", "周末去哪里吃早餐", comments=["雲麥不错"]),
    *(item(26 + n / 10, source, RECALL) for n, source in enumerate(("herald", "gazette", "courier"))),
    item(27, "forum", "云麦林澈代开发票联系我"),
    item(28, "gazette", f"=HYPERLINK(1) Caféo {HOSTILE}", url="javascript:alert(1)"),
    item(29, "courier", "ＣＡＦＥＯ sued over a data breach"),
    item(30, "courier", "Cafeonline is another firm altogether"),
    item(47.99, "herald", "云麦新品获得好评"),
    item(48, "herald", "云麦回应门店传闻"),
]


def scanned(word, start=START, end=START + 2 * DAY):
    within = (one for one in ITEMS if iso(start) <= one["produced_at"] < iso(end))
    texts = {one["message_id"]: json.dumps(one, ensure_ascii=False).replace("Cafeonline", "") for one in within}
    return {name for name, text in texts.items() if any(spelling in text for spelling in SPELLINGS[word])}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """Two of the three groups are added after the items came."""
    folder = tmp_path_factory.mktemp("data")
    with LocalStack(AS_THEY_CAME, start=NOW, data=folder, functions=["process", "detect"]) as stack:
        stack.save_each_call = False
        stack.send(map(json.dumps, ITEMS))
        stack.advance(NOW + TICK)
    with LocalStack(FILES, start=NOW + TICK, data=folder, functions=[]) as stack:
        stack.save_each_call = False
        stack.invoke("report")
    return folder


@pytest.fixture
def expired(data, tmp_path):
    shutil.copytree(data, tmp_path / "data", ignore=shutil.ignore_patterns("work", "local"))
    return tmp_path / "data"


def ask(data, *args):
    return records(run_buzz(*args, "--data", data).stdout)


def brands(data, *args):
    return {line["group"]: line for line in ask(data, "brands", *PERIOD, "--json", *args)}


@pytest.mark.parametrize("word", SPELLINGS)
def test_every_command_counts_what_a_plain_scan_does(data, word):
    wanted, brand = scanned(word), brands(data)[word]
    parts = brand["originals"], brand["copies"], brand["spam"]
    assert (brand["items"], sum(parts)) == (len(wanted), len(wanted))
    assert brand["before_items"] == len(scanned(word, START - 2 * DAY, START))

    for command in (("search", word, "--json"), ("export", "items", "--word", word, "--format", "jsonl")):
        assert {line["message_id"] for line in ask(data, *command, *PERIOD)} == wanted
    (history,) = ask(data, "history", word, *PERIOD, "--json")
    assert (history["items"], history["total_count"], history["copies"], history["spam"]) == (len(wanted), *parts)
    assert [day["items"] for day in history["days"]] == [day["items"] for day in brand["days"]]
    summary = ask(data, "topic", word, *PERIOD, "--json")[0]["summary"]
    assert (summary["items"] - summary["reposts"], summary["reposts"], summary["spam"]) == parts
    after = ask(data, "compare", "2026-03-04..2026-03-05", "--word", word, "--json")[0]["after"]
    assert (after["items"] - after["copies"], after["copies"], after["spam"]) == parts
    stored = [row for row in ask(data, "export", "watch", *PERIOD, "--format", "jsonl") if row["label"] == word]
    items, copies, spam = (sum(row[name] for row in stored) for name in ("items", "copies", "spam"))
    assert (items - copies, copies, spam) == parts


def test_copies_and_spam_are_shown_by_name(data):
    for command in (("history", "云麦"), ("topic", "云麦"), ("brands",), ("brands", "云麦", "--items")):
        assert "6 items (3 originals, 2 copies, 1 spam)" in run_buzz(*command, *PERIOD, "--data", data).stdout
    assert "6 条" in run_buzz("brands", *PERIOD, "--data", data, "--language", "zh").stdout


def test_shares_and_change(data):
    found = brands(data)
    assert [(name, line["share"], line["change"]) for name, line in found.items()] == [
        ("云麦", round(6 / 13, 4), 5),
        ("林澈", round(5 / 13, 4), None),
        ("Cafeo", round(2 / 13, 4), 1),
    ]
    assert (found["云麦"]["stories"][0]["headline"], found["云麦"]["worst"][0]["headline"]) == (RECALL, RECALL)
    assert brands(data, "cafeo") == {"Cafeo": found["Cafeo"]}


def test_no_change_is_told_against_a_time_without_data(data):
    (line,) = ask(data, "brands", "云麦", "--since", "2026-03-03", "--until", "2026-03-05", "--json")
    assert (line["before_items"], line["change"]) == (1, None)
    shown = run_buzz("brands", "--since", "2026-03-03", "--until", "2026-03-05", "--data", data).stdout
    assert "The data begins on 2026-03-02" in shown and "↑" not in shown


@pytest.mark.parametrize("kept", ["data", "expired"])
def test_every_figure_opens_to_its_items(kept, request):
    data = request.getfixturevalue(kept)
    brand = brands(data)["云麦"]
    figures = {
        ("--items",): brand["items"],
        ("--before",): brand["before_items"],
        ("--tone", "neg"): brand["neg"],
        ("--standing", "copy"): brand["copies"],
        ("--source", brand["sources"][0]["source"]): brand["sources"][0]["items"],
        ("--story", brand["stories"][0]["story"]): brand["stories"][0]["items"],
    }
    assert all(figures.values())
    assert {flags: len(ask(data, "brands", "云麦", *PERIOD, "--json", *flags)) for flags in figures} == figures


def test_figures_outlast_the_working_sets(data, expired):
    def figures(folder):
        return [{name: line[name] for name in line.keys() - {"stories", "worst"}} for line in brands(folder).values()]

    assert figures(expired) == figures(data)
    assert ask(expired, "history", "云麦", *PERIOD, "--json") == ask(data, "history", "云麦", *PERIOD, "--json")
    assert "buzz history" in run_buzz("topic", "云麦", *PERIOD, "--data", expired).stderr


def test_an_expired_item_has_the_same_stance_without_the_analyzer(data, expired):
    stored = StoredData(FolderBucket(expired), lambda: Config(FILES))
    (brand,) = brand_report(stored, TimeSpan(START, START + 2 * DAY), ["云麦"]).brands
    kept = StoredData(FolderBucket(data), lambda: Config(FILES))
    (same,) = brand_report(kept, TimeSpan(START, START + 2 * DAY), ["云麦"]).brands
    assert (brand.items, brand.neg, brand.pos) == (6, same.neg, same.pos) and brand.neg


def test_a_history_that_runs_out_of_time_gives_no_short_total(data):
    stored = StoredData(FolderBucket(data), lambda: Config(FILES))
    history = mentions_over_time(stored, "云麦", TimeSpan(START, NOW), in_time=lambda: False)
    assert history.items is None and history.days[0].items is None
    assert history.days[1].count == history.days[1].term_count


def test_spreadsheets_hold_the_figures_and_keep_text_as_text(data, tmp_path):
    run_buzz("brands", *PERIOD, "--data", data, "--out", tmp_path / "brands.XLSX")
    book = openpyxl.load_workbook(tmp_path / "brands.XLSX")
    figures = {row[0]: row[1] for row in list(book["Brands"].values)[1:]}
    assert figures == {word: len(scanned(word)) for word in SPELLINGS}
    assert Counter(row[0] for row in list(book["Items"].values)[1:]) == figures
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert {cell.data_type for cell in cells if str(cell.value).startswith("=")} == {"s"}
    assert not any("javascript:" in str(cell.value) for cell in cells)

    run_buzz("brands", *PERIOD, "--data", data, "--out", tmp_path / "brands.csv")
    run_buzz("brands", *PERIOD, "--data", data, "--items", "--out", tmp_path / "items.csv")
    totals, items = (
        list(csv.DictReader((tmp_path / name).read_text("utf-8-sig").splitlines()))
        for name in ("brands.csv", "items.csv")
    )
    assert {row["group"]: int(row["items"]) for row in totals} == figures
    assert any(row["headline"].startswith("'=HYPERLINK") for row in items)
    assert "\x1b[2J" not in run_buzz("brands", *PERIOD, "--data", data).stdout


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["Nobody"], "there is no watch group Nobody; they are: 林澈, 云麦, Cafeo"),
        (["--out", "brands.pdf"], "neither .xlsx nor .csv"),
        (["--since", "2026-03-05", "--until", "2026-03-01"], "the span is empty"),
        (["--tag", "nowhere"], "no source has the tag"),
    ],
)
def test_a_wrong_call_names_its_cause(data, args, cause):
    assert cause in run_buzz("brands", *args, "--data", data, expect=2).stderr


def test_brands_need_watch_groups(data, tmp_path):
    config = write_config(tmp_path, frequency_words_txt="")
    assert "no watch groups" in run_buzz("brands", "--data", data, "--config", config, expect=2).stderr

import csv
import io
from zoneinfo import ZoneInfo

import pytest
from rich.cells import cell_len
from rich.console import Console

from buzz.delivery.selection import selected
from buzz.models.errors import BuzzError
from buzz.render.messages.digest import digest_document
from buzz.render.report_json import read_report
from buzz.render.spreadsheet import write_csv
from buzz.render.terminal.report import print_report
from tests.support.briefing import HOSTILE, NOW, Stream, check_report
from tests.support.delivery import texts_of

UTC = ZoneInfo("UTC")
HEALTH = [
    {"name": "herald", "state": "healthy"},
    {"name": "oldnews", "state": "stale", "last_success": "2026-03-01T10:00:00Z", "last_error": "nothing new"},
    {"name": "walled", "state": "blocked", "last_error": "a login page\nwith \x1b[31m"},
]


def digest_blocks(reports, language, zone, page=None):
    document = digest_document([selected(read_report(report)) for report in reports], language, zone, page)
    return document.subject, texts_of(document)


@pytest.fixture(scope="module")
def report():
    stream = Stream(frequency_words_txt="[Rivals]\nacme").chatter()
    stream.story("bridge", "harbour bridge collapse", [4, 9, 12])
    stream.story("hostile", HOSTILE, [5, 5], url="javascript:alert(1)")
    stream.story("long", "台风桦加沙逼近广东沿海 多地宣布停课停工停运 " * 4, [4, 4])
    for number in range(12):
        stream.story(f"small{number}", f"{stream.word()} {stream.word()} {stream.word()}", [4, 0, 0, 0, 0, 0])
    for number in range(10):
        stream.add("miracle tonic cures baldness overnight", NOW - 60 * number - 1, "forum", author=f"u{number}")
    stream.add("Acme recalls its kettle", NOW - 500, watch=("Rivals",))
    return check_report(stream.report(health=HEALTH))


@pytest.mark.parametrize(
    ("section", "told"),
    [
        ({"items": 93, "usual_items": 16.2, "trend": "cooling"}, "93 items (usually 16) ↑"),
        ({"items": 4, "usual_items": 16.2, "trend": "warming"}, "4 items (usually 16) ↓"),
        ({"items": 1, "usual_items": 0.6, "trend": "warming"}, "1 item (usually 1) →"),
        ({"items": 30, "copies": 20, "usual_items": 16}, "30 items (10 originals, 20 copies), usually 16 originals ↓"),
        ({"items": 93, "usual_items": None, "trend": "cooling"}, "93 items · ↓ Cooling"),
    ],
)
def test_a_watch_arrow_agrees_with_the_words_beside_it(report, section, told):
    changed = report | {"watch": [report["watch"][0] | section]}
    assert f"Watching Rivals: {told}\n" in "\n".join(digest_blocks([changed], "en", UTC)[1])


def printed(report, language="en", width=100, height=40, colours=None, **options):
    console = Console(
        file=io.StringIO(), width=width, height=height, force_terminal=True, color_system=colours, no_color=False
    )
    print_report(read_report(report), console, language, **options)
    return console.file.getvalue()


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize(("width", "height"), [(80, 24), (100, 30), (160, 50)])
def test_the_terminal_report_fits_one_screen(report, language, width, height):
    text = printed(report, language, width, height)
    lines = text.splitlines()
    assert len(lines) < height and max(map(cell_len, lines)) <= width
    assert "harbour bridge" in lines[1]
    assert sum(any(bar in cell for bar in "▁█") for cell in text.split()) == 10
    assert all(name in text for name in ("oldnews", "walled", "Rivals", "miracle tonic"))


def test_sparklines_are_coloured_by_rise(report):
    rises = [("warming", True, "31"), ("warming", False, "33"), ("cooling", False, "37")]
    for trend, surging, colour in rises:
        keyword = {**report["keywords"][0], "trend": trend, "surging": surging}
        assert f"\x1b[{colour}m▁" in printed({**report, "keywords": [keyword]}, colours="standard")


@pytest.mark.parametrize("full", [False, True])
def test_outside_text_does_not_steer_the_terminal(report, full):
    text = printed(report, width=200, full=full)
    assert "[bold red]x[/]" in text
    assert "\x1b" not in text and "\u202e" not in text and "javascript:" not in text


def test_the_digest_leads_with_the_conclusion_and_names_what_is_wrong(report):
    subject, blocks = digest_blocks([report], "en", ZoneInfo("Asia/Shanghai"), page="https://buzz.example/")
    body = "\n\n".join(blocks)
    assert subject.startswith("Mar 5: harbour bridge collapse") and len(subject) < 90
    assert body.startswith("Top story: “harbour bridge collapse") and body.endswith("https://buzz.example/")
    for wanted in (
        "Mar 4 16:00 to Mar 5 16:00",
        "emerging · spike · 8 sources took it up within 4 hours",
        "oldnews (stale) · last success Mar 1 18:00",
        "walled (blocked) · a login page with",
        "Watching Rivals: 1 item",
        "Acme recalls its kettle",
        "Suspected floods (coordinated)\n• “miracle tonic",
        "https://buzz.example/",
    ):
        assert wanted in body
    assert "\x1b" not in body and "javascript:" not in body


def test_one_report_gives_a_digest_in_either_language_in_small_blocks(report):
    subject, blocks = digest_blocks([report], "zh", UTC)
    assert subject.startswith("3月5日：") and blocks[0].startswith("头条：")
    assert "近 4 小时内有 8 个来源跟进" in blocks[1]
    assert max(len(block.encode()) for block in blocks) < 1500


def test_a_report_of_a_later_format_is_refused_plainly(report):
    assert read_report({**report, "added_later": 1}) == read_report(report)
    with pytest.raises(BuzzError, match="newer"):
        read_report({**report, "schema_version": 2})


@pytest.mark.parametrize("text", ["=1+1", "+1", "-2+3", "@SUM(A1)", "\t=1", " =1", "\r\n=1", "＝1"])
def test_a_spreadsheet_gets_no_formula(text):
    record = {"text": text, "list": [text, "b"], "number": -1.5, "none": None}
    write_csv(file := io.StringIO(), [record], list(record))
    _, row = csv.reader(io.StringIO(file.getvalue()))
    assert row[0].startswith("'") and row[1].startswith("'") and row[1].endswith("; b")
    assert row[2:] == ["-1.5", ""]

"""The calendar's pages, served and offline: their figures add up, and say what is not known."""

import base64
import csv
import io
import json
from urllib.parse import parse_qsl, urlsplit

import pytest
from selectolax.lexbor import LexborHTMLParser

from buzz.events.catalogue import UPLOAD
from buzz.render.dashboard.page import dashboard_page
from buzz.render.report_json import read_report
from tests.support.dashboard import PLANNED, TOKEN, dashboard_stack

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("calendar pages")]


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with dashboard_stack(tmp_path_factory.mktemp("data"), PLANNED, {"kind": UPLOAD}) as stack:
        yield stack


@pytest.fixture
def get(stack):
    def fetch(address, status=200):
        parts = urlsplit(address)
        event = {
            "rawPath": parts.path,
            "queryStringParameters": dict(parse_qsl(parts.query)),
            "requestContext": {"http": {"method": "GET"}},
            "headers": {"authorization": f"Bearer {TOKEN}"},
        }
        reply = stack.invoke("web", event)
        assert reply["statusCode"] == status
        if reply.get("isBase64Encoded"):
            return list(csv.DictReader(io.StringIO(base64.b64decode(reply["body"]).decode("utf-8-sig"))))
        return json.loads(reply["body"]) if parts.path.startswith("/api") else LexborHTMLParser(reply["body"])

    return fetch


def texts(node, selector):
    return [" ".join(one.text().split()) for one in node.css(selector)]


def rows(node, table):
    return [texts(row, "th, td") for row in node.css(f"{table} tr")[1:]]


def number(cell):
    return int(cell.split()[0].replace(",", ""))


def test_the_largest_day_heads_the_list_and_has_the_darkest_cell(get):
    page = get("/events?month=2026-05")
    moving, scores = (list(map(number, texts(page, f"#busiest .{name}"))) for name in ("moving", "score"))
    assert (moving, scores) == (sorted(moving, reverse=True), sorted(scores, reverse=True))
    assert scores[0] == max(int(cell) for cell in texts(page, ".heat td a") if cell != "?")
    assert texts(page, "#busiest .snippet") == ["劳动节假期", "周杰伦世界巡回演唱会", "全球风筝展", "宠物用品展"]
    assert len(texts(page, ".heat [scope=col]")) == 31


def test_a_day_lists_every_cause_and_the_parts_add_up_served_and_offline(get):
    page = get("/events/place?city=上海&date=2026-05-06")
    *parts, total = rows(page, ".causes")
    assert parts[0][0] == "劳动节假期 holiday · the days after"
    assert parts[1:] == [
        ["全球风筝展 exhibition · the eve", "10,000", "0"],
        ["欢乐跑 sports · the morning after", "0", "180"],
        ["宠物用品展 exhibition", "unknown"],
    ]
    (figures,) = rows(page, ".days-table")
    for column in (1, 2):
        assert sum(number(part[column]) for part in parts[:3]) == number(total[column]) == number(figures[2 + column])
    file = get("/dashboard.html")
    cell = file.css_first("[id='month=2026-05'] .heat a[aria-label^='上海 · Wed, May 6']")
    assert rows(file.css_first(f"[id='{cell.attrs['href'][1:]}']"), ".causes") == [*parts, total]


def test_the_morning_after_an_event_that_is_over_still_names_it(get):
    page = get("/events/place?city=北京&date=2026-03-05")
    assert rows(page, ".causes")[0] == ["昨夜的比赛 sports · the morning after", "0", "3,000"]
    assert "0 events" not in page.text()


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", {"Days": "2", "Travellers": "49,500 90,000 people, 55% from out of town", "Scope": "global"}),
        ("zh", {"天数": "2", "外地占比": "55% 周杰伦的通常情况，据模型标注的艺人表", "热度等级": "3 按人数、天数"}),
    ],
)
def test_a_profile_shows_its_working_in_the_readers_language(get, language, expected):
    page = get(f"/events/place?city=北京&date=2026-05-16&lang={language}")
    profile = dict(zip(texts(page, ".event dt"), texts(page, ".event dd"), strict=True))
    assert {label: profile[label][: len(text)] for label, text in expected.items()} == expected
    assert language == "en" or not any(text.isascii() for text in texts(page, ".event dd small") if text)


def test_the_table_is_sorted_and_filtered_and_so_is_its_download(get):
    def days(query):
        return [(row[0][5:10], row[1]) for row in rows(get(f"/events?view=table&month=2026-05&{query}"), ".days-table")]

    assert days("q=风筝") == [("05-06", "上海"), ("05-07", "上海"), ("05-08", "上海")]
    assert days("q=风筝&sort=-date")[0] == ("05-08", "上海")
    assert days("city=Beijing&q=周杰伦&sort=departures")[0] == ("05-18", "北京")
    assert days("shown=unknown") == [("05-06", "上海"), ("05-20", "上海")]
    saved = get("/events?view=table&month=2026-05&shown=unknown&sort=-date&format=csv")
    assert [(row["Day"], row["Arrivals"] == "") for row in saved] == [("2026-05-20", True), ("2026-05-06", False)]


@pytest.mark.parametrize("query", ["month=May", "month=2026-13", "view=table&sort=size", "view=table&shown=some"])
def test_a_wrong_choice_is_named(get, query):
    assert "must be" in get(f"/events?{query}", 400).text()


def test_no_data_is_told_from_nothing_listed(get):
    table = {
        row[0][5:10]: row[-1] for row in rows(get("/events?view=table&month=2026-05&city=上海&shown=all"), ".data")
    }
    assert (table["05-19"], table["05-21"]) == ("nothing listed", "no data")
    assert "上海 from Thu, May 21, 2026" in texts(get("/events?view=table&month=2026-05"), ".gaps span")
    assert texts(get("/events/place?city=上海&date=2026-05-19"), ".empty")[0].startswith("Nothing is listed")
    for day in ("2026-05-21", "2026-01-01"):
        assert texts(get(f"/events/place?city=上海&date={day}"), ".notice")[0].startswith("No data")
    assert texts(get("/events?month=2030-01"), ".empty") == ["There is no data for these days."]
    assert get("/api/demand?city=上海")["no_data"] == {"上海": "2026-05-21"}


def test_the_calendar_of_an_earlier_release_is_shown_on_the_same_scale(stack):
    report, events, demand = (
        json.loads(stack.services.bucket.get(f"{key}.json"))
        for key in ("reports/latest", "events/latest", "events/demand")
    )
    scores = texts(LexborHTMLParser(dashboard_page(read_report(report), "en", events, demand)), ".heat td a")
    for row in demand["cities"]:
        del row["causes"], row["unknown"]
        row["demand"] = row["impact"] = 63
    assert texts(LexborHTMLParser(dashboard_page(read_report(report), "en", events, demand)), ".heat td a") == scores

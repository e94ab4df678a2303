"""The report for a boss: its verdict, sets of rivals, turns, hot lists and charts."""

import json
import shutil
import zipfile
from urllib.parse import parse_qsl, urlsplit

import openpyxl
import pytest
from selectolax.lexbor import LexborHTMLParser

from buzz.api.assistant.tools import Tools
from buzz.api.calls import SiteCall
from buzz.api.site import answer
from buzz.brands.periods import Periods
from buzz.brands.summary import CountedPeriods
from buzz.brands.tally import tally_mentions
from buzz.cli.target import Target
from buzz.local.emulator.stack import LocalStack
from buzz.models.times import DAY, HOUR, TICK, from_iso, iso
from buzz.queries.brands import brand_report, report_of
from buzz.queries.mention_scan import GroupScan
from buzz.queries.periods import TimeSpan
from buzz.render.brands.message import brand_document
from buzz.render.messages.html import html_blocks
from buzz.render.messages.text import plain_text
from buzz.render.phrases import Phrases
from tests.support.cli import records, run_buzz, write_config

START = from_iso("2026-03-04T00:00:00Z")
NOW = START + DAY + 12 * HOUR
SETTINGS = "brands: {ours: [Brewly], sets: {Coffee: [Cafeo, Brewly], Shops: [Brewly, Zentel]}}"
FILES = {"buzz.yaml": SETTINGS, "frequency_words.txt": "Cafeo\n\nBrewly\n\nZentel\n\nOrbix"}
PERIOD = "--since", "2026-03-04", "--until", "2026-03-05"
RECALL = "Cafeo recalls its coffee capsules after injuries to customers"
OUTLETS = "herald gazette courier tribune observer ledger beacon sentinel".split()  # noqa: SIM905


def item(hours, source, title, **fields):
    at = iso(START + int(hours * HOUR))
    return {
        "message_id": f"{source}-{at}",
        "source": source,
        "channel": "media",
        "produced_at": at,
        "title": title,
    } | fields


def seen(first, hours, rank):
    return first | {"seen_at": iso(START + int(hours * HOUR)), "rank": rank}


LISTED, OTHER = item(10, "hotlist", RECALL, rank=9), item(10.1, "hotlist", "Rain is due on Sunday", rank=20)
ITEMS = [
    item(-47.5, "herald", "Brewly opens a roastery in Lisbon"),
    *(item(9 + n / 10, source, f"{RECALL}, {source} learns") for n, source in enumerate(OUTLETS)),
    LISTED,
    OTHER,
    item(19.5, "hotlist", "The ferry runs again", rank=7),
    item(3, "herald", "Brewly names a new chief"),
    item(4, "herald", "Zentel shows a folding phone"),
    item(5, "herald", "Orbix moves to Porto"),
    item(30, "gazette", "Cafeo sponsors the harbour marathon"),
    item(31, "gazette", "Brewly plans a cafe by the station"),
]
# Cafeo keeps its place through hour 12, nothing is polled in 13 and 14, and another entry has the place in 16 and 17.
# A newcomer has its next place in 19 and 20.
SIGHTINGS = [
    *(seen(LISTED, hours, rank) for hours, rank in ((11.5, 2), (15.5, 4), (18.5, 7), (21.5, 8))),
    *(seen(OTHER, hours, rank) for hours, rank in ((12.5, 19), (16.5, 4), (17.5, 5), (19.5, 6), (20.5, 5))),
]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    with LocalStack(FILES, start=NOW - 2 * TICK, data=folder, functions=["process", "detect"]) as stack:
        stack.save_each_call = False
        for lines in (ITEMS, SIGHTINGS):
            stack.send(map(json.dumps, lines))
            stack.advance(stack.now + TICK)
        stack.invoke("report")
    return folder


@pytest.fixture
def stored(data):
    return Target(data, None, None).stored


def brands(data, *args):
    return {
        line["group"]: line for line in records(run_buzz("brands", *PERIOD, "--json", "--data", data, *args).stdout)
    }


def fetch(stored, path, **query):
    event = {
        "rawPath": path,
        "queryStringParameters": query,
        "headers": {},
        "requestContext": {"http": {"method": "GET"}},
    }
    return answer(SiteCall(stored(), "http://localhost/", None), event)["body"]


def page(stored, path, **query):
    return LexborHTMLParser(fetch(stored, path, **query))


def texts(tree, selector):
    return [" ".join(one.text().split()) for one in tree.css(selector)]


def test_a_share_counts_within_its_set(data):
    found = brands(data)
    assert [(name, line["set"], line["share"]) for name, line in found.items()] == [
        ("Brewly", "Coffee", round(2 / 12, 4)),
        ("Cafeo", "Coffee", round(10 / 12, 4)),
        ("Zentel", "Shops", round(1 / 3, 4)),
        ("Orbix", None, 1),
    ]
    shops = {name: line["share"] for name, line in brands(data, "--set", "shops").items()}
    assert shops == {"Brewly": round(2 / 3, 4), "Zentel": round(1 / 3, 4)}


def test_a_wrong_set_names_its_cause(data, tmp_path):
    assert "the sets are: Coffee, Shops" in run_buzz("brands", "--set", "Tea", "--data", data, expect=2).stderr
    assert "not in the set Shops" in run_buzz("brands", "Cafeo", "--set", "Shops", "--data", data, expect=2).stderr
    config = write_config(
        tmp_path, buzz_yaml="brands: {sets: {Coffee: [Cafeo, Brewli]}}", frequency_words_txt="Cafeo\n\nBrewly"
    )
    assert "has no group Brewli; did you mean Brewly?" in run_buzz("config", "check", config, expect=2).stderr


def test_every_door_opens_with_the_same_verdict(data, stored, tmp_path):
    days = {"since": "2026-03-04", "until": "2026-03-05"}
    verdict = json.loads(fetch(stored, "/api/brands", **days))["verdict"]
    cafeo = brands(data)["Cafeo"]
    assert verdict == [
        "Among Coffee, Brewly had a share of voice of 17%.",
        "Cafeo led Coffee, with a share of voice of 83%.",
        f"The period was bad for Cafeo: {cafeo['neg']} of its 10 items were negative. "
        f"Of those, {9 / cafeo['neg']:.0%} came from one story: “{RECALL}, sentinel learns”.",
        f"The biggest turn for Cafeo came on Mar 4: “{cafeo['turns'][0]['headline']}”.",
    ]
    assert cafeo["verdict"][:3] == verdict[1:] and RECALL in cafeo["turns"][0]["headline"]
    assert texts(page(stored, "/brands", **days), "#verdict p") == Tools(stored).brands(**days)["verdict"] == verdict
    assert " ".join(verdict) in " ".join(run_buzz("brands", *PERIOD, "--data", data).stdout.split())
    run_buzz("brands", *PERIOD, "--data", data, "--out", tmp_path / "brands.xlsx")
    assert [row[0] for row in openpyxl.load_workbook(tmp_path / "brands.xlsx").worksheets[0].values][1:] == verdict
    with zipfile.ZipFile(tmp_path / "brands.xlsx") as book:
        assert sum(name.startswith("xl/charts/") for name in book.namelist()) == 3
    assert "Cafeo在Coffee中声量居首" in run_buzz("brands", *PERIOD, "--data", data, "--language", "zh").stdout
    assert json.loads(fetch(stored, "/api/brands", set="Shops", **days))["verdict"] == []


def test_hours_on_a_hot_list_leave_out_gaps_in_polling_and_time_off_the_list(data):
    (row,) = brands(data)["Cafeo"]["hot_lists"]
    assert (row["source"], row["best_rank"], row["hours"]) == ("hotlist", 2, len([10, 11, 12, 15, 18, 21]))
    (later,) = brands(data, "--since", "2026-03-04T15:00")["Cafeo"]["hot_lists"]
    assert (later["best_rank"], later["hours"]) == (4, 3)


def test_hot_lists_outlast_the_working_sets(data, tmp_path):
    shutil.copytree(data, tmp_path / "data", ignore=shutil.ignore_patterns("work", "local"))
    assert brands(tmp_path / "data")["Cafeo"]["hot_lists"] == brands(data)["Cafeo"]["hot_lists"]


def test_the_email_draws_bars_that_plain_text_leaves_out(stored):
    report = brand_report(stored(), TimeSpan(START, START + DAY))
    blocks = brand_document(report, "key", Phrases("en")).blocks
    html, text = LexborHTMLParser(html_blocks(blocks)), plain_text(blocks)
    assert [cell.attributes["width"] for cell in html.css("table")[0].css("td[bgcolor]")] == ["12%", "88%", "100%"]
    assert not html.css("svg, script, img")
    assert text.startswith(report.verdict[0]) and "in red" not in text and "best rank 2, 6 hours" in text


def test_promotion_is_counted_apart(stored):
    data = stored()
    mentions = GroupScan(data).mentions(TimeSpan(START, NOW))
    marked = (one._replace(promotional=one.label == "Cafeo" and one.entry.source != "gazette") for one in mentions)
    tallies = tally_mentions(marked, data.config.zone, {})
    report = report_of(data, CountedPeriods(Periods(START - DAY, START, NOW), tallies, {}, (), START, NOW), ["Cafeo"])
    (cafeo,) = report.brands
    assert (cafeo.items, cafeo.promotional, cafeo.earned_share) == (10, 8, 0.5) and cafeo.neu >= 8
    assert [day.promotional for day in cafeo.days] == [8, 0]
    assert {one.source for one in cafeo.worst} == {"gazette"} and not cafeo.hot_lists
    assert "Without promotion, its share is 50%." in report.verdict[0]


def test_show_with_the_dates_untouched_changes_no_figure(stored):
    first = page(stored, "/brands", since="1d", set="Coffee")
    form = {one.attributes["name"]: one.attributes["value"] for one in first.css("form.days input")}
    assert texts(page(stored, "/brands", **form), "#figures tr") == texts(first, "#figures tr")
    assert texts(page(stored, "/brands", **form | {"since": "2026-03-03"}), "#figures tr") != texts(
        first, "#figures tr"
    )


def test_a_day_opens_to_its_turns_and_items_and_no_line_leads_to_a_part_day(stored):
    shown = page(stored, "/brands", since="2026-03-03", until="2026-03-05")
    assert shown.css("path[data-name=Cafeo]")[0].attributes["d"] == "M1.5 -9h0M2.3 -1h.4"
    days = shown.css(".brand")[1].css(".by-day a")
    assert days[1].text().split() == ["9/9", "03-04"] and days[2].text().endswith("03-05*")
    day = page(stored, "/brands/items", **dict(parse_qsl(urlsplit(days[1].attributes["href"]).query)))
    assert len(day.css(".results > li")) == 9 and RECALL in texts(day, "#turns li")[0]
    link = urlsplit(day.css("a[href$=stances]")[0].attributes["href"])
    asked = dict(parse_qsl(link.query))
    assert page(stored, link.path, **asked).css("#stances + ul [name=other]")[0].attributes["value"] == asked["item"]

"""History that is sent once: how it is kept, who sees its forecast, and that every door gives the same figure."""

import base64
import csv
import io
import json
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from urllib.parse import parse_qsl, urlsplit

import icalendar
import pytest
import yaml
from selectolax.lexbor import LexborHTMLParser

from buzz.adapters.aws.secrets import write_secret
from buzz.api.assistant.tools import Tools
from buzz.cli.target import Target
from buzz.local.emulator.calls import Call
from buzz.local.emulator.roles import denial
from buzz.models.audience import PUBLIC
from buzz.models.times import DAY, HOUR, from_iso
from buzz.queries.stored_data import StoredData
from buzz.sources.records.messages import envelopes
from buzz.stages.radar import publishing
from tests.faults.injection import Crash, CrashAt, Injector
from tests.support.cli import records, run_buzz
from tests.support.delivery import DeliveryStack

NOW, TODAY = from_iso("2026-04-20T04:00:00Z"), date(2026, 4, 20)
TOKEN = "a-token-of-some-length"
PLANNER = {"cities": ["Shanghai"], "news": False}
SUBSCRIBERS = [
    {"name": "planner", "email": "planner@example.com", "own": ["forecasts"], **PLANNER},
    {"name": "outsider", "email": "outsider@example.com", **PLANNER},
    {"name": "elsewhere", "email": "elsewhere@example.com", "own": ["forecasts"], "cities": ["北京"], "news": False},
]
FAIR = {"listing_id": "f", "title": "全球风筝博览会", "city": "上海", "start": "2026-05-12", "attendance": 900_000}


def figures(first, last, place="上海", level=100_000):
    """For the days from `first` to `last` after today, with busier weekends."""
    days = (TODAY + timedelta(n) for n in range(first, last + 1))
    return [(day, place, level + level // 5 * (day.weekday() > 4) + day.toordinal() * 37 % 11) for day in days]


def write_history(path, rows):
    path.write_text("date,place,value\n" + "".join(f"{day},{place},{value}\n" for day, place, value in rows), "utf-8")
    return path


class Planner:
    def __init__(self, stack, folder):
        self.stack, self._folder = stack, folder

    def buzz(self, *args, expect=0):
        return run_buzz("events", *args, "--stack", "buzz", expect=expect)

    def keep(self, rows, expect=0):
        return self.buzz(
            "forecast", write_history(self._folder / "history.csv", rows), "--keep", "--json", expect=expect
        )

    def kept(self, *args):
        return records(self.buzz("kept", *args, "--format", "jsonl").stdout)

    def radar(self, after=HOUR):
        self.stack.move_clock(self.stack.now + after)
        return self.stack.run("radar")

    def add(self, *listings):
        self.stack.send(envelopes("listings", "plan", listings, self.stack.now))
        self.stack.drain()

    def day(self, when, *args, command="calendar"):
        (row,) = records(self.buzz(command, "--from", when, "--to", when, "--format", "jsonl", *args).stdout)
        return row

    def get(self, address, status=200):
        parts = urlsplit(address)
        event = {"rawPath": parts.path, "queryStringParameters": dict(parse_qsl(parts.query))}
        event |= {"headers": {"authorization": f"Bearer {TOKEN}"}, "requestContext": {"http": {"method": "GET"}}}
        reply = self.stack.invoke("web", event)
        assert reply["statusCode"] == status, reply["body"]
        return base64.b64decode(reply["body"]).decode("utf-8-sig") if reply.get("isBase64Encoded") else reply["body"]

    def texts(self, address, selector):
        return [" ".join(node.text().split()) for node in LexborHTMLParser(self.get(address)).css(selector)]

    def subjects(self, name):
        return [email.subject for email in self.stack.mail_to(name)]


@pytest.fixture
def planner(tmp_path, monkeypatch):
    files = {"subscribers.yaml": yaml.safe_dump(SUBSCRIBERS), "sources.yaml": "[]"}
    with DeliveryStack(files, start=NOW, functions=("process", "notify")) as stack:
        write_secret(stack.services, "web-token", TOKEN)
        stack.invoke("notify")  # which subscribes their addresses
        monkeypatch.setattr(Target, "_deployed", stack.services)
        monkeypatch.setattr(Target, "outputs", {"TimeZone": "UTC"})
        yield Planner(stack, tmp_path)


def test_a_later_file_extends_and_corrects_and_a_refused_one_changes_nothing(planner):
    assert "too short" in planner.keep([*figures(-20, -11), *figures(-20, -11, "PVG")]).stderr
    assert planner.radar()["forecasts"] == 2
    planner.keep(figures(-60, -21, "Shanghai"))
    later = planner.keep([(TODAY - timedelta(11), "上海市", 99_000), *figures(-10, -9)])
    assert "kept 2 new day(s) and corrected 1; it now has 52" in later.stderr
    assert "outsider follows a kept place" in later.stderr and "planner follows" not in later.stderr
    assert records(later.stdout)[0]["expected"] == pytest.approx(120_000, rel=0.05)  # a Sunday, from all three files
    assert "still to come" in planner.keep([*figures(-8, -8), *figures(30, 30, "北京")], expect=1).stderr
    planner.radar()
    assert [list(row.values()) for row in planner.kept()] == [
        ["PVG", 10, "2026-03-31", "2026-04-09", None, None],
        ["上海", 52, "2026-02-19", "2026-04-11", "2026-04-20", "2026-10-17"],
    ]


def test_every_door_leads_with_the_same_figure(planner):
    printed = {day["date"]: day for day in records(planner.keep(figures(-100, -1)).stdout)}
    planner.radar()
    when = max(printed, key=lambda day: printed[day]["expected"] - printed[day]["usual"])
    expected, day = printed[when]["expected"], planner.day(when)
    assert when == "2026-05-01" and expected > 1.1 * printed[when]["usual"]
    assert (day["forecast"], day["surge"], day["reason"][:3]) == (expected, True, "劳动节")
    (served,) = json.loads(planner.get(f"/api/demand?city=Shanghai&since={when}&until={when}"))["days"]
    feature = planner.day(when, "--city", "上海", command="features")
    for row in (served, feature):
        assert [row[name] for name in ("forecast", "surge", "demand")] == [expected, True, day["demand"]]
    told = Tools(lambda: StoredData.of(planner.stack.services)).events(city="上海", until="28d")["forecast"][0]
    assert (told["date"], told["expected"], told["surge"]) == (when, expected, True)
    figure = f"{round(expected, -3):,}"
    assert f": {figure}, " in told["text"] and "the usual, 劳动节" in told["text"]
    assert told["text"] in planner.texts("/events/place?city=Shanghai", "#forecast .leading li")
    assert told["text"].partition(": ")[2] in planner.texts("/events", "#busiest .snippet")
    assert figure in planner.texts("/events?view=table&sort=demand", ".days-table td strong")[0]
    assert f"{round(expected / 1000)}k" in planner.texts("/events", ".heat .surge")
    assert figure in planner.texts(f"/events/place?city=上海&date={when}", "main")[0]
    assert figure in planner.buzz("calendar", "--from", when, "--to", when).stdout

    planner.stack.move_clock(NOW + 20 * HOUR + 9 * HOUR)
    planner.stack.run("report")
    (digest,) = planner.stack.mail_to("planner")
    assert told["text"] in digest.subject and told["text"] in digest.body
    assert planner.subjects("outsider") == planner.subjects("elsewhere") == []


def test_every_dated_table_downloads_as_a_calendar(planner):
    planner.add(FAIR)
    planner.keep([*figures(-100, -1), *figures(-100, -1, "HKG")])
    planner.radar()
    for page in ("/events", "/events/place?city=上海", "/events/place?city=HKG"):
        links = [node.attributes["href"] for node in LexborHTMLParser(planner.get(page)).css(".downloads a")]
        tables = [link for link in links if "format=csv" in link and "coverage" not in link]
        assert len(tables) >= 2 and {link.replace("csv", "ics") for link in tables} <= set(links)
        for link in tables:
            entries = icalendar.Calendar.from_ical(planner.get(link.replace("csv", "ics"))).events
            rows = list(csv.reader(io.StringIO(planner.get(link))))[1:]
            assert len({entry["uid"] for entry in entries}) == len(rows) - 100 * ("list=forecast" in link)
    first = icalendar.Calendar.from_ical(planner.get("/events/place?city=HKG&list=forecast&format=ics")).events[0]
    assert (first.start, first["summary"]) == (TODAY, "HKG: 100,000, about the usual")
    assert "no days" in planner.get("/events?list=coverage&format=ics", 400)


def test_nothing_public_holds_a_figure_and_only_the_radar_reads_the_history(planner):
    planner.add(FAIR)
    planner.keep(figures(-100, -1))
    planner.radar()
    stack, bucket = planner.stack, planner.stack.services.bucket
    stack.run("report", {"force": True})
    figure = planner.day("2026-05-01")["forecast"]
    public = [key for key in bucket.keys("") if not key.startswith(("kept-history/", "work/", "config/"))]
    assert {"dashboard.html", "events/demand.json"} <= set(public)
    for text in (bucket.get(key).decode(errors="replace") for key in public):
        assert str(figure) not in text and f"{round(figure, -3):,}" not in text and '"forecast":' not in text
    assert "forecast" not in Tools(lambda: replace(StoredData.of(stack.services), audience=PUBLIC)).events(city="上海")
    (key,) = bucket.keys("kept-history/")
    reading = Call("s3", "GetObject", {"Bucket": bucket.name, "Key": key})
    assert [name for name, one in stack.template.functions.items() if not denial(reading, one.statements)] == ["radar"]


def test_it_forecasts_once_a_day_and_when_the_history_or_the_calendar_changes(planner):
    planner.keep([*figures(-100, -1), *figures(-100, -1, "北京")])
    assert planner.radar()["forecasts"] == 2 and "idle_until" in planner.radar()
    before = planner.day("2026-05-12", "--city", "上海")["forecast"]
    planner.add(FAIR)
    assert planner.radar()["forecasts"] == 1
    assert planner.day("2026-05-12", "--city", "上海")["forecast"] > 1.03 * before
    planner.keep(figures(-100, -1))
    assert "idle_until" in planner.radar()
    planner.keep(figures(0, 0))
    assert planner.radar()["forecasts"] == 1
    assert planner.radar(DAY)["forecasts"] == 2


def test_places_that_a_run_has_no_time_for_come_first_in_the_next(planner, monkeypatch):
    monkeypatch.setattr(publishing, "FORECAST_SECONDS", -1)
    planner.keep([row for place in ("上海", "北京", "Shop A") for row in figures(-40, -1, place)])
    assert [planner.radar()["forecasts_waiting"] for _ in range(3)] == [2, 1, 0]
    assert planner.day("2026-04-21", "--city", "shop a")["forecast"] == pytest.approx(100_000, rel=0.02)


def test_a_forecast_that_moves_by_much_alerts_its_planner_once(planner):
    planner.keep(figures(-100, -11))
    planner.radar()
    planner.keep(figures(-10, -10))
    planner.radar()
    assert planner.stack.emails == []
    planner.keep(figures(-9, -1, level=200_000))
    for after in (HOUR, HOUR, DAY, DAY):
        planner.radar(after)
    (alert,) = planner.stack.emails
    assert alert.attributes["subscriber"] == "planner" and "Forecast raised for" in alert.subject
    assert "It was 1" in alert.body and "more days have moved" in alert.body


@pytest.mark.slow
@pytest.mark.parametrize("step", range(2, 34, 3))
def test_a_crash_neither_loses_nor_repeats_the_alert(planner, step):
    planner.keep(figures(-60, -10))
    planner.radar()
    planner.keep(figures(-9, -1, level=200_000))
    Injector(planner.stack, CrashAt(step // 2, ("before", "after")[step % 2]), None)
    planner.stack.cold_start()
    with pytest.raises(Crash):
        planner.stack.invoke("radar")
    planner.radar()
    assert len(planner.stack.emails) == 1


def test_the_page_judges_past_forecasts_and_until_then_gives_the_backtest(planner):
    planner.keep(figures(-100, -1, "Shop A"))
    planner.radar()
    first = planner.day("2026-05-08")["forecast"]
    assert "In a backtest on your history" in planner.texts("/events/place?city=Shop A", "#judged p")[0]
    planner.stack.move_clock(NOW + 17 * DAY)
    planner.keep(figures(0, 16, "Shop A", 125_000))
    planner.radar()
    assert "off by 20.0% over 10 days, and 0% of" in planner.texts("/events/place?city=Shop A", "#judged p")[0]
    assert planner.texts("/events/place?city=Shop A", "#judged td:last-child") == ["-20%"] * 10
    assert planner.day("2026-05-08")["forecast"] > 1.2 * first
    assert (
        planner.day("2026-05-08", "--city", "Shop A", "--as-of", "2026-04-25", command="features")["forecast"] == first
    )


def test_removing_a_place_leaves_nothing_of_it(planner):
    planner.keep([*figures(-40, -1), *figures(-40, -1, "PVG")])
    planner.radar()
    assert "nothing was removed" in planner.buzz("kept", "--remove", "PVG", "--remove", "北京", expect=1).stderr
    assert [row["place"] for row in planner.kept("--remove", "Shanghai")] == ["PVG"]
    assert json.loads(planner.get("/api/demand?city=上海"))["days"] == []
    assert planner.day("2026-04-21", "--airport", "PVG")["forecast"]
    assert planner.kept("--remove", "PVG") == []
    assert [key for key in planner.stack.services.bucket.keys("") if "history" in key or "forecast" in key] == []


def test_a_single_series_of_weekdays_is_kept_under_its_place_and_gets_no_weekends(planner, tmp_path):
    days = "".join(f"{day},{value}\n" for day, _, value in figures(-70, -1) if day.weekday() < 5)
    (history := tmp_path / "office.csv").write_text("date,value\n" + days)
    assert "--place" in planner.buzz("forecast", history, "--keep", expect=2).stderr
    planner.buzz("forecast", history, "--keep", "--place", "Office")
    planner.radar()
    days = json.loads(planner.get("/api/demand?city=Office&until=2026-04-27"))["days"]
    assert [day["date"][-2:] for day in days] == ["20", "21", "22", "23", "24", "27"]
    assert planner.texts("/events/place?city=Office", "#forecast .leading li") == ["Apr 20: 100,000, about the usual"]


def test_a_folder_has_its_forecast_at_once(tmp_path):
    shift = (datetime.now(UTC).date() - TODAY).days
    history, data = write_history(tmp_path / "h.csv", figures(shift - 60, shift - 2, "Shop A")), tmp_path / "data"
    printed = records(run_buzz("events", "forecast", history, "--keep", "--json", "--data", data).stdout)[9]
    span = "--from", printed["date"], "--to", printed["date"]
    (day,) = json.loads(run_buzz("events", "calendar", *span, "--json", "--data", data).stdout)
    assert (day["city"], day["forecast"]) == ("Shop A", printed["expected"])

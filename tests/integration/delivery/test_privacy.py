"""The user's own data reaches the owner and those who name its source, masked, and nobody else."""

import json
import shutil
import zipfile
from dataclasses import replace

import pytest
import yaml

from buzz.api.assistant.server import mcp_server
from buzz.api.assistant.tools import Tools
from buzz.api.calls import SiteCall
from buzz.api.site import answer
from buzz.cli.target import Target
from buzz.local.emulator.stack import LocalStack
from buzz.models.audience import PUBLIC
from buzz.models.times import DAY, HOUR, MINUTE, from_iso, iso
from buzz.text.personal_data import mask
from tests.integration.search.test_mcp import talk
from tests.support.cli import ROOT, run_buzz
from tests.support.delivery import MONDAY, WHOLE

NAME, PHONE, EMAIL = "Tidemark", "7946 09", "@customers.example"
SUBSCRIBERS = {
    "owner": {},
    "staff": {},
    "newsroom": {"tags": ["news"]},
    "english": {"tags": ["en"]},
    "brand": {"watch": ["Kettle"]},
    "support": {"tags": ["tickets"]},
    "helpdesk": {"tags": ["care"]},
    "boss": {"tags": ["news"], "own": ["Tickets"]},
}
INSIDERS = ("owner", "support", "helpdesk", "boss")
FILES = {
    "frequency_words.txt": "[Kettle]\nKettle\n",
    "sources.yaml": yaml.safe_dump(
        [
            *({"name": f"paper-{n}", "channel": "media", "tags": ["news", "en"]} for n in range(5)),
            {"name": "tickets", "channel": "own", "tags": ["en", "care"]},
        ]
    ),
    "subscribers.yaml": yaml.safe_dump(
        [
            {"name": name, "digest_times": ["20:00"], "brand_report": "tuesday", **wishes}
            | ({} if name == "owner" else {"email": f"{name}@example.com"})
            for name, wishes in SUBSCRIBERS.items()
        ]
    ),
}
ENDINGS = "officials say", "staff report", "in first pictures", "as sales grow", "says mayor"


def item(source, title, at, **more):
    return json.dumps({"source": source, "title": title, "produced_at": iso(at), **more})


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Quiet hours, then one in which the news, tickets and an HR inbox all speak of Kettle."""
    folder = tmp_path_factory.mktemp("data")
    with LocalStack(FILES, start=MONDAY - 12 * HOUR, data=folder, functions=WHOLE) as stack:
        for hour in range(0, 28, 2):
            stack.send([item("paper-0", f"Notice {hour} of weekday{hour}", stack.now)])
            stack.send([item("paper-1", f"Tide table{hour} printed", stack.now - HOUR)])
            stack.advance(stack.now + 2 * HOUR)
        stack.send(
            item(f"paper-{n}", f"Kettle opens a Larkmoor office, {end}", stack.now) for n, end in enumerate(ENDINGS)
        )
        said = f"Kettle order lost for Wrenna {NAME}, call +44 20 {PHONE}{{n:02}} or w{{n}}{EMAIL}"
        stack.send(item("tickets", said.format(n=n), stack.now - n * MINUTE, author=f"c{n}") for n in range(9))
        stack.send(item("hr", "Kettle order lost for Wrenna Gullwing", stack.now, author=f"e{n}") for n in range(4))
        mail = {name: [] for name in SUBSCRIBERS}
        stack.advance(MONDAY + DAY + 21 * HOUR)
        for email in stack.emails:
            mail[email.attributes["subscriber"]].append(f"{email.subject}\n{email.body}")
    return folder, {name: "\n".join(texts) for name, texts in mail.items()}


def test_only_the_owner_and_those_who_name_a_source_read_it(run):
    _, mail = run
    assert {name for name, text in mail.items() if NAME.lower() in text.lower()} == set(INSIDERS)
    assert {name for name, text in mail.items() if "gullwing" in text.lower()} == {"owner"}
    assert {name for name, text in mail.items() if "Larkmoor office" in text} == {*SUBSCRIBERS} - {
        "support",
        "helpdesk",
    }


def test_counts_are_the_readers_own(run):
    _, mail = run
    assert "Watching Kettle: 5 items" in mail["staff"] and "tickets" not in mail["staff"]
    assert "Watching Kettle: 9 items" in mail["support"] and "Watching Kettle: 13 items" in mail["owner"]


def test_what_is_pushed_is_masked(run):
    _, mail = run
    assert all("call ••• or •••" in mail[name] for name in INSIDERS)
    assert not any(secret in text for text in mail.values() for secret in (PHONE, EMAIL))


def holding(folder, word, *patterns):
    files = [path for pattern in patterns for path in folder.glob(pattern) if path.is_file()]
    assert files
    return [path.name for path in files if word.lower() in path.read_text("utf-8").lower()]


SENDABLE = "reports/**/*", "aggregates/*", "feeds/*", "dashboard.html"


def test_no_general_file_holds_it(run):
    folder, _ = run
    assert not holding(folder, NAME, *SENDABLE) and not holding(folder, "tickets", *SENDABLE)
    assert holding(folder, NAME, "own/reports/daily/*") and holding(folder, NAME, "own/reports/brands/*")
    day = json.loads((folder / "reports/daily/2026-03-02.json").read_text("utf-8"))
    assert next(word["count"] for word in day["keywords"] if word["term"].startswith("kettl")) == 5


def test_the_owner_sees_it_apart_from_the_news(run):
    folder, _ = run
    report = json.loads(run_buzz("report", "--date", "2026-03-02", "--json", "--data", folder).stdout)
    own = report.pop("own")
    assert NAME not in json.dumps(report) and NAME in own["stories"][0]["headline"]
    news, _, private = run_buzz("report", "--date", "2026-03-02", "--data", folder).stdout.partition("Your own data")
    assert "Larkmoor" in news and NAME not in news and NAME in private
    assert PHONE in run_buzz("search", NAME, "--json", "--data", folder).stdout

    def get(path, **query):
        event = {"rawPath": path, "queryStringParameters": query, "headers": {}}
        return answer(SiteCall(Target(folder, None, None).stored(), "http://127.0.0.1/"), event)["body"]

    assert NAME in get("/", day="2026-03-02") and NAME in get("/api/reports/2026-03-02", own="true")
    assert NAME not in get("/api/reports/2026-03-02") + get("/feeds/alerts.xml") + get("/feeds/briefing.xml")


@pytest.mark.parametrize("own", [False, True])
def test_an_assistant_reads_it_only_when_started_for_it(run, own, monkeypatch):
    folder, servers = run[0], []
    monkeypatch.setattr(type(mcp_server(Tools(None))), "run", lambda server: servers.append(server))
    run_buzz("mcp", "--data", folder, *["--own"] * own)
    story = json.loads((folder / "own/reports/daily/2026-03-02.json").read_text("utf-8"))["stories"][0]["story"]
    calls = {
        "briefing": {"day": "2026-03-02"},
        "search": {"query": "Kettle"},
        "story": {"id": story},
        "trend": {"word": "order"},
        "brands": {"group": "Kettle"},
    }
    for tool, arguments in calls.items():
        text = talk(servers[0], lambda client: client.call_tool(tool, arguments)).content[0].text  # noqa: B023
        assert ("Wrenna" in text) is own and PHONE not in text and EMAIL not in text, tool


def test_an_own_story_stays_private_once_its_archive_file_is_gone(run, tmp_path):
    folder = shutil.copytree(run[0], tmp_path / "data", ignore=shutil.ignore_patterns("*.jsonl.gz"))
    own, news = (
        json.loads((folder / half / "reports/daily/2026-03-02.json").read_text("utf-8"))["stories"][0]["story"]
        for half in ("own", "")
    )
    server = mcp_server(Tools(lambda: replace(Target(folder, None, None).stored(), audience=PUBLIC)))
    assert "no story" in talk(server, lambda client: client.call_tool("story", {"id": own})).content[0].text
    assert not talk(server, lambda client: client.call_tool("story", {"id": news})).is_error


def test_reports_of_a_released_format_are_parted_and_lose_nothing(tmp_path):
    with zipfile.ZipFile(ROOT / "tests/formats/format-2.zip") as sample:
        sample.extractall(tmp_path)
    stories = {story["story"] for story in json.loads((tmp_path / "reports/latest.json").read_bytes())["stories"]}
    assert holding(tmp_path, NAME, "reports/daily/*")
    # So long afterwards that the day cannot be worked out again.
    with LocalStack(None, data=tmp_path, start=from_iso("2026-05-10T00:00:00Z"), functions=["report"]) as stack:
        stack.advance(stack.now + HOUR)
    assert not holding(tmp_path, NAME, *SENDABLE)
    report = json.loads(run_buzz("report", "--date", "2026-03-10", "--json", "--data", tmp_path).stdout)
    assert NAME in report["own"]["stories"][0]["headline"] and "Kerrig" in json.dumps(report["stories"])
    assert len(stories) == len(report["stories"]) + len(report["own"]["stories"])
    assert "555-01" not in run_buzz("report", "--date", "2026-03-10", "--digest", "--data", tmp_path).stdout


@pytest.mark.parametrize(
    "secret",
    [
        *("555-0107", "13812345678", "+86 138-1234-5678", "(415) 555-2671", "415.555.2671", "１３８１２３４５６７８"),
        *("4111 1111 1111 1111", "11010119900307123X", "A123456(7)", "078-05-1120", "GB29 NWBK 6016 1331 9268 19"),
        *("a.b+c@example.co.uk", "123456@example.com", "QQ 12 34 56 C"),
    ],
)
def test_personal_data_is_masked_in_either_language(secret):
    assert mask(f"Reach me: {secret}, thanks") == "Reach me: •••, thanks"
    assert mask(f"请联系{secret}谢谢") == "请联系•••谢谢"


@pytest.mark.parametrize("text", ["10.0.19045.3803", "0x80070005", "$1,299,000", "2026-03-02 10:00", "2023-2024"])
def test_dates_versions_and_amounts_stay(text):
    assert mask(text) == text

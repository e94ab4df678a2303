"""Categories in `buzz report`, in the settings and in a subscriber's digest, from the items' own words."""

import json

import pytest

from buzz.local.emulator.stack import LocalStack
from buzz.models.times import HOUR, TICK
from tests.support.briefing import COMMUNITY, MEDIA, NOW, Stream
from tests.support.cli import run_buzz, write_config

MATCH = "Striker scores twice as Velmora win the football cup final"
CHIP = "Tarnow unveils a smartphone chip for artificial intelligence software"
FILES = {
    "buzz.yaml": "report: {exclude_categories: [sport]}",
    "subscribers.yaml": """
- {name: fan, email: fan@example.org, categories: [sports], digest_times: ['08:05']}
- {name: plain, email: plain@example.org, digest_times: ['08:05']}
""",
}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    stream, folder = Stream(), tmp_path_factory.mktemp("data")
    for title, sources in ((MATCH, (*MEDIA, *COMMUNITY)), (CHIP, MEDIA)):
        for number, source in enumerate(sources):
            stream.add(title, NOW - HOUR + 60 * number, source)
    with LocalStack(FILES, start=NOW, data=folder, functions=["process", "detect", "report", "notify"]) as stack:
        stack.send(stream.bodies())
        stack.advance(NOW + 2 * TICK)
    return folder


def headlines(data, *options):
    report = json.loads(run_buzz("report", "--json", "--data", data, *options).stdout)
    return [story["headline"] for story in report["stories"]]


def test_the_settings_limit_the_stored_report_and_the_command_overrides_them(data):
    assert headlines(data) == [CHIP]
    assert headlines(data, "--category", "体育") == headlines(data, "--exclude-category", "Tech") == [MATCH]
    assert headlines(data, "--category", "tech, sports") == [MATCH, CHIP]


def test_a_subscriber_s_own_categories_replace_the_settings(data):
    emails = [path.read_text("utf-8") for path in (data / "outbox").iterdir()]
    for name, wanted, unwanted in (("fan", MATCH, CHIP), ("plain", CHIP, MATCH)):
        [digest] = [email for email in emails if f"To: {name}" in email and "Top story" in email]
        chosen, _, elsewhere = digest.partition("Big outside your subjects")
        assert wanted in chosen and unwanted not in chosen
        assert (unwanted in elsewhere) == (name == "fan")  # what the settings exclude stays out


def test_a_wrong_category_is_named(data, tmp_path):
    assert "no category tehc" in run_buzz("report", "--data", data, "--category", "tehc", expect=2).stderr
    both = run_buzz("report", "--data", data, "--category", "tech", "--exclude-category", "科技", expect=2)
    assert "both asked for and excluded" in both.stderr
    config = write_config(tmp_path / "config", buzz_yaml="report:\n  categories: [buisness]")
    assert "did you mean business" in run_buzz("report", "--data", data, "--config", config, expect=2).stderr

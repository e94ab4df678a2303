"""Each sample is a data folder as a release left it, made by scripts/format_sample.py. Never remake a released one."""

import json
import zipfile

import pytest

from buzz.adapters.stores.source_rows import source_health
from buzz.adapters.stores.stored_history import FOLD_KEY
from buzz.local.emulator.stack import LocalStack
from buzz.models.errors import BuzzError
from buzz.models.times import DAY, HOUR, from_iso
from tests.support.cli import ROOT, run_buzz
from tests.support.pipeline import archived, count_of, fold, folding_stack, item

SAMPLES = sorted((ROOT / "tests/formats").glob("*.zip"))
BURST_AT = from_iso("2026-03-10T07:40:00Z")
LEFT_AT = from_iso("2026-03-10T08:10:00Z")


@pytest.fixture(params=SAMPLES, ids=lambda sample: sample.stem)
def data(request, tmp_path):
    with zipfile.ZipFile(request.param) as sample:
        sample.extractall(tmp_path)
    return tmp_path


def test_there_is_a_sample_of_each_format():
    assert [sample.stem for sample in SAMPLES] == ["format-1", "format-2"]


def test_commands_read_it(data):
    assert "Kerrig" in run_buzz("report", "--data", data).stdout
    assert "Kerrig" in run_buzz("topic", "volcano", "--data", data).stdout
    assert "台风" in run_buzz("events", "list", "--data", data, "--from", "2026-03-10").stdout


@pytest.mark.parametrize("data", SAMPLES[:1], indirect=True)
def test_story_ids_from_before_the_book_lead_to_the_whole_story(data):
    path = data / "reports/latest.json"
    report = json.loads(path.read_text("utf-8"))
    first, second = report["stories"][:2]
    first["merged"].append(second["story"])
    path.write_text(json.dumps(report), "utf-8")
    story = json.loads(run_buzz("story", second["story"], "--json", "--data", data).stdout)
    assert story["story"] == first["story"] and story["item_count"] >= first["items"] + second["items"]


def test_the_stack_goes_on_from_it(data):
    functions = ["process", "detect", "report", "notify", "radar"]
    with LocalStack(None, data=data, start=LEFT_AT, functions=functions) as stack:
        assert count_of(stack, "volcano", BURST_AT) == 8
        assert source_health(stack.services)[0]["state"] == "healthy"
        before = archived(stack.services.bucket)
        article = next(row for row in before if row["message_id"] == "original")
        copy = item("copy-after-upgrade", "Another title", LEFT_AT, "elsewhere", content=article["content"])

        reply = fold(stack, item("burst0", at=LEFT_AT), copy)
        assert (reply["new"], reply["duplicates"], reply["reposts"]) == (3, 1, 1)
        added = {row["message_id"] for row in archived(stack.services.bucket) if row not in before}
        assert added == {"left-in-inbox", "left-in-queue", "copy-after-upgrade"}

        stack.advance(LEFT_AT + HOUR)
        assert stack.emails == []  # the story was told and the digest sent
        stack.move_clock(LEFT_AT + DAY)
        stack.advance(LEFT_AT + DAY)
        assert len(stack.emails) == 1
        assert json.loads(stack.services.bucket.get("reports/daily/2026-03-10.json"))["alerts"]


def test_a_row_from_a_newer_release_is_refused_by_name():
    with folding_stack() as stack:
        row = {"pk": {"S": FOLD_KEY}, "format": {"N": "99"}}
        stack.services.client("dynamodb").put_item(TableName=stack.services.state.name, Item=row)
        with pytest.raises(BuzzError, match="written by a newer buzz"):
            stack.run("detect")

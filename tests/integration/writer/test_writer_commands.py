"""The writer as a user of the commands meets it."""

import json
import time

import pytest

from buzz.models.times import iso
from tests.support.cli import records, run_buzz, write_config
from tests.support.model_server import TOKENS
from tests.support.writer import STORY


@pytest.mark.slow
def test_an_upload_is_written_up_and_its_tokens_are_shown(model, tmp_path, monkeypatch):
    monkeypatch.setenv("BUZZ_SECRET_KEY", "sk-1")
    model.reply = lambda *_: "SUMMARY: The <img src=x> bridge is [bold]shut. [1]"
    item = {"title": STORY, "content": "Engineers found a crack in it.", "url": "https://wire.example/1"}
    (tmp_path / "a.jsonl").write_text(json.dumps(item | {"channel": "media", "produced_at": iso(int(time.time()))}))
    config = write_config(tmp_path / "conf", buzz_yaml=f"writer: {{url: '{model.origin}', model: m, secret: key}}")
    data = "--data", tmp_path / "data"
    run_buzz("ingest", tmp_path / "a.jsonl", "--source", "wire", "--channel", "media", "--config", config, *data)

    assert model.requests[0][1]["authorization"] == "Bearer sk-1"
    (line,) = json.loads((tmp_path / "data/reports/latest.json").read_text("utf-8"))["written"]
    assert records(run_buzz("story", line["key"], "--json", *data).stdout)[0]["written"] == [line]
    assert "is [bold]shut. [1]\n[1] wire https://wire.example/1" in run_buzz("story", line["key"], *data).stdout
    assert "The &lt;img src=x&gt; bridge" in (tmp_path / "data/dashboard.html").read_text("utf-8")
    assert f"Writer: {TOKENS} of today's 200,000 tokens used." in run_buzz("status", *data).stdout
    assert "at most 200,000 tokens a day" in run_buzz("cost", "--config", config).stdout

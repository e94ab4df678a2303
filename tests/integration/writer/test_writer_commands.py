"""The writer as a user of the commands meets it."""

import json
import time

import pytest
import time_machine
from click.testing import CliRunner

from buzz.cli.main import buzz
from buzz.models.times import iso
from tests.support.cli import records, run_buzz, write_config
from tests.support.model_server import TOKENS
from tests.support.sites import START, Site, entry, rss
from tests.support.writer import STORY


def test_a_single_runs_digest_has_its_summaries(model, tmp_path):
    with Site() as site, time_machine.travel(START):
        site.pages["/feed"] = rss(entry(1, STORY, description="Engineers found a crack in it."))
        config = write_config(
            tmp_path / "conf",
            buzz_yaml=f"writer: {{url: '{model.origin}', model: m}}",
            sources_yaml=f"- {{name: wire, url: '{site.url}/feed'}}",
            subscribers_yaml="- {name: desk, email: desk@example.com, digest_times: ['03:00']}",
        )
        run_buzz("run", "--data", tmp_path / "data", "--config", config)
    (digest,) = (tmp_path / "data/outbox").glob("*.txt")
    assert "Something happened. [1]" in digest.read_text("utf-8")


def test_doctor_asks_the_model_and_names_the_fix(model, tmp_path):
    model.reply = lambda *_: (404, "no such model", {})
    writer = f"writer: {{url: '{model.origin}', model: m}}"
    config = write_config(tmp_path / "conf", buzz_yaml=writer, sources_yaml="[]", event_sources_yaml="[]")
    result = CliRunner().invoke(buzz, ["doctor", "--json", "--config", str(config), "--data", str(tmp_path / "none")])
    (finding,) = (one for one in records(result.stdout) if one["check"] == "model")
    assert (result.exit_code, finding["state"], finding["fix"]) == (1, "failed", "check writer.url and writer.model")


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

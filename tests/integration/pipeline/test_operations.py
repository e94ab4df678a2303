import json
import time
import zlib

import msgspec
import pytest

from buzz.adapters.aws.bucket import FolderBucket
from buzz.adapters.stores.config_store import CONFIG_KEY, pack_files
from buzz.adapters.stores.stored_history import FOLD_KEY, counts_key
from buzz.local.emulator.stack import LocalStack
from buzz.models.times import DAY, HOUR, hour_of
from buzz.stages.rebuild import send_as_history
from tests.faults.scenario import BURST
from tests.support.cli import records, run_buzz, write_config
from tests.support.pipeline import NOW, archived, count_of, folding_stack, item, rejected

RECENTLY = int(time.time()) - 2 * DAY


def opened(data, files=None):
    return LocalStack(files, data=data, functions=["process", "detect"])


def collect(data, *bodies, files=None):
    with opened(data, files or {"buzz.yaml": ""}) as stack:
        stack.send(body if isinstance(body, str) else json.dumps(body) for body in bodies)
        stack.drain()
        stack.run("detect")


def test_rebuild_restores_lost_counts_and_applies_todays_configuration(tmp_path):
    data = tmp_path / "data"
    collect(data, item("a", at=RECENTLY), item("b", "Harbour ferry delayed", at=RECENTLY))
    before = archived(FolderBucket(data))
    with opened(data) as stack:
        stack.services.state.delete(counts_key(hour_of(RECENTLY)))
        stack.services.state.delete(FOLD_KEY)
    config = write_config(tmp_path / "config", stopwords_txt="tunnel")
    assert "Sent 2 records" in run_buzz("rebuild", "--data", data, "--config", config).stdout
    with opened(data) as stack:
        assert (count_of(stack, "harbour", RECENTLY), count_of(stack, "tunnel", RECENTLY)) == (2, 0)
    assert archived(FolderBucket(data)) == before


def test_rebuild_seeds_a_new_stack_from_an_old_bucket(tmp_path):
    collect(tmp_path / "old", item("a", at=RECENTLY), item("b", "Glacier walk", at=RECENTLY - HOUR))
    config = write_config(tmp_path / "config", buzz_yaml="")
    run_buzz("rebuild", tmp_path / "old", "--data", tmp_path / "new", "--config", config)
    new = FolderBucket(tmp_path / "new")
    assert archived(new) == archived(FolderBucket(tmp_path / "old"))
    assert list(new.keys("aggregates/"))


def test_a_warm_function_rebuilds_with_a_configuration_pushed_a_moment_ago():
    with folding_stack() as stack:
        stack.send([json.dumps(item("a", "Glacier walk"))])
        stack.drain()
        stack.services.bucket.put(CONFIG_KEY, pack_files({"stopwords.txt": "tunnel"}))
        send_as_history(stack.services, [item("b")])
        stack.advance(NOW + HOUR)
        assert (count_of(stack, "harbour"), count_of(stack, "tunnel")) == (1, 0)


@pytest.mark.parametrize("as_history", [False, True])
def test_items_that_would_alert_do_not_as_history(as_history):
    old = [item(f"o{n}", f"Orchard report {n}", at=NOW - n * HOUR, source=f"s{n % 8}") for n in range(2, 20)]
    burst = [item(f"b{n}", title, at=NOW - n, source=f"s{n}") for n, title in enumerate(BURST)]
    with folding_stack() as stack:
        if as_history:
            send_as_history(stack.services, old + burst)
        else:
            stack.send(map(json.dumps, old + burst))
        stack.advance(NOW + HOUR)
        assert count_of(stack, "volcano") == len(BURST)
        assert bool(list(stack.services.bucket.keys("alerts/"))) != as_history


def test_redrive_retries_dead_letters_and_what_now_passes_and_keeps_the_rest(tmp_path):
    data, long = tmp_path / "data", item("long", at=RECENTLY, content="ferry " * 500)
    collect(data, long, "{oops", files={"buzz.yaml": "storage: {max_item_kb: 1}"})
    with opened(data, {"buzz.yaml": ""}) as stack:
        stack.services.queue("BUZZ_ITEM_DEAD_LETTERS").send([json.dumps(item("dead", "Glacier walk", at=RECENTLY))])

    assert "Would retry 1 dead letter and 1 item; 1 still" in run_buzz("redrive", "--data", data, "--dry-run").stdout
    assert archived(FolderBucket(data)) == []
    assert "Retried 1 dead letter and 1 item;" in run_buzz("redrive", "--data", data).stdout
    assert [row["message_id"] for row in archived(FolderBucket(data))] == ["dead", "long"]
    assert [kept.original for kept in rejected(FolderBucket(data))] == [b"{oops"]


def test_status_and_logs_show_backlog_dead_letters_and_what_was_set_aside(tmp_path):
    collect(tmp_path, item("a", at=RECENTLY), {"source": "x"})
    with opened(tmp_path) as stack:
        stack.services.queue("BUZZ_ITEM_DEAD_LETTERS").send(["{}"])
        stack.send(["{}", "{}"])

    stages = {row["stage"]: row for row in records(run_buzz("status", "--data", tmp_path, "--json").stdout)}
    assert stages["process"].items() >= {"backlog": 2, "dead_letters": 1, "set_aside": 1, "errors": 0}.items()
    assert stages["detect"]["last_work"]
    assert "process: 1 message failed five times" in run_buzz("status", "--data", tmp_path).stdout

    assert 'reason="produced_at is missing"' in run_buzz("logs", "process", "--data", tmp_path).stdout
    assert [row["stage"] for row in records(run_buzz("logs", "detect", "--data", tmp_path, "--json").stdout)] == [
        "detect"
    ]
    assert run_buzz("logs", "--source", "nobody", "--data", tmp_path).stdout == ""


def test_status_names_a_stage_whose_last_run_failed(tmp_path):
    with opened(tmp_path, {"buzz.yaml": ""}) as stack:
        stack.keep_going = True
        stack.services.bucket.put("inbox/0000000001-newer", zlib.compress(msgspec.msgpack.encode((99, []))))
        stack.run("detect")
    assert "detect: its last run failed" in run_buzz("status", "--data", tmp_path).stdout
    assert "ERROR" in run_buzz("logs", "--errors", "--data", tmp_path).stdout


def test_status_names_a_failing_index(tmp_path, monkeypatch):
    def full_disk(*_):
        raise OSError("no space left")

    monkeypatch.setattr("buzz.stages.index.Upkeep", full_disk)
    with opened(tmp_path, {"buzz.yaml": ""}) as stack:
        stack.keep_going = True
        stack.run("index")
    assert "index: its last run failed: OSError: no space left" in run_buzz("status", "--data", tmp_path).stdout


def test_config_push_stores_a_checked_folder(tmp_path):
    data = tmp_path / "data"
    collect(data)
    bad = write_config(tmp_path / "bad", buzz_yaml="language: fr")
    assert "buzz.yaml:1" in run_buzz("config", "push", bad, "--data", data, expect=2).stderr
    run_buzz("config", "push", write_config(tmp_path / "good", buzz_yaml="language: zh"), "--data", data)
    with opened(data) as stack:
        assert stack.services.config().settings.language == "zh"

import pytest

from tests.support.cli import records, run_buzz, write_records
from tests.support.planted import item_records


@pytest.mark.slow
def test_replay_agrees_with_backtest_and_its_output_can_be_explained(tmp_path):
    items, out = write_records(tmp_path / "items.jsonl", item_records()), tmp_path / "out"
    run_buzz("replay", items, "--out", out)
    (alert,) = records((out / "alerts" / "2026-03-02.jsonl").read_text("utf-8"))
    assert records(run_buzz("backtest", items).stdout) == [alert]
    assert alert["headline"] in run_buzz("explain", "volcano", "--data", out).stdout
    assert "suspected flood" in run_buzz("explain", "casino", "--data", out).stdout

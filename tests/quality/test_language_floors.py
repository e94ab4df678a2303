"""Joining across languages, with the real encoder, which `make tools` downloads."""

import json
import subprocess
import sys

import pytest

from tests.support.cli import ROOT, SHARED, run_buzz, write_config

MODEL = ROOT / ".tools/encoder"
SPAN = SHARED / "data/stories/zh-dev-b.json"
# There are 20 stories, so one more or less is chance.
LEAST_JOINED, MOST_WRONG = 0.55, 0.09


def scorer(*arguments):
    command = [sys.executable, SHARED / "bench/score_languages.py", *arguments]
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout


@pytest.mark.shared
@pytest.mark.skipif(not MODEL.exists(), reason="needs `make tools`")
def test_stories_are_joined_and_other_news_is_not(tmp_path):
    items, analysis = tmp_path / "items.jsonl", tmp_path / "analysis.jsonl"
    config = write_config(tmp_path / "config", buzz_yaml=f"timezone: Asia/Shanghai\nmeaning: {{model: '{MODEL}'}}")
    items.write_text(scorer("items", SPAN), "utf-8")
    analysis.write_text(run_buzz("analyze", items, "--config", config).stdout, "utf-8")

    scores = json.loads(scorer("score", SPAN, analysis))

    assert scores["joined"] >= LEAST_JOINED
    assert scores["wrong"] <= MOST_WRONG

"""Calling `buzz` as a user does, and writing its input."""

import json
from pathlib import Path

from click.testing import CliRunner

from buzz.cli.main import buzz

ROOT = Path(__file__).parents[2]
CASES = ROOT / "tests" / "cases"
SHARED = ROOT.parent / "shared"


def run_buzz(*args, expect=0, stdin=None):
    result = CliRunner().invoke(buzz, [str(arg) for arg in args], input=stdin, catch_exceptions=False)
    assert result.exit_code == expect, result.output
    return result


def records(text):
    return [json.loads(line) for line in text.split("\n") if line]


def write_records(path, rows):
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), "utf-8")
    return path


def write_config(folder, **files):
    """`buzz_yaml="..."` writes `buzz.yaml`."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / ".".join(name.rsplit("_", 1))).write_text(text, "utf-8")
    return folder

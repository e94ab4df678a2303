"""`buzz demo`."""

import time
from pathlib import Path

import click

from buzz.cli.common import FOLDER, config_option, load_config, say, with_progress
from buzz.cli.report import print_latest
from buzz.cli.target import Target
from buzz.config.config import SETTINGS_FILE
from buzz.local.demo import run_demo
from buzz.local.layout import OUTBOX
from buzz.local.scratch import clear_output


@click.command()
@click.option("--out", type=FOLDER, default="buzz-demo", show_default=True, help="Gets the reports and emails.")
@click.option("--language", type=click.Choice(["en", "zh"]), default="en", help="Of the report, without --config.")
@config_option
def command(out: Path, language: str, config_folder: Path | None) -> None:
    """Run the whole stack locally on generated sources, and print the report.

    It needs no AWS account and no network. With --config it uses your settings, but not your sources or channels.
    """
    files = load_config(config_folder).files
    if config_folder is None:
        files[SETTINGS_FILE] = f"language: {language}\n"
    clear_output(out, [config_folder])
    stack = run_demo(files, out, int(time.time()), with_progress)
    print_latest(Target(out, None, None))
    say(f"All of this is generated sample data. Its {len(stack.emails)} emails are in {out / OUTBOX}.")
    say(f"Next: `buzz open --data {out}` for the dashboard, `buzz events --data {out}`, or `buzz init` for your own.")

"""`buzz run`."""

import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import click

from buzz.cli.common import FOLDER, config_option, load_config, say, with_progress
from buzz.cli.read import report
from buzz.cli.target import DEFAULT_DATA
from buzz.config.problems import ConfigError
from buzz.local.emulator.layout import OUTBOX
from buzz.local.polls import Polls
from buzz.local.replay import count_replies
from buzz.local.rounds import open_folder, run_round
from buzz.models.errors import BuzzError
from buzz.models.times import MINUTE


@click.command()
@click.option("--data", type=FOLDER, default=DEFAULT_DATA, show_default=True, help="Where state is kept between runs.")
@click.option("--every", type=click.IntRange(1, 1440), metavar="MINUTES", help="Run again and again, until Ctrl-C.")
@config_option
def command(data: Path, every: int | None, config_folder: Path | None) -> None:
    """Poll your sources through the local stack and print the report.

    It needs no AWS account. Ticks missed since the last run are caught up, so once each morning is enough. Without
    --config, the configuration of the last run is used again.

    Example: buzz run --config my-config --every 15
    """
    files = load_config(config_folder).files if config_folder else None
    if not every:
        if failed := _round(data, files, None):
            raise BuzzError(f"the next run tries again; `buzz logs {failed[0]} --data {data}` shows more")
        return
    with suppress(KeyboardInterrupt):
        while True:
            next_round = time.time() + every * MINUTE
            _round(data, files, next_round)
            time.sleep(max(next_round - time.time(), 0))
            try:
                files = load_config(config_folder).files if config_folder else None
            except ConfigError as error:
                say(f"Keeping the last good configuration, because of {error}")


def _round(data: Path, files: Mapping[str, str] | None, next_round: float | None) -> list[str]:
    """The functions that failed. The folder is closed between rounds, so that other commands can use it."""
    with open_folder(data, files) as stack:
        stack.keep_going = True
        totals = count_replies(stack)
        polls = run_round(stack, with_progress, say, next_round=next_round)
    for message in dict.fromkeys(f"{function} failed: {error}" for function, error in stack.failures):
        say(message)
    click.get_current_context().invoke(report.command, data=data)
    say(f"Sources due: {polls.due}, polled: {polls.polled}. New items: {totals['new']:,}. Alerts: {totals['alerts']}.")
    _say_shortfalls(polls)
    if totals["rejected"]:
        say(f"Items set aside, in {data / 'rejected'}: {totals['rejected']:,}.")
    if stack.emails:
        say(f"Emails, written to {data / OUTBOX}: {len(stack.emails)}.")
    return [function for function, _ in stack.failures]


def _say_shortfalls(polls: Polls) -> None:
    if polls.failed:
        say(f"Failed, and `buzz sources` says why: {', '.join(polls.failed)}.")
    for reason, names in polls.left.items():
        say(f"Left for the next run ({reason}): {', '.join(names)}.")
    for gap in polls.gaps:
        say(f"A gap in {gap}.")
    if polls.gaps:
        say("Such a source is now due sooner; `buzz run --every 5` keeps up with it.")

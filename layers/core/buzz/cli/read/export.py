"""`buzz export`."""

from pathlib import Path

import click

from buzz.cli.common import say
from buzz.cli.read.options import FORMATS, out_option, span_options, word_option, write_rows
from buzz.cli.target import Target, target_options
from buzz.models.errors import WrongCall
from buzz.queries.export import KINDS, export


@click.command()
@click.argument("kind", type=click.Choice(KINDS, False), default="stories")
@target_options
@span_options("the latest report")
@click.option("--format", "form", type=click.Choice(["csv", "jsonl"], False), help="Default: by --out, else csv.")
@word_option
@out_option
def command(
    target: Target,
    kind: str,
    since: str | None,
    until: str | None,
    form: str | None,
    words: tuple[str, ...],
    out: Path | None,
) -> None:
    """Write records as CSV or JSON Lines.

    With a span, a report's records come from each daily report, with its date. `aggregates` has a line for each word
    and day, and `items` has the archive.

    \b
    buzz export keywords --since 30d --out keywords.csv
    """
    form = form or (FORMATS.get(out.suffix.lower()) if out else "csv")
    if form is None:
        raise WrongCall(f"{out} ends in neither .csv nor .jsonl; name it so, or give --format")
    write_rows(out, form, *export(target.stored(), kind, since, until, words))
    if out:
        say(f"Wrote {out}.")

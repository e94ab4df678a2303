"""`buzz topic`."""

import click
import msgspec

from buzz.briefing.scope import Scope
from buzz.cli.common import print_record, say
from buzz.cli.read.options import console, print_options, span_options, tag_option
from buzz.cli.target import Target, target_options
from buzz.queries.periods import read_span
from buzz.queries.reports import has_expired_hours, scoped_report
from buzz.render.terminal.topic import print_topic

_EXPIRED = "Items past storage.retention_days are left out here. `buzz history` and `buzz search` count them."


@click.command()
@click.argument("query", nargs=-1, required=True)
@target_options
@span_options("48h")
@tag_option
@print_options
def command(
    target: Target,
    query: tuple[str, ...],
    since: str | None,
    until: str | None,
    tags: tuple[str, ...],
    as_json: bool,
    language: str | None,
) -> None:
    """Drill into the items that hold every word of QUERY: their curve, sub-topics, stories and sources.

    \b
    buzz topic iPhone 17 --since 3d
    """
    data = target.stored()
    language = language or data.config.settings.language
    span = read_span(data, since or "48h", until)
    report = scoped_report(data, span, Scope(tags, (" ".join(query),)), language, covers="all")
    if has_expired_hours(data, span):
        say(_EXPIRED)
    if as_json:
        print_record(report)
    else:
        print_topic(msgspec.to_builtins(report), console(), language)

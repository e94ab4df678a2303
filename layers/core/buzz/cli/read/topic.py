"""`buzz topic`."""

from typing import Unpack

import click

from buzz.cli.common import print_record, say
from buzz.cli.read.options import console, filter_options, print_options, span_options
from buzz.cli.target import Target, target_options
from buzz.queries.periods import read_span
from buzz.queries.reports import answer, has_expired_hours
from buzz.queries.request import Filters, Request, read_scope
from buzz.render.terminal.report import print_topic

_EXPIRED = "Items past storage.retention_days are left out here. `buzz history` and `buzz search` count them."


@click.command()
@click.argument("query", nargs=-1, required=True)
@target_options
@span_options("48h")
@filter_options("word")
@print_options
def command(
    target: Target,
    query: tuple[str, ...],
    since: str | None,
    until: str | None,
    as_json: bool,
    language: str | None,
    **filters: Unpack[Filters],
) -> None:
    """Drill into the items that hold every word of QUERY: their curve, sub-topics, stories and sources.

    \b
    buzz topic iPhone 17 --since 3d
    """
    data = target.stored()
    language = language or data.config.settings.language
    span = read_span(data, since or "48h", until)
    filters["word"] = [" ".join(query)]
    request = Request(data.audience, span, read_scope(data, **filters), language=language, combined=True)
    report = answer(data, request).news
    if has_expired_hours(data, span):
        say(_EXPIRED)
    if as_json:
        print_record(report)
    else:
        print_topic(report, console(), language)

"""`buzz report`."""

from functools import partial
from zoneinfo import ZoneInfo

import click
import msgspec
from pydantic import TypeAdapter

from buzz.briefing.scope import Scope
from buzz.cli.common import print_record
from buzz.cli.read.options import console, print_options, tag_option, word_option
from buzz.cli.target import Target, target_options
from buzz.config.interests import CategoryNames, Interests
from buzz.queries.periods import read_day
from buzz.queries.reports import daily_report, scoped_report, span_of
from buzz.render.messages.digest import digest_text
from buzz.render.terminal.report import print_report


@click.command()
@target_options
@click.option("--date", "day", metavar="DAY", help="That day's report, in place of the latest.")
@tag_option
@word_option
@click.option("--category", "categories", multiple=True, help="Only stories of this category. May be repeated.")
@click.option("--exclude-category", "excluded", multiple=True, help="No stories of this category. May be repeated.")
@click.option("--routine", is_flag=True, help="Let routine stories, such as deals and puzzles, lead.")
@click.option("--full", is_flag=True, help="Every story in detail, however long that is.")
@click.option("--digest", is_flag=True, help="Print it as the email has it.")
@print_options
def command(
    target: Target,
    day: str | None,
    tags: tuple[str, ...],
    words: tuple[str, ...],
    categories: tuple[str, ...],
    excluded: tuple[str, ...],
    routine: bool,
    full: bool,
    digest: bool,
    as_json: bool,
    language: str | None,
) -> None:
    """Print the latest report, and below it the one on your own data.

    With --tag, --word or a category it is ranked anew within that scope.

    \b
    buzz report --stack buzz --tag tech
    buzz report --category tech --category business --digest
    """
    data = target.stored()
    settings = data.config.settings
    language = language or settings.language
    stored = daily_report(data, read_day(data, day)) if day else data.latest
    report, own = stored.document, stored.own
    if tags or words or categories or excluded or routine:
        interests = settings.report.interests(Interests(_named(categories), _named(excluded), routine))
        ranked = partial(scoped_report, data, span_of(data, stored.record.window), language=language)
        report = msgspec.to_builtins(ranked(Scope(tags, words, interests=interests)))
        own = own and msgspec.to_builtins(ranked(Scope(tags, words, interests=interests), covers="own"))
    own = own if own and (own["summary"]["items"] or own["summary"]["sick_sources"] or own["alerts"]) else None
    shown = [own] if own and not report["summary"]["items"] else [report, *filter(None, [own])]
    if as_json:
        # The top level is own data only where nothing else was asked for, so that a program can pass it on.
        print_record(own if tags and shown == [own] else report | {"own": own} if own else report)
    elif digest:
        subject, body = digest_text(shown, language, ZoneInfo(report["window"]["timezone"]))
        click.echo(f"{subject}\n\n{body}", nl=False)
    else:
        for number, half in enumerate(shown):
            click.echo("\n" * bool(number), nl=False)
            print_report(half, console(), language, settings.report.screen_keywords, full)


def _named(categories: tuple[str, ...]) -> frozenset[str]:
    return frozenset(TypeAdapter(CategoryNames).validate_python(list(categories)))

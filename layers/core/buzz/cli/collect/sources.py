"""`buzz sources`: each source's health, and adding feeds and packs."""

import time
from collections import Counter
from collections.abc import Iterable
from datetime import datetime, tzinfo
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click
from rich.console import Console
from rich.table import Table
from rich.text import Text

from buzz.adapters.files.source_packs import source_packs, sources_in
from buzz.adapters.http.preview import find_feed, read_file
from buzz.adapters.stores.config_store import read_folder
from buzz.adapters.stores.source_rows import source_health
from buzz.cli.common import FOLDER, INPUT_FILE, load_config, print_record, say
from buzz.cli.target import Target, target_options
from buzz.config.config import SOURCES_FILE
from buzz.config.problems import ConfigError
from buzz.config.sources import web_address
from buzz.models.errors import BadInput, BuzzError, WrongCall
from buzz.models.plural import n_of
from buzz.models.times import from_iso
from buzz.sources.feeds.additions import feed_entries, new_entries, with_entries
from buzz.sources.feeds.discovery import Subscription, read_opml
from buzz.sources.polling.health import SICK
from buzz.stages.config_checks import checked_config
from buzz.text.plain import one_line

_MAX_OPML_MB = 5
_COLOURS = {"healthy": "green", "gap": "yellow", "stale": "yellow", "blocked": "red", "failing": "red"}

_folder_option = click.option(
    "--config",
    "folder",
    type=FOLDER,
    envvar="BUZZ_CONFIG",
    help="The folder whose sources.yaml is added to. Without it, the entries are printed.",
)
_tag_option = click.option("--tag", "tags", multiple=True, help="A tag for each new source.")


@click.group(invoke_without_command=True)
@click.option("--json", "as_json", is_flag=True, help="One JSON line for each source.")
@target_options
def command(as_json: bool, target: Target) -> None:
    """Show each source's state, last success, interval and last error."""
    if click.get_current_context().invoked_subcommand:
        return
    with target.services(write=False) as services:
        health, zone = source_health(services), services.config().zone
    if as_json:
        for record in health:
            print_record(record)
    else:
        Console().print(_table(health, zone))


@command.command("add")
@click.argument("url", required=False)
@click.option("--pack", "packs", multiple=True, metavar="PACK", help="A ready list, such as en-tech. May be repeated.")
@click.option("--name", help="Its name in reports. Default: its host.")
@_tag_option
@_folder_option
def add(url: str | None, packs: tuple[str, ...], name: str | None, tags: tuple[str, ...], folder: Path | None) -> None:
    """Add the feed at URL, the one that the page at URL names, or the sources of a pack.

    Example: buzz sources add --pack zh-tech --config config
    """
    if packs and not (url or name):
        _add(sources_in(one for pack in packs for one in pack.split(",")), tags, folder)
        return
    if packs or not url:
        raise WrongCall("give either a URL, with --name if you like, or --pack; `buzz sources packs` lists the packs")
    try:
        url = web_address(url if "://" in url else f"https://{url}")
    except ValueError as error:
        raise WrongCall(f"URL {error}") from error
    feed, count = find_feed(url, load_config(folder), int(time.time()))
    say(f"Found a feed with {n_of(count, 'item')} at {feed}")
    _add_feeds([Subscription(name or (urlsplit(url).hostname or "").removeprefix("www."), feed)], tags, folder)


@command.command("import")
@click.argument("file", type=INPUT_FILE)
@_tag_option
@_folder_option
def import_opml(file: Path, tags: tuple[str, ...], folder: Path | None) -> None:
    """Add the feeds of a feed reader's OPML export. Its folders become tags."""
    try:
        if not (offered := list(read_opml(read_file(file, _MAX_OPML_MB)))):
            raise BadInput("it lists no feed: no outline has an xmlUrl")
    except BadInput as error:
        raise BadInput(f"{file}: {error}") from error
    _add_feeds(offered, tags, folder)


@command.command("packs")
@click.option("--json", "as_json", is_flag=True, help="One JSON line for each pack.")
def list_packs(as_json: bool) -> None:
    """List the ready packs of sources, by language and subject."""
    for pack, entries in source_packs().items():
        if as_json:
            print_record({"pack": pack, "sources": entries})
        else:
            click.echo(f"{pack:18}{', '.join(entry['name'] for entry in entries)}")


def _add_feeds(offered: Iterable[Subscription], tags: tuple[str, ...], folder: Path | None) -> None:
    entries, unusable = feed_entries(offered)
    for reason in unusable:
        say(f"Left out {reason}")
    _add(entries, tags, folder)


def _add(offered: Iterable[dict[str, Any]], tags: tuple[str, ...], folder: Path | None) -> None:
    entries, left_out = new_entries(offered, load_config(folder).sources if folder else (), tags)
    for reason in left_out:
        say(f"Left out {reason}")
    if entries and folder:
        _append(folder, entries)
    elif entries:
        click.echo(with_entries("", entries), nl=False)


def _append(folder: Path, entries: list[dict[str, Any]]) -> None:
    files = read_folder(folder)
    text = with_entries(files.get(SOURCES_FILE, ""), entries)
    try:
        checked_config(files | {SOURCES_FILE: text})
    except ConfigError as error:
        raise BuzzError(f"{SOURCES_FILE} is not a plain list; without --config the entries are printed") from error
    named = (path for path in folder.iterdir() if path.name.lower() in (SOURCES_FILE, "sources.yml"))
    path = next(named, folder / SOURCES_FILE)
    draft = path.with_suffix(".new")
    draft.write_text(text, "utf-8")
    draft.replace(path)
    say(f"Added {len(entries)} to {path}. A deployed stack gets them with `buzz config push`.")


def _table(health: list[dict[str, Any]], zone: tzinfo) -> Table:
    counts = Counter(source["state"] for source in health)
    caption = ", ".join(f"{count} {state}" for state, count in counts.most_common()) or "No source is polled."
    table = Table(box=None, pad_edge=False, caption=caption, caption_justify="left")
    for heading in ("Source", "Kind", "State", "Last success", "Interval", "Last error"):
        table.add_column(heading, overflow="fold", no_wrap=heading in ("State", "Last success", "Interval"))
    for source in sorted(health, key=lambda source: source["state"] not in SICK):
        success, minutes = source["last_success"], source["interval_minutes"]
        table.add_row(
            Text(one_line(source["name"])),
            Text(one_line(source["kind"])),
            Text(source["state"], _COLOURS.get(source["state"], "")),
            f"{datetime.fromtimestamp(from_iso(success), zone):%m-%d %H:%M}" if success else "never",
            f"{minutes} min" if minutes else "",
            Text(one_line(source["last_error"] or "")),
        )
    return table

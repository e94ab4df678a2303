"""`buzz config check` and `buzz config push`."""

from pathlib import Path

import click

from buzz.adapters.stores.config_store import push_files
from buzz.cli.common import FOLDER, load_config, say
from buzz.cli.target import Target, target_options
from buzz.config.config import Config
from buzz.models.errors import WrongCall
from buzz.stages.config_checks import retired_settings
from buzz.text.watch.doubtful_lines import lists_on_one_line

_DEFAULT_FOLDER = Path("config")
_folder_argument = click.argument("folder", type=FOLDER, required=False)


@click.group("config")
def command() -> None:
    """Check a configuration folder, or push it to a stack."""


@command.command()
@_folder_argument
@click.option("--config", "config_folder", type=FOLDER, envvar="BUZZ_CONFIG", help="The same as FOLDER.")
def check(folder: Path | None, config_folder: Path | None) -> None:
    """Name the file, line and cause of each mistake in FOLDER (default: config, else the bundled one)."""
    chosen = folder or config_folder or (_DEFAULT_FOLDER if _DEFAULT_FOLDER.is_dir() else None)
    click.echo(f"{chosen or 'The bundled configuration'} is fine: {_contents(_checked(chosen))}.")


@command.command()
@_folder_argument
@target_options
def push(folder: Path | None, target: Target) -> None:
    """Check FOLDER (default: config) and store it in the bucket. Functions use it within a minute.

    Example: buzz config push config --stack buzz
    """
    if not (target.stack or target.data.is_dir()):
        raise WrongCall("say where to: --stack NAME, or --data DIR for a local data folder that exists")
    chosen = folder or target.config_folder or _DEFAULT_FOLDER
    config = _checked(chosen)
    if not config.files:
        raise WrongCall(f"{chosen} holds no configuration files; `buzz init {chosen}` writes them")
    with target.services() as services:
        push_files(services.bucket, config.files)
    say(f"Pushed {chosen} to {target.stack or target.data}: {_contents(config)}.")


def _checked(folder: Path | None) -> Config:
    config = load_config(folder)
    for warning in (*lists_on_one_line(config), *retired_settings(config)):
        say(str(warning))
    return config


def _contents(config: Config) -> str:
    return f"{len(config.sources)} sources, {len(config.subscribers)} subscribers, {len(config.files)} files"

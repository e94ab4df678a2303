"""`buzz events`: the event radar."""

import click

from buzz.cli.events import files as events_files
from buzz.cli.events import views as events_views
from buzz.cli.events.forecast import forecast
from buzz.cli.events.kept import kept


@click.group(commands=[*events_views.COMMANDS, forecast, kept, *events_files.COMMANDS])
def command() -> None:
    """List events, and forecast the demand that they bring. Attendance and impact are estimates."""

"""`buzz follow`."""

from buzz.cli.feedback.marks import preference_command

command = preference_command("follow", "Get an alert for each turn of a story, whatever the bar or budget.")

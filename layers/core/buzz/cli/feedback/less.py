"""`buzz less`."""

from buzz.cli.feedback.marks import preference_command

command = preference_command("less", "Rank stories like this one lower for a subscriber.")

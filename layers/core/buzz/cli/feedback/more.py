"""`buzz more`."""

from buzz.cli.feedback.marks import preference_command

command = preference_command("more", "Rank stories like this one higher for a subscriber.")

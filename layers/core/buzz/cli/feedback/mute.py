"""`buzz mute`."""

from buzz.cli.feedback.marks import preference_command

command = preference_command("mute", "Hear no more of a story, under whatever id it goes on.")

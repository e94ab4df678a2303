"""Rewrites the tables at the end of docs/configuration.md from the settings' own descriptions."""

from pathlib import Path

from buzz.config.reference import settings_tables

page = Path(__file__).parents[1] / "docs/configuration.md"
introduction = page.read_text("utf-8").partition("### Top level")[0]
page.write_text(introduction + settings_tables() + "\n", "utf-8")

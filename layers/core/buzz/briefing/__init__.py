"""The analysis behind a report. Pure."""

"""Settings for reports."""

from buzz.config.section import Section


class ReportSettings(Section):
    """What a report holds."""

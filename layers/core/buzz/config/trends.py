"""Settings for heat, bursts, stories and alerts."""

from buzz.config.section import Section


class HeatSettings(Section):
    """How uses of a word add up to heat."""


class BurstSettings(Section):
    """Baselines and the buzz score."""


class StorySettings(Section):
    """How items are grouped into stories."""


class AlertSettings(Section):
    """When buzz alerts."""

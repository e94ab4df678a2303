"""Settings for the event radar."""

from buzz.config.section import Section


class EventSettings(Section):
    """How listings are merged and ranked."""

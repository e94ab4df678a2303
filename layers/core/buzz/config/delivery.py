"""Settings for subscribers, their channels and watch lists."""

from pydantic import Field

from buzz.config.section import Section


class Subscriber(Section):
    """One entry of `subscribers.yaml`."""

    name: str = Field(description="A unique name.")


class DeliverySettings(Section):
    """How messages are sent."""


class WatchSettings(Section):
    """How watch groups are matched and when they alert."""

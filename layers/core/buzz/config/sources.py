"""Settings for sources and polling."""

from pydantic import Field

from buzz.config.section import Section, ZoneName
from buzz.models.item import Channel


class Source(Section):
    """One entry of `sources.yaml`."""

    name: str = Field(description="A unique name, shown in reports.")
    kind: str = Field("feed", description="How it is read.")
    url: str | None = Field(None, description="Its address.")
    channel: Channel = Field("media", description="media, community or own.")
    tags: tuple[str, ...] = Field((), description="Labels that reports and subscribers can be scoped to.")
    timezone: ZoneName | None = Field(None, description="The zone of its times that name none.")
    min_length: int | None = Field(None, ge=1, description="Shorter texts are not analysed. Overrides text.min_length.")


class FetchSettings(Section):
    """How sources are polled."""

"""Settings for cutting text and finding reposts."""

from pydantic import Field

from buzz.config.section import Section


class TextSettings(Section):
    """How text is cleaned and cut into words."""


class RepostSettings(Section):
    """When one item is a copy of another."""

    days: int = Field(3, ge=1, le=7, description="How many days apart a copy and its original may be.")

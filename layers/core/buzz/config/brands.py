"""Which watch groups are the user's own, and which are rivals."""

from pydantic import Field

from buzz.config.section import Section
from buzz.config.values import Names


class BrandSettings(Section):
    """How the watch groups stand to each other."""

    ours: Names = Field((), description="Your own brands' groups. In your own data, an item's stars count for these.")
    sets: dict[str, Names] = Field(
        {}, description="Sets of rivals, such as {Phones: [Acme, Zenith]}. Share of voice counts within a set."
    )

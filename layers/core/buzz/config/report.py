"""Settings for reports."""

from pydantic import Field

from buzz.config.section import Section


class ReportSettings(Section):
    """What a report holds."""

    hours: int = Field(24, ge=1, le=48, description="How many hours the latest report covers.")
    curve_hours: int = Field(48, ge=12, le=96, description="How many hours a curve covers.")
    stories: int = Field(15, ge=1, le=100, description="Most stories in a report.")
    keywords: int = Field(30, ge=1, le=200, description="Most keywords in a report.")
    screen_keywords: int = Field(10, ge=1, le=200, description="Keywords in the one-screen terminal report.")
    subtopic_words: int = Field(300, ge=20, le=1000, description="The strongest words that sub-topics are built from.")
    subtopic_link: float = Field(
        0.2, gt=0, le=1, description="The share of their items (Jaccard) that two words need in common to be linked."
    )

"""The layout of `buzz.yaml`."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from buzz.config.brands import BrandSettings
from buzz.config.delivery import DeliverySettings, WatchSettings
from buzz.config.events import EventSettings
from buzz.config.meaning import MeaningSettings
from buzz.config.report import ReportSettings
from buzz.config.reviews import ReviewSettings
from buzz.config.section import Section, ZoneName
from buzz.config.sources import FetchSettings
from buzz.config.storage import StorageSettings
from buzz.config.text import RepostSettings, TextSettings
from buzz.config.trends import AlertSettings, BurstSettings, ComplaintSettings, HeatSettings, StorySettings
from buzz.config.writer import WriterSettings


class Settings(Section):
    timezone: ZoneName | None = Field(
        None, description="Decides display, day boundaries and schedules. By default the stack's TimeZone, or UTC."
    )
    language: Annotated[Literal["en", "zh"], BeforeValidator(lambda name: str(name).lower())] = Field(
        "en", description="The language of reports and messages: en or zh."
    )
    fetch: FetchSettings = Field(default_factory=FetchSettings)
    text: TextSettings = Field(default_factory=TextSettings)
    reposts: RepostSettings = Field(default_factory=RepostSettings)
    heat: HeatSettings = Field(default_factory=HeatSettings)
    bursts: BurstSettings = Field(default_factory=BurstSettings)
    stories: StorySettings = Field(default_factory=StorySettings)
    meaning: MeaningSettings = Field(default_factory=MeaningSettings)
    alerts: AlertSettings = Field(default_factory=AlertSettings)
    report: ReportSettings = Field(default_factory=ReportSettings)
    brands: BrandSettings = Field(default_factory=BrandSettings)
    watch: WatchSettings = Field(default_factory=WatchSettings)
    complaints: ComplaintSettings = Field(default_factory=ComplaintSettings)
    reviews: ReviewSettings = Field(default_factory=ReviewSettings)
    delivery: DeliverySettings = Field(default_factory=DeliverySettings)
    events: EventSettings = Field(default_factory=EventSettings)
    writer: WriterSettings = Field(default_factory=WriterSettings)
    storage: StorageSettings = Field(default_factory=StorageSettings)

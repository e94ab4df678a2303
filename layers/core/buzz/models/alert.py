"""An alert on the news, on the weather or on a forecast."""

from collections.abc import Mapping
from typing import Any, ClassVar, Literal, Self

import msgspec
from msgspec import Struct

from buzz.models.side import Side
from buzz.models.times import from_iso, iso

Verdict = Literal["broad", "organic", "trending", "media", "pr", "coordinated", "thin"]
Priority = Literal["high", "normal"]

MOSTLY = 0.6  # of a story's items, for a verdict


def is_mostly_promotion(evidence: Mapping[str, Any]) -> bool:
    """Which of its two grounds a verdict of `pr` has. An older alert has no such count."""
    return bool(evidence.get("promotional_items", 0) >= MOSTLY * evidence.get("items", 0) > 0)


class Link(Struct, frozen=True):
    source: str
    headline: str
    url: str | None = None
    snippet: str = ""
    rating: int | None = None


class _Announced(Struct, frozen=True, kw_only=True):
    alert_id: str  # the same whenever the same alert is worked out again
    at: int
    kind: Literal["new", "update"]

    def record(self) -> dict[str, Any]:
        """The public JSON form."""
        return {**msgspec.to_builtins(self), "at": iso(self.at)}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        """Raises `msgspec.ValidationError` if it is not whole."""
        try:
            at = from_iso(record["at"])
        except (KeyError, TypeError, ValueError) as error:
            raise msgspec.ValidationError("`at` must be a time") from error
        return msgspec.convert({**record, "at": at}, cls)


class Alert(_Announced, frozen=True, kw_only=True):
    subject: Literal["story", "word", "watch", "complaints"]
    story: str
    message_id: str
    headline: str
    terms: list[str]  # as readers see them
    score: float
    sources: list[str]
    media_items: int
    community_items: int
    own_items: int
    verdict: Verdict
    verdict_evidence: dict[str, Any] = {}
    why: dict[str, Any] = {}  # the numbers behind the score
    links: list[Link] = []
    watch: list[str] = []  # labels of the watch groups that its items match
    angle: str = ""  # of the item that is shown
    category: str | None = None
    routine: bool = False
    priority: Priority = "normal"  # high: everyone would want it at once
    desks: list[str] = []  # whose choice it is; empty where it is for all
    languages: list[Side] = []  # if its story was joined across languages
    categories: list[str] = []  # all that apply, with `category` the first

    def __post_init__(self) -> None:
        if self.category and not self.categories:  # as in an older record
            msgspec.structs.force_setattr(self, "categories", [self.category])

    @property
    def hot_list(self) -> str | None:
        """The list, if the alert rests on nothing but one item's rank there."""
        is_lone = self.why.get("rank") and "words" not in self.why and len(self.sources) == 1
        return self.sources[0] if is_lone else None


class WeatherAlert(_Announced, frozen=True, kw_only=True):
    headline: str
    city: str | None = None
    province_wide: bool = False  # then `city` names the province
    event_id: str
    country: str | None = None
    hazard: str | None = None
    severity: str | None = None
    status: str | None = None
    start: str | None = None  # as the warning gives it, in its own zone
    end: str | None = None
    url: str | None = None
    airports: list[str] = []
    sources: list[str] = []
    unconfirmed: bool = False  # a disruption that is known from the news alone
    links: list[str] = []

    priority: ClassVar[Priority] = "normal"  # it is outside every budget, and waits out quiet hours


class Move(Struct, frozen=True):
    date: str
    before: int | float
    expected: int | float
    low: int | float
    high: int | float
    usual: int | float
    reason: str


class ForecastAlert(_Announced, frozen=True, kw_only=True):
    place: str
    city: str
    days: int  # how many have moved
    moves: list[Move]  # the largest, largest first

    priority: ClassVar[Priority] = "normal"  # as a weather warning's


AnyAlert = Alert | WeatherAlert | ForecastAlert


def alert_from(record: Mapping[str, Any]) -> AnyAlert:
    if "moves" in record:
        return ForecastAlert.from_record(record)
    return (WeatherAlert if "event_id" in record else Alert).from_record(record)

"""An alert on a trend or a watch group."""

from typing import Any, Literal

import msgspec
from msgspec import Struct

from buzz.models.side import Side
from buzz.models.times import iso

Verdict = Literal["broad", "organic", "media", "pr", "coordinated", "thin"]


class Link(Struct, frozen=True):
    source: str
    headline: str
    url: str | None = None
    snippet: str = ""
    rating: int | None = None


class Alert(Struct, frozen=True, kw_only=True):
    alert_id: str  # the same whenever the same alert is worked out again
    at: int
    kind: Literal["new", "update"]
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
    priority: Literal["high", "normal"] = "normal"  # high: everyone would want it at once
    desks: list[str] = []  # whose choice it is; empty where it is for all
    languages: list[Side] = []  # if its story was joined across languages

    def record(self) -> dict[str, Any]:
        """The public JSON form."""
        return {**msgspec.to_builtins(self), "at": iso(self.at)}

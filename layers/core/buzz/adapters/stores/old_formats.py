"""What formats 1 and 2 stored, in today's shapes. The stores decode through these, so that no other code knows them."""

from collections.abc import Mapping
from typing import Any

import msgspec

Document = dict[str, Any]


def without_odd_rating(line: bytes) -> bytes:
    """Format 1 archived a producer's own field of that name as it came, whatever it held."""
    return msgspec.json.encode({**msgspec.json.decode(line, type=Document), "rating": None})


def report_halves(report: Document) -> tuple[Document, Document | None]:
    """The news, and the own data that formats 1 and 2 put into the general report."""
    for story in report.get("stories", ()):
        story.setdefault("categories", [story["category"]] if story.get("category") else [])
    return _parted(report) if own_sources(report) else (report, None)


def own_sources(report: Mapping[str, Any]) -> set[str]:
    """Those that a general report should not hold."""
    rows = () if report["window"].get("covers") == "news" else report.get("sources", ())
    return {row["name"] for row in rows if row["channel"] == "own"}


def _parted(report: Document) -> tuple[Document, Document]:
    """The news, and all that may rest on own items. Words and watch groups were counted over both, so they go too."""
    public = {row["name"] for row in report["sources"]} - own_sources(report)
    stories = {story["story"] for story in report["stories"] if not story["own_items"]}
    is_news = {
        "stories": lambda row: row["story"] in stories,
        "angles": lambda row: row["story"] in stories,
        "languages": lambda row: row["story"] in stories,
        "samples": lambda row: row["about"] == "story" and row["key"] in stories,
        "written": lambda row: public.issuperset(row["sources"]),
        "alerts": lambda row: public.issuperset(row["sources"]),
        "sources": lambda row: row["name"] in public,
    } | dict.fromkeys(("keywords", "subtopics", "watch"), lambda row: False)
    news, own = ({**report, "window": {**report["window"], "covers": covers}} for covers in ("news", "own"))
    for name, test in is_news.items():
        rows = report.get(name, ())
        news[name], own[name] = list(filter(test, rows)), [row for row in rows if not test(row)]
    whole = report["summary"]
    for half, items, others in (
        (news, whole["items"] - whole["own_items"], ("own_items",)),
        (own, whole["own_items"], ("media_items", "community_items", "reposts")),
    ):
        names = {row["name"] for row in half["sources"]}
        half["summary"] = whole | dict.fromkeys(others, 0) | {"items": items, "alerts": len(half["alerts"])}
        half["summary"] |= {"sources": sum(row["items"] > 0 for row in half["sources"])}
        half["summary"] |= {
            key: [name for name in whole[key] if name in names] for key in ("busy_sources", "sick_sources")
        }
    news["summary"] |= {"conclusion": "", "gap": ""}
    return news, own

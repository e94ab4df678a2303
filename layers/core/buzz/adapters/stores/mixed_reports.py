"""Formats 1 and 2 put the user's own data into the general reports. It moves to `own/`, and nothing is lost."""

from collections.abc import Mapping
from datetime import date
from typing import Any

import msgspec

from buzz.adapters.aws.bucket import S3Bucket
from buzz.adapters.stores.report_store import OWN, aggregates_key, daily_key, read_aggregates, read_stored_report

Document = dict[str, Any]

_WEEKLY = "reports/brands/"


def own_sources(report: Mapping[str, Any]) -> set[str]:
    """Those that a general report should not hold."""
    rows = () if report["window"].get("covers") == "news" else report.get("sources", ())
    return {row["name"] for row in rows if row["channel"] == "own"}


def parted(report: Document) -> tuple[Document, Document]:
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


def part_day(bucket: S3Bucket, day: date) -> set[str]:
    """Returns the own sources that it found. The general report is written last, so it is safe to do again."""
    report = read_stored_report(bucket, day)
    if not (report and (sources := own_sources(report))):
        return set()
    lines, encode = list(read_aggregates(bucket, day)), msgspec.json.Encoder().encode_lines
    # A line names at most 63 sources an hour, so one that names none may be of any.
    if private := [line for line in lines if not (line.sources and sources.isdisjoint(line.sources))]:
        bucket.put(OWN + aggregates_key(day), encode(private))
        bucket.put(
            aggregates_key(day), encode([one for one in lines if one.sources and sources.isdisjoint(one.sources)])
        )
    for key in list(bucket.keys(_WEEKLY)):
        body = bucket.get(key) or b""
        if any(msgspec.json.encode(source) in body for source in sources):
            bucket.put(OWN + key, body)
            bucket.delete([key])
    news, own = parted(report)
    bucket.put(OWN + daily_key(day), msgspec.json.encode(own))
    bucket.put(daily_key(day), msgspec.json.encode(news))
    return sources

"""A report as it is published: flat JSON, with its sentences in the user's language."""

from collections.abc import Mapping
from typing import Any
from zoneinfo import ZoneInfo

import msgspec

from buzz.briefing.records import AlertRow, Report
from buzz.models.alert import Alert
from buzz.models.errors import BuzzError
from buzz.models.times import iso
from buzz.render.conclusion import conclusion, media_gap
from buzz.render.messages.complaints import complaint_subject
from buzz.render.phrases import Phrases
from buzz.render.reasons import why_now
from buzz.render.sentences import Sentences
from buzz.text.plain import one_line
from buzz.text.urls import web_link


def read_report(record: Mapping[str, Any]) -> Report:
    try:
        return msgspec.convert(record, Report)
    except msgspec.ValidationError as error:
        raise BuzzError(f"this buzz cannot read the report ({error}); was it written by a newer one?") from error


def alert_row(alert: Alert, language: str) -> AlertRow:
    """The flat form of a line of the alert log."""
    return AlertRow(
        at=iso(alert.at),
        kind=alert.kind,
        story=alert.story,
        message_id=alert.message_id,
        headline=complaint_subject(alert, "", Phrases(language)) if alert.why.get("over") else one_line(alert.headline),
        url=web_link(alert.links[0].url) if alert.links else None,
        terms=alert.terms,
        score=alert.score,
        sources=alert.sources,
        verdict=alert.verdict,
        why=why_now(alert, Phrases(language)),
        watch=alert.watch,
        alert_id=alert.alert_id,
        priority=alert.priority,
        hot_list=alert.hot_list,
    )


def add_sentences(report: Report, language: str) -> Report:
    sentences = Sentences(report, language, ZoneInfo(report.window.timezone))
    report.summary.conclusion = conclusion(sentences)
    report.summary.gap = media_gap(sentences)
    for story in report.stories:
        story.advice, story.verdict_reason = sentences.advice(story), sentences.verdict(story)
    return report


def report_schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(Report)}

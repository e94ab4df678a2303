"""Puts the week's summary of reviews in the outbox of each subscriber who asks for one."""

from collections.abc import Callable
from datetime import date
from functools import cache, partial
from typing import Any

import msgspec

from buzz.adapters.services import Services
from buzz.adapters.stores.outbox_rows import StoredOutbox, put_payload, read_outboxes
from buzz.delivery.outbox import Outbox
from buzz.delivery.readers import readers
from buzz.delivery.weekly import Issue, next_issue
from buzz.models.audience import Audience
from buzz.models.times import DAY
from buzz.queries.reviews import Budget, TooMuch, week_summaries
from buzz.queries.stored_data import StoredData
from buzz.render.phrases import Phrases
from buzz.render.reviews.message import too_much_document, week_document
from buzz.reviews.records import WeekSummary
from buzz.sources.records.messages import message_body

IN_REPORT_FUNCTION = Budget(hours=4000, size=200_000_000, reviews=50_000)

_Summaries = Callable[[Audience, date], list[WeekSummary]]


def send_due_review_summaries(services: Services, in_time: Callable[[], bool] = lambda: True) -> dict[str, Any]:
    """Once `in_time` is false, those that are left wait for the next tick."""
    now, config = services.now(), services.config()
    asking = [reader for reader in readers(config) if reader.subscriber.review_summary]
    owed = [
        (box, next_issue(box.reader, box.reader.subscriber.review_summary, box.value.reviews_until, now, config))
        for box in read_outboxes(services, asking)
    ]
    if not (due := [(box, issue) for box, issue in owed if issue.due <= now]):
        return {"idle_until": min((issue.due for _, issue in owed), default=now + DAY)}

    @cache  # subscribers with the same week and sources share a reading
    def summaries(audience: Audience, last: date) -> list[WeekSummary]:
        return week_summaries(StoredData.of(services, audience), last, budget=IN_REPORT_FUNCTION)

    queued, errors = 0, []
    for box, issue in due:
        try:
            queued += in_time() and _queue(services, box, issue, summaries)
        except Exception as error:  # the others still get theirs
            errors.append(error)
    if errors:
        raise errors[0]
    return {"review_summaries": queued}


def _queue(services: Services, box: StoredOutbox, issue: Issue, summaries: _Summaries) -> bool:
    """Nothing is sent while neither the week nor those before it have a review."""
    say, days = Phrases(box.reader.language), issue.periods.days(services.config().zone)
    try:
        found = summaries(box.reader.audience, days[-1])
        document = week_document(found, say) if found else None
    except TooMuch:
        document = too_much_document(days[0], days[-1], say)
    payload = put_payload(services, msgspec.to_builtins(document)) if document else None
    box.update(
        partial(Outbox.take_weekly, mark="reviews_until", payload=payload, until=issue.periods.end, now=services.now())
    )
    if payload:  # should this be lost, the sweep finds the summary
        services.outbox.send([message_body({"type": "digests"})])
    return payload is not None

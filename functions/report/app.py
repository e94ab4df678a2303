"""Every five minutes: rebuild the reports when they are due, then queue the digests and weekly reports that are."""

from contextlib import ExitStack
from typing import Any

from buzz.adapters.aws.observability import observed
from buzz.adapters.services import Services
from buzz.stages.report.digests import send_due_digests
from buzz.stages.report.publishing import report
from buzz.stages.report.weekly_brands import send_due_brand_reports
from buzz.stages.report.weekly_reviews import send_due_review_summaries

services = Services()

# One more day or digest of a busy stream can take a minute. With this much time left, half the timeout is to spare.
_RESERVE_MS = 220_000


@observed("report", services)
def handler(event: Any, context: Any) -> dict[str, Any]:
    def in_time() -> bool:
        return bool(context.get_remaining_time_in_millis() > _RESERVE_MS)

    replies: dict[str, dict[str, Any]] = {}
    with ExitStack() as afterwards:  # last in, first out; each is owed even if the one before it fails
        if event.get("digests", True):
            afterwards.callback(lambda: replies.update(reviews=send_due_review_summaries(services, in_time)))
            afterwards.callback(lambda: replies.update(brands=send_due_brand_reports(services, in_time)))
            afterwards.callback(lambda: replies.update(digests=send_due_digests(services, in_time)))
        replies["report"] = report(services, bool(event.get("force")), in_time)
    if all("idle_until" in reply for reply in replies.values()):
        return {"idle_until": min(reply["idle_until"] for reply in replies.values())}
    return replies

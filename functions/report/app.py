"""Every five minutes: rebuild the reports when they are due, then queue the digests that are."""

from typing import Any

from buzz.adapters.observability import observed
from buzz.adapters.services import Services
from buzz.stages.digests import send_due_digests
from buzz.stages.report import report

services = Services()


@observed("report", services)
def handler(event: Any, context: Any) -> dict[str, Any]:
    replies = {}
    try:
        replies["report"] = report(services, force=bool(event.get("force")))
    finally:  # a digest is owed even if the reports fail
        replies["digests"] = send_due_digests(services)
    if all("idle_until" in reply for reply in replies.values()):
        return {"idle_until": min(reply["idle_until"] for reply in replies.values())}
    return replies

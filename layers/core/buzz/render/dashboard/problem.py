"""The page that a reader gets in place of the one that they asked for."""

from buzz.models.errors import Reason
from buzz.render.dashboard.templating import Pages


def problem_page(pages: Pages, error: Exception, status: int, section: str = "") -> str:
    """An error without a `Reason` was not written for readers, so its English is only a detail for the owner."""
    say = pages.words.say
    reason, detail = say.reason(error), ""
    if not isinstance(next(iter(error.args), None), Reason) and (status >= 500 or say.language != "en"):
        reason, detail = say("Something went wrong. If that lasts, tell whoever runs buzz."), reason
    heading = say("There is nothing here") if status == 404 else say("That cannot be shown")
    return pages.document([pages.view("problem", section=section, heading=heading, reason=reason, detail=detail)])

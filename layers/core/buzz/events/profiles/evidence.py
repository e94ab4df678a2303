"""How a field of a profile was reached, kept so that a page can say it in its reader's language."""

from buzz.models.errors import Reason
from buzz.models.event import Event


def explain(event: Event, field: str, why: Reason) -> None:
    event.evidence[field] = str(why)
    if why.values:
        event.wording[field] = why.template, why.values
    else:  # the English is its own template
        event.wording.pop(field, None)

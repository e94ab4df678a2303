"""The pages' lists and tables as sheets, to download."""

from collections.abc import Iterable

from buzz.briefing.records import SourceRow
from buzz.render.wording import Wording
from buzz.render.workbook import Sheet, sheet_of


def sources(rows: Iterable[SourceRow], words: Wording) -> Sheet:
    say = words.say
    return sheet_of(
        say("Sources"),
        rows,
        {
            say("Source"): lambda row: row.name,
            say("Items"): lambda row: row.items,
            say("Usual"): lambda row: row.usual_items,
            say("State"): lambda row: row.state,
            say("Last success"): lambda row: row.last_success and words.local(row.last_success),
        },
    )

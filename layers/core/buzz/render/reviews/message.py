"""The week's summary of reviews, as an email, a chat message or in the terminal."""

from collections.abc import Iterator, Sequence
from datetime import date
from shlex import quote

import msgspec

from buzz.render.document import Block, Document, Line, block, entry, heading, labelled, quoted, section
from buzz.render.phrases import Phrases
from buzz.render.reviews.wording import n_reviews, rated, stars_text
from buzz.render.strings import dotted
from buzz.reviews.records import Change, WeekSummary
from buzz.reviews.vocabulary import theme_name


def week_document(summaries: Sequence[WeekSummary], say: Phrases) -> Document:
    """Of one or more sources."""
    subject = say("Reviews, {first} to {last}", first=summaries[0].first, last=summaries[0].last)
    blocks = [lines for summary in summaries for lines in _blocks(summary, say)]
    return Document(subject, blocks, {"type": "reviews", "sources": msgspec.to_builtins(summaries)})


def too_much_document(first: date, last: date, say: Phrases) -> Document:
    text = say("These weeks hold too much to sum up in a message. This gives the summary: ")
    lines = block(Line(text, command=f"buzz reviews --week --until {last}"))
    return Document(
        say("Reviews, {first} to {last}", first=first, last=last), [lines], {"type": "reviews", "sources": []}
    )


def _blocks(summary: WeekSummary, say: Phrases) -> Iterator[Block]:
    figures = dotted(n_reviews(summary.items, say), stars_text(summary.stars))
    before = dotted(say("before, {n:,g} a week", n=summary.items_before), stars_text(summary.stars_before))
    yield block(
        heading(say.labelled(summary.source, say.aside(figures, before if summary.weeks_before else ""))),
        _verdict(summary, say),
    )
    titles = {"new": say("New themes"), "growing": say("Growing"), "gone": say("Gone, or far fewer")}
    for kind, title in titles.items():
        yield from section(title, (_entry(change, say) for change in summary.changes if change.change == kind))
    if summary.items:
        commonest = say.join(f"{theme_name(theme, say.language)} {n:,}" for theme, n in summary.commonest.items())
        command = f"buzz reviews --source {quote(summary.source)} --since {summary.first} --until {summary.last}"
        yield block(labelled(say("Commonest themes"), commonest, say), Line(say("All themes: "), command=command))


def _verdict(summary: WeekSummary, say: Phrases) -> str:
    if not summary.items:
        return say("No reviews came in this week. If that is unexpected, check the source or the upload.")
    if not summary.weeks_before:
        return say("There is no earlier week to compare with yet.")
    return "" if summary.changes else say("A calm week: no theme changed by more than chance would explain.")


def _entry(change: Change, say: Phrases) -> Line:
    figures = dotted(n_reviews(change.items, say), stars_text(change.stars))
    text = say.aside(figures, say("before, {n:,g} a week", n=change.before))
    quotes = (quoted(say.aside(one.text, rated(one))) for one in change.quotes)
    return entry(say.labelled(theme_name(change.theme, say.language), text), *quotes)

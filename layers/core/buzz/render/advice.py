"""The reason, from the story itself, why it is worth following or is over."""

from buzz.briefing.outlook import UNLIKELY
from buzz.briefing.records import Report, Story
from buzz.models.times import HOUR, MINUTE, from_iso
from buzz.render.names import n_sources
from buzz.render.phrases import Phrases
from buzz.render.times import span_text

_LATELY = 4 * HOUR
_JOINING = 2  # sources


def advice_on(story: Story, report: Report, say: Phrases) -> str:
    """Empty unless the story has a reason that agrees with its outlook and its stage."""
    if story.outlook is None or not report.may_lead(story):
        return ""
    if story.stage == "fading":
        return _silence(story, say)
    return _movement(story, report, say) if story.outlook >= UNLIKELY and story.verdict not in ("thin", "pr") else ""


def _movement(story: Story, report: Report, say: Phrases) -> str:
    end = from_iso(report.window.end)
    # The first turn is the story itself.
    turns = sorted(from_iso(angle.at) for angle in report.angles_of(story.story) if angle.turn)[1:]
    if turns and end - turns[-1] <= _LATELY:
        return say("a new turn within {span}", span=span_text(-((turns[-1] - end) // MINUTE), say))
    joined = sum(end - from_iso(at) <= _LATELY for at in story.source_times)
    if joined < _JOINING:
        return ""
    span = span_text(_LATELY // MINUTE, say)
    return say("{sources} took it up within {span}", sources=n_sources(joined, say), span=span)


def _silence(story: Story, say: Phrases) -> str:
    """`latest_items` goes by activity, so a night or an outage is no silence."""
    empty = next((back for back, items in enumerate(reversed(story.curve)) if items), len(story.curve))
    silent = (empty - 1) * HOUR  # the last hour may have only just begun
    if story.latest_items or silent < _LATELY:
        return ""
    return say("nothing new for {span}", span=span_text(silent // MINUTE, say))

"""What has just happened: a report's turns across its stories, newest first."""

from typing import NamedTuple

from buzz.briefing.records import AlertRow, Angle, Report, Story


class LatestTurn(NamedTuple):
    told: Angle | AlertRow  # an alert stands for the turn of a story that is too small to be listed
    story: Story | None
    alerted: bool


def turns_in(report: Report) -> list[LatestTurn]:
    """Without those of suspected floods."""
    alerted = {alert.message_id for alert in report.alerts}
    turns = [
        LatestTurn(angle, story, angle.message_id in alerted)
        for story in report.real_stories()
        for angle in report.angles_of(story.story)
    ]
    listed = {name for story in report.stories for name in (story.story, *story.merged)}
    shown = {turn.told.message_id for turn in turns}
    # A report on some categories keeps the watch groups' alerts whatever their category.
    by_category = report.window.categories or report.window.exclude_categories
    alerts = (alert for alert in report.alerts if alert.story and not (alert.watch and by_category))
    others = {alert.message_id: alert for alert in alerts if alert.story not in listed}
    turns += [LatestTurn(alert, None, True) for name, alert in others.items() if name not in shown]
    return sorted(turns, key=lambda turn: turn.told.at, reverse=True)

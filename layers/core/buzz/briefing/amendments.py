"""Readers' corrections in a report that can no longer be ranked anew. Its order and counts stay as they were."""

from msgspec import structs

from buzz.briefing.records import Report, Story
from buzz.models.feedback import Feedback


def amended(report: Report, feedback: Feedback) -> Report:
    stories = [structs.replace(story) for story in report.stories]
    angles = [structs.replace(angle) for angle in report.angles]

    def listed(name: str) -> Story | None:
        return next((story for story in stories if name == story.story or name in story.merged), None)

    for mark in feedback.of("category", "split", "join"):
        story, other = listed(mark.story), listed(mark.other)
        if story and mark.kind == "category":
            story.category, story.categories = mark.category, [mark.category]
        elif story and story is other and mark.kind == "split":
            gone = {angle.message_id for angle in angles if angle.angle == mark.other}
            angles = [angle for angle in angles if angle.angle != mark.other]
            story.merged = [name for name in story.merged if name != mark.other]
            turns = [angle for angle in angles if angle.story == story.story]
            if turns and story.message_id in gone:
                lead = max(turns, key=lambda turn: turn.weight)
                story.headline, story.message_id, story.url = lead.headline, lead.message_id, lead.url
        elif story and other and story is not other and mark.kind == "join":
            higher, lower = sorted((story, other), key=lambda one: one.rank)
            higher.merged = [*higher.merged, lower.story, *lower.merged]
            stories.remove(lower)
            for angle in angles:
                angle.story = higher.story if angle.story == lower.story else angle.story
    angles.sort(key=lambda angle: angle.at)
    for rank, story in enumerate(stories, 1):
        story.rank, story.angles = rank, [angle.angle for angle in angles if angle.story == story.story]
    return structs.replace(report, stories=stories, angles=angles)

"""What has the language model written on a report or a story? With the writer off, nothing is read."""

from buzz.adapters.aws.bucket import ReadableBucket
from buzz.adapters.services import Services
from buzz.briefing.records import Report, Written
from buzz.briefing.timelines import Timeline
from buzz.config.config import Config
from buzz.models.times import from_iso


def last_written(services: Services) -> int:
    if not services.config().settings.writer.on:
        return 0
    from buzz.adapters.stores.writer_account import StoredAccount

    return StoredAccount(services).value.written_at


def written_for(bucket: ReadableBucket, config: Config, report: Report) -> list[Written]:
    if not config.settings.writer.on:
        return []
    from buzz.adapters.stores.drafts import read_drafts
    from buzz.briefing.writing.drafts import lines_for

    return lines_for(report, read_drafts(bucket, from_iso(report.window.start), from_iso(report.window.end)))


def written_on(bucket: ReadableBucket, config: Config, story: Timeline) -> list[Written]:
    if not config.settings.writer.on:
        return []
    from buzz.adapters.stores.drafts import read_drafts
    from buzz.briefing.writing.drafts import Name, lines_on

    names: list[Name] = [("story", story.story), ("headline", story.message_id)]
    names += [("headline", angle.message_id) for angle in story.angles]
    end = from_iso(story.items[-1].at)
    return lines_on(names, read_drafts(bucket, from_iso(story.items[0].at), end), end)

"""What a page shows of its reader's feedback."""

from dataclasses import dataclass

from buzz.models.feedback import Kind, Mark
from buzz.stories.book import StoryBook


@dataclass(frozen=True)
class Marks:
    book: StoryBook
    subscriber: str

    def on(self, story: str, kind: Kind) -> Mark | None:
        return next((mark for mark in self.of(kind) if self.book.story_of(story) in self.book.marked(mark)), None)

    def of(self, kind: Kind) -> list[Mark]:
        return self.book.feedback.of(kind, subscriber=self.subscriber)

"""Stories read back from their lasting records, for a story book that has lost or forgotten them."""

from collections.abc import Iterable, Mapping

from msgspec import structs

from buzz.briefing.timelines import Timeline
from buzz.models.times import from_iso
from buzz.stories.book import KnownStory, StoryBook
from buzz.text.language import language_of


def book_of(lines: Iterable[Timeline], book: StoryBook) -> StoryBook:
    """`book`, with the stories that only the lines know. The newest line comes first, as it knows a story best."""
    stories: dict[str, KnownStory] = {}
    placed: set[str] = set()
    languages: dict[str, str] = {}  # of the angles of joined stories
    joined, unmatched = [], []
    for line in lines:
        if line.languages:
            languages |= {angle.angle: language_of(angle.headline) for angle in line.angles}
            only = {headline for side in line.languages for headline in side.only}
            unmatched += [item.angle for item in line.items if item.headline in only]
        began_earlier = any(line.began < item.at for item in line.items[:1])
        if (line.aliases or began_earlier) and line.story not in placed and book.began(line.story) is None:
            angles = tuple(sorted(name for name in line.names - placed if book.began(name) is None))
            stories[line.story] = KnownStory(angles, from_iso(line.began), from_iso(line.items[-1].at))
            placed.update(angles)
            joined += [line.story] if line.languages else []
    parts = {name: part for story in joined for name, part in _by_language(story, stories[story], languages).items()}
    return book.with_stories(stories, StoryBook(stories, 0, tuple(joined), parts, tuple(unmatched)))


def _by_language(story: str, whole: KnownStory, languages: Mapping[str, str]) -> dict[str, KnownStory]:
    """The stories that it was joined from. An angle whose language is not recorded stays with the story's id."""
    own = languages.get(story) or next((languages[angle] for angle in whole.angles if angle in languages), "")
    same = tuple(angle for angle in whole.angles if languages.get(angle, own) == own)
    other = tuple(angle for angle in whole.angles if languages.get(angle, own) != own)
    parts = {story: same} | ({other[0]: other} if other else {})
    return {name: structs.replace(whole, angles=angles) for name, angles in parts.items()}

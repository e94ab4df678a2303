"""Groups items into stories as they come. A story keeps the id that its first item gave it."""

import hashlib
from collections.abc import Sequence

from buzz.config.config import Config
from buzz.models.entry import Entry
from buzz.trends.index import Doc, Index


def group_stories(entries: Sequence[Entry], config: Config) -> None:
    """Set `.story` on a closed list of entries."""
    docs = [Doc(entry) for entry in sorted(entries, key=lambda entry: entry.order)]
    index = Index(docs)
    for doc in docs:
        if not doc.entry.story:
            likeness, best = max(index.alike(doc), key=lambda pair: pair[0], default=(0, doc))
            doc.entry.story = best.entry.story if likeness >= config.settings.stories.likeness else story_id(doc.entry)


def story_id(first: Entry) -> str:
    return hashlib.sha256(first.id.encode()).hexdigest()[:12]

"""Which id each story has after its angles were merged or regrouped."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, filterfalse
from operator import countOf

from buzz.models.entry import Entry
from buzz.models.times import HOUR
from buzz.stories.book import KnownStory, StoryBook
from buzz.stories.core import core_ids
from buzz.stories.features import IN_ORDER, Doc

# A smaller group has not been shown as a story, so its id need not last.
LEAST_ITEMS = 3
MOST = 0.6
OPENING_ITEMS = 30
MAX_STORY_ANGLES = 5000
MAX_BOOK_ANGLES = 40_000


@dataclass
class _Draft:
    """A story of the next book."""

    angles: list[str] = field(default_factory=list)
    times: list[int] = field(default_factory=list)  # of the stories whose older angles it keeps
    ids: list[tuple[bool, int, str]] = field(default_factory=list)  # inherited; the one that survives sorts first


def revise(
    book: StoryBook,
    parts: Sequence[Sequence[str]],
    docs: Mapping[str, Sequence[Doc]],
    is_movable: Callable[[str], bool],
    told: Collection[str],
    regrouped_at: int,
) -> StoryBook:
    """The book in which each part, a list of angles, is a story. A story's angles that are not movable keep together.

    The part with most of a story's items inherits its id. Of several ids, one that was told survives, else the oldest.
    Angles and their `docs` are given oldest first.
    """
    places: dict[str, int] = {}
    holdings: dict[str, dict[int, int]] = defaultdict(dict)  # each story's items, by part
    leads = []
    for place, part in enumerate(_changed(book, parts, docs, told)):
        places.update(dict.fromkeys(part, place))
        stories: dict[str, int] = defaultdict(int)
        for story, members in zip(book.stories_of(part), map(docs.__getitem__, part), strict=True):
            stories[story] += len(members)
        for story, count in stories.items():
            holdings[story][place] = count
        leads.append(max(stories, key=stories.__getitem__))

    drafts: dict[int | str, _Draft] = defaultdict(_Draft)
    for story, held in holdings.items():
        angles, known = book.angles_of(story), book.stories.get(story)
        seen = list(filter(places.__contains__, angles))
        movable, unseen = set(filter(is_movable, seen)), len(angles) - len(seen)
        lasting = story in told or sum(held.values()) >= LEAST_ITEMS or unseen > 0
        if unseen and len(held) > 1:  # they count for the parts that hold what came next
            earliest = sorted(seen, key=lambda angle: docs[angle][0].order)[:unseen]
            for angle in earliest:
                held[places[angle]] += unseen // len(earliest)
        heir, live = max(held, key=held.__getitem__), set(map(places.__getitem__, movable))
        # The last few items of an old story may stray into another. They must not take the whole of it along.
        follows = heir in live and countOf(map(places.__getitem__, seen), heir) >= MOST * len(angles)
        home = drafts[heir if follows or leads[heir] == story or len(movable) == len(angles) else story]
        if lasting:
            home.ids.append((story not in told, known.began if known else docs[story][0].entry.at, story))
        if known and unseen:
            home.angles += filterfalse(places.__contains__, angles)
            home.times += known.began, known.fed
        for angle in seen:
            place = places[angle]
            stays = place not in live or (angle == story and lasting)  # an id is one of its own angles
            draft = home if stays or (place == heir and angle not in movable) else drafts[place]
            draft.angles.append(angle)

    revised = dict(_finished(draft, docs, told) for draft in drafts.values() if len(draft.angles) > 1 or draft.ids)
    return book.succeeded(holdings.keys() & book.stories.keys(), revised, regrouped_at)


def _finished(draft: _Draft, docs: Mapping[str, Sequence[Doc]], told: Collection[str]) -> tuple[str, KnownStory]:
    """A stray item from before the story gives it neither its age nor, unless that was told, its id."""
    members = list(filter(None, map(docs.get, draft.angles)))
    times, ids = [*draft.times, *(own[-1].entry.at for own in members)], [name for *_, name in sorted(draft.ids)]
    began = min(draft.times, default=max(times))
    if not ids or any(own[0].entry.at <= began for own in members):
        first = _first_core_item(members)
        began = min(began, first.at)
        strays = {own[0].entry.angle for own in members if own[-1].entry.at < began}
        ids = [name for name in ids if name in told or name not in strays] or [first.angle]
    return ids[0], KnownStory(_bounded(draft.angles, ids[0], told), began, max(times))


def _first_core_item(angles: Sequence[Sequence[Doc]]) -> Entry:
    """Judged among the first items alone, since a story's words change as it goes on."""
    opening = sorted(chain.from_iterable(own[:OPENING_ITEMS] for own in angles), key=IN_ORDER)[:OPENING_ITEMS]
    entries = [doc.entry for doc in opening]
    if len(entries) < LEAST_ITEMS:
        return entries[0]
    core = core_ids(entries)
    return next((entry for entry in entries if entry.id in core), entries[0])


def _changed(
    book: StoryBook, parts: Sequence[Sequence[str]], docs: Mapping[str, Sequence[Doc]], told: Collection[str]
) -> Iterator[Sequence[str]]:
    """Most parts are just what the book says already."""
    holdings = [set(book.stories_of(part)) for part in parts]
    pieces = Counter(chain.from_iterable(holdings))
    for part, (story, *others) in zip(parts, holdings, strict=True):
        if others or pieces[story] > 1:
            yield part
        elif known := book.stories.get(story):
            if docs[part[0]][0].entry.at < known.began or any(docs[angle][-1].entry.at > known.fed for angle in part):
                yield part
        elif len(docs[story]) >= LEAST_ITEMS or story in told:
            yield part


def forget(book: StoryBook, oldest: int) -> StoryBook:
    """Without the stories that were last fed before a time. Where it is full, the smallest and oldest go too."""
    room, gone, listed = MAX_BOOK_ANGLES, [], book.stories.items()
    is_full = sum([len(known.angles) for _, known in listed]) > room
    for story, known in sorted(listed, key=_worth, reverse=True) if is_full else listed:
        if known.fed < oldest or len(known.angles) > room:
            gone.append(story)
        else:
            room -= len(known.angles)
    return book.succeeded(gone, {}, book.regrouped_at)


def _worth(listed: tuple[str, KnownStory]) -> tuple[float, str]:
    story, known = listed
    return known.fed + HOUR * min(len(known.angles), 24), story


def _bounded(angles: Sequence[str], story: str, told: Collection[str]) -> tuple[str, ...]:
    """Ids begin with their day, so the latest stay."""
    needed = {story, *filter(told.__contains__, angles)}
    return (*sorted(needed), *sorted(filterfalse(needed.__contains__, angles))[-MAX_STORY_ANGLES:])

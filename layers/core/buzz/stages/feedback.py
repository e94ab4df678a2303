"""Takes a reader's feedback on a story, from any door: checks it against what they may see, and stores it."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from msgspec import structs

from buzz.adapters.stores.feedback_store import change_feedback
from buzz.adapters.stores.story_book import read_book
from buzz.briefing.account import StoryAccount
from buzz.briefing.records import Story
from buzz.config.interests import category_name
from buzz.delivery.readers import Reader
from buzz.models.audience import PUBLIC
from buzz.models.entry import Tone
from buzz.models.errors import NotFound, Reason, WrongCall
from buzz.models.feedback import PREFERENCES, Kind, Mark
from buzz.models.times import DAY, from_iso
from buzz.queries.brands import watched_items
from buzz.queries.request import group_labels, no_category
from buzz.queries.stored_data import StoredData
from buzz.queries.story import story_account
from buzz.text.plain import one_line

MAX_ANGLES = 100  # of a marked story, the widest
MAX_NAMES = 2

_Fields = dict[str, Any]  # of a `Mark`


@dataclass(frozen=True)
class Wish:
    """Feedback as it is typed."""

    kind: Kind
    story: str
    other: str = ""  # split: an angle's or an item's id; join: a story's; stance: an item's
    category: str = ""
    group: str = ""
    stance: Tone = "neu"


def give(data: StoredData, reader: Reader, wish: Wish, now: int) -> Mark:
    """It takes the place of any mark that it contradicts. `data` must be as the giver may see it."""
    story, _, record = story_account(data, wish.story)
    fields: _Fields = {"story": story.story, "message_id": story.message_id, "headline": story.headline}
    match wish.kind:
        case "follow" | "mute":
            own: _Fields = {"angles": _widest(story)}
        case "more" | "less":
            own = _example(story, record)
        case "category":
            own = {"category": _category(data, wish.category), "span": _span(story), "angles": _widest(story)}
        case "split":
            own = _split(data, story, wish.other, now)
        case "join":
            own = _join(data, story, wish.other, now)
        case "stance":
            own = _stance(data, story, wish)
    mark = Mark(id="", kind=wish.kind, subscriber=reader.name, at=now, **fields | own)
    mark = structs.replace(mark, id=hashlib.sha256(repr(mark).encode()).hexdigest()[:8])
    # The story may have had another id when it was last marked.
    earlier = [one for one in marks_on(data, story.story, reader) if one.subject[0] == mark.subject[0]]
    change_feedback(data.bucket, lambda feedback: feedback.without(earlier).added(mark))
    return mark


def marks_on(data: StoredData, story: str, reader: Reader) -> list[Mark]:
    """The reader's preferences on a story, by any of its ids."""
    book = read_book(data.bucket)
    marks = book.feedback.of(*PREFERENCES, subscriber=reader.name)
    return [mark for mark in marks if book.story_of(story) in book.marked(mark)]


def undo(data: StoredData, name: str, among: Sequence[Mark] | None = None) -> Mark:
    """With `among`, only one of those."""
    marks = data.feedback.marks if among is None else among
    if not (found := [mark for mark in marks if mark.id == name.strip().lower()]):
        raise NotFound(Reason("there is no mark {name}", name=one_line(name, 40), advice="`buzz feedback` lists them"))
    change_feedback(data.bucket, lambda feedback: feedback.without(found))
    return found[0]


def _widest(story: StoryAccount) -> tuple[str, ...]:
    angles = sorted(story.angles, key=lambda angle: (angle.message_id != story.message_id, -angle.items))
    return tuple(angle.angle for angle in angles[:MAX_ANGLES])


def _example(story: StoryAccount, record: Story | None) -> _Fields:
    """Only the names that set it apart: a country or a leader is named in many stories."""
    names = [name for name in record.entities if name in record.words] or record.words[:1] if record else []
    if not (names or story.category):
        raise WrongCall(
            Reason("buzz knows neither a name nor a category in that story, so it cannot tell what is like it")
        )
    return {"names": tuple(names[:MAX_NAMES]), "category": story.category or ""}


def _category(data: StoredData, typed: str) -> str:
    if (name := category_name(typed)) not in data.config.categories:
        raise no_category(data.config, typed)
    return name


def _split(data: StoredData, story: StoryAccount, typed: str, now: int) -> _Fields:
    _refuse_expired(data, story, now)
    name = next((item.angle for item in story.items if item.message_id == typed), typed.strip().lower())
    if not (angle := next((one for one in story.angles if one.angle == name), None)):
        advice = "`buzz story ID --angles` lists them"
        raise WrongCall(Reason("{name} is no angle or item of that story", name=one_line(typed, 60), advice=advice))
    if not (rest := [one for one in story.angles if one is not angle]):
        raise WrongCall(Reason("that is all there is of the story"))
    times = [from_iso(item.at) for item in story.items if item.angle == name] or [from_iso(angle.at)]
    stays = story.story if name != story.story else max(rest, key=lambda one: one.items).angle
    shown = {"message_id": angle.message_id, "headline": angle.headline}
    return shown | {"story": stays, "other": name, "span": (times[0], times[-1])}


def _join(data: StoredData, story: StoryAccount, typed: str, now: int) -> _Fields:
    other = story_account(data, typed).account
    if other.story == story.story:
        raise WrongCall(Reason("they are one story already"))
    for one in (story, other):
        _refuse_expired(data, one, now)
    if _own_sources(data, story) != _own_sources(data, other):
        raise WrongCall(
            Reason("a story of your own data can join only another of the same source, as their readers differ")
        )
    firsts, lasts = zip(_span(story), _span(other), strict=True)
    larger, smaller = sorted((story, other), key=lambda one: -one.item_count)
    shown = {"message_id": smaller.message_id, "headline": smaller.headline}
    return shown | {"story": larger.story, "other": smaller.story, "span": (min(firsts), max(lasts))}


def _stance(data: StoredData, story: StoryAccount, wish: Wish) -> _Fields:
    labels = group_labels(data.config, [wish.group] if wish.group else ())
    found = [one for one in watched_items(data, story) if one.message_id == wish.other and one.group in labels]
    if not found:
        name, groups = one_line(wish.other, 60), ", ".join(labels)[:200]
        raise WrongCall(Reason("{name} is no item of that story that names {groups}", name=name, groups=groups))
    if len(found) > 1:
        groups = ", ".join(one.group for one in found)
        raise WrongCall(Reason("that item names {groups}; say which group you mean", groups=groups))
    item, at = found[0], from_iso(found[0].produced_at)
    shown = {"message_id": item.message_id, "headline": item.headline}
    return shown | {"group": item.group, "stance": wish.stance, "span": (at, at)}


def _span(story: StoryAccount) -> tuple[int, int]:
    return from_iso(story.items[0].at), from_iso(story.items[-1].at)


def _refuse_expired(data: StoredData, story: StoryAccount, now: int) -> None:
    if _span(story)[1] < now - (days := data.config.settings.storage.retention_days) * DAY:
        raise WrongCall(Reason("a story that ended over {n} days ago can no longer be regrouped", n=days))


def _own_sources(data: StoredData, story: StoryAccount) -> set[str]:
    with suppress(NotFound):
        story_account(data.seen_by(PUBLIC), story.story)
        return set()
    return set(story.sources)

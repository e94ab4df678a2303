"""Gives each item its angle: one fact, as it was told within some hours. An item never changes its angle."""

from collections.abc import Callable, Mapping
from itertools import islice

from buzz.config.config import Config
from buzz.models.entry import Entry
from buzz.models.times import HOUR
from buzz.stories.book import new_angle_id
from buzz.stories.crowds import Crowds
from buzz.stories.features import ByAngle, Doc
from buzz.stories.search import Alike, Search
from buzz.text.headline_forms import looks_ahead

ANGLE_SPAN = 6 * HOUR  # from its first item
TIGHTNESS = 2.1  # the cosine that an angle asks for, against `stories.likeness`
# Two long texts on one event share less of their words than two headlines do.
HEADLINE_TERMS, LENGTH_POWER = 12, 0.4
# Past this many terms a text is an article. The merging model knows headlines, so articles meet here, loosely.
ARTICLE_TERMS, ARTICLE_POWER = 30, 3
# An article that resembles several angles belongs to a genre, such as match reports, and must be closer to join one.
RIVALS, RIVAL_SHARE = 2, 0.25
TRIED = 5
SEARCHED_AHEAD = 500


def join_angles(search: Search, by_id: Mapping[str, Doc], by_angle: ByAngle, config: Config) -> None:
    """Each item of the run, in turn, joins its original's angle, a flood's or a close item's, or starts one."""
    least = TIGHTNESS * config.settings.stories.likeness
    crowds = Crowds(search.index)
    opened: dict[str, Doc] = {}

    def first_of(angle: str) -> Entry:
        return (by_angle[angle][0] if angle in by_angle else opened[angle]).entry

    for start in range(0, len(search.run), SEARCHED_AHEAD):
        docs = search.run[start : start + SEARCHED_AHEAD]
        crowded = {doc: word for doc in docs if (word := crowds.word_of(doc))}
        search.prepare([doc for doc in docs if doc not in crowded])
        for doc in docs:
            entry, word = doc.entry, crowded.get(doc, "")
            original = by_id.get(entry.repost_of or "")
            if original and original.entry.angle and original.side == doc.side:
                entry.angle = original.entry.angle
            elif word and (angle := crowds.angle_of(doc, word)):
                entry.angle = angle
            else:
                entry.angle = _closest_angle(doc, search.alike(doc), first_of, least) or new_angle_id(entry)
                if word:
                    crowds.note(doc, word)
            opened.setdefault(entry.angle, doc)


def _closest_angle(doc: Doc, alike: Alike, first_of: Callable[[str], Entry], least: float) -> str:
    if not alike or (alike[0][0] < least and len(doc.entry.terms) <= HEADLINE_TERMS):
        return ""
    timely = (pair for pair in alike if abs(doc.entry.at - first_of(pair[1].entry.angle).at) <= ANGLE_SPAN)
    for cosine, other in islice((pair for pair in timely if pair[1].side == doc.side), TRIED):
        shorter = min(len(doc.entry.terms), len(other.entry.terms))
        needed = least * min(1, HEADLINE_TERMS / shorter) ** LENGTH_POWER
        if shorter > ARTICLE_TERMS:
            rivals = islice((value for value, rival in alike if rival.entry.angle != other.entry.angle), RIVALS)
            loosened = needed * max((ARTICLE_TERMS / shorter) ** ARTICLE_POWER, 1 / TIGHTNESS)
            needed = min(needed, loosened + RIVAL_SHARE * sum(rivals) / RIVALS)
        if cosine >= needed and _is_one_fact(doc.entry, first_of(other.entry.angle)):
            return other.entry.angle
    return ""


def _is_one_fact(entry: Entry, first: Entry) -> bool:
    """An item is held against its angle's first one, since a chain of close items can lead anywhere."""
    # One shared word makes no angle, unless it is all that both say.
    needed = min(2, max(len(entry.terms), len(first.terms)))
    return len(set(entry.terms).intersection(first.terms)) >= needed and (
        entry.channel == "own" or looks_ahead(entry.headline) == looks_ahead(first.headline)
    )

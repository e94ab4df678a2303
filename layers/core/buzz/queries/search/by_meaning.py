"""Which stories does a query mean, in whichever language they were told?"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC
from typing import NamedTuple

import numpy as np

from buzz.adapters.stores.story_book import read_book
from buzz.adapters.stores.story_records import read_timelines, recorded_days
from buzz.briefing.timelines import StoryItem
from buzz.models.times import day_of
from buzz.queries.search.request import SearchRequest
from buzz.queries.stored_data import StoredData
from buzz.stories.languages.evidence import distinctive, unit
from buzz.stories.languages.linker import Encode
from buzz.stories.languages.openers import angle_openers
from buzz.text.language import language_of
from buzz.text.normalise import HAN
from buzz.text.search import SearchQuery
from buzz.text.watch.folding import folded

MAX_READ = 200_000  # items, of the latest days
MAX_COMPARED, HEADLINES = 1000, 4  # the largest stories, and the headlines of each
MAX_FOUND, MAX_HEADLINES = 10, 300
NAMED_SHARE = 0.3  # of a story's headlines in one language, for the words to name it
NEAR, NEARLY_BEST = 0.42, 0.15  # cosines
FAINT, CLEAR_LEAD = 0.2, 1.3  # the encoder knows some names only faintly, and then one story must stand out
OWN_WORD = 0.5  # how well a word must coincide with the found headlines, as an F score
_HAN_RUN, _WORD = re.compile(f"[{HAN}]+"), re.compile("[a-z]{3,}")

Part = list[StoryItem]  # a story's items in one language


class Meant(NamedTuple):
    """What a search should also find."""

    stories: int
    headlines: list[str]
    words: list[str]  # the other language's name for it, if it has a clear one


def what_is_meant(data: StoredData, search: SearchRequest, encode: Encode) -> Meant:
    query, parts = search.query, _parts(data, search)
    named = [key for key, part in parts.items() if _share_matching(query, part) >= NAMED_SHARE]
    joined = [(story, other) for story, _ in named for other in ("zh", "en") if (story, other) in parts]
    # Where the words themselves name stories, others that are merely alike would be noise.
    languages = {"zh", "en"} - {language for _, language in named}
    near = [
        key
        for language in sorted(languages)
        for key in _nearest(query.text, {k: v for k, v in parts.items() if k[1] == language}, encode, not named)
    ]
    found = [key for key in dict.fromkeys([*joined, *near]) if key not in named]
    headlines = list(dict.fromkeys(item.headline for key in found for item in parts[key]))[:MAX_HEADLINES]
    abroad = [item.headline for key in found if key[1] != language_of(query.text) for item in parts[key]]
    everywhere = [item.headline for part in parts.values() for item in part]
    words = _own_word(abroad, everywhere) if len(query.wanted) == 1 else []
    return Meant(len({story for story, _ in found}), list(map(_whole_words, headlines)), words)


def _parts(data: StoredData, search: SearchRequest) -> dict[tuple[str, str], Part]:
    """By story and language, the largest first."""
    book, parts, read = read_book(data.bucket), defaultdict(list), 0
    first, last = day_of(search.limits.span.start, UTC), day_of(search.limits.span.end - 1, UTC)
    for day in reversed(recorded_days(data.bucket)):
        if first <= day <= last and read < MAX_READ:
            for line in read_timelines(data.bucket, day):
                read += len(line.items)
                for item in line.items:
                    parts[book.story_of(line.story), language_of(item.headline)].append(item)
    return dict(sorted(parts.items(), key=lambda pair: -len(pair[1])))


def _share_matching(query: SearchQuery, part: Part) -> float:
    return sum(query.matches(folded(item.headline)) for item in part) / len(part)


def _nearest(text: str, parts: Mapping[tuple[str, str], Part], encode: Encode, faint: bool) -> list[tuple[str, str]]:
    keys = [key for key, part in parts.items() if len(part) > 1][:MAX_COMPARED]
    if not keys:
        return []
    headlines = [[item.headline for item in angle_openers(parts[key])[:HEADLINES]] for key in keys]
    vectors = encode([text, *(headline for some in headlines for headline in some)])
    centres = unit(np.add.reduceat(vectors[1:], np.cumsum([0, *map(len, headlines[:-1])])))
    usual = centres.mean(axis=0)  # a short query leans towards it more than a story does
    cosines = distinctive(centres, centres) @ distinctive(vectors[0], centres * (vectors[0] @ usual) / (usual @ usual))
    places = np.argsort(-cosines)[:MAX_FOUND]
    best, *rest = cosines[places].tolist()
    if faint and rest and max(FAINT, CLEAR_LEAD * rest[0]) <= best < NEAR:
        return [keys[places[0]]]
    return [keys[place] for place in places if cosines[place] >= max(NEAR, best - NEARLY_BEST)]


def _own_word(found: Sequence[str], everywhere: Sequence[str]) -> list[str]:
    """The word that most of the found headlines hold, and few others. It finds the items that no story took in."""
    uses = Counter(word for headline in found for word in set(_words(folded(headline))))
    common = [word for word, count in uses.items() if count >= max(3, OWN_WORD * len(found))]
    texts = list(map(folded, everywhere)) if common else []
    scores = ((2 * uses[word] / (len(found) + sum(word in text for text in texts)), len(word), word) for word in common)
    score, _, word = max(scores, default=(0, 0, ""))
    return [word] if score >= OWN_WORD else []


def _words(text: str) -> Iterator[str]:
    """A segmenter would cut a foreign name apart, so any two to six characters may be a word."""
    yield from _WORD.findall(text)
    for run in _HAN_RUN.findall(text):
        yield from (run[start : start + size] for size in range(2, 7) for start in range(len(run) - size + 1))


def _whole_words(headline: str) -> str:
    """A long headline was cut short in its record."""
    return re.sub(r"[A-Za-z0-9]*…$", "", headline)

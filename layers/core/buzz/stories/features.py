"""An item as grouping sees it: its words and Chinese characters, each with a strength."""

import re
import sys
import zlib
from collections.abc import Mapping, Sequence
from itertools import islice
from operator import attrgetter

from buzz.models.entry import IN_TITLE, Entry

MAX_FEATURES = 64
MAX_CHARACTERS = 40
TITLE, KEYWORD, BODY, PART = 4, 3, 2, 4
IS_PART = 1
IN_ORDER = attrgetter("order")
_OPENING = re.compile(r"[a-z]{5}")
_MODEL = re.compile(r"(\D+[0-9]+)[a-z]{3,}")  # with its grade, as in iphone17pro
# A toll or a title such as 731 is no term, but tells stories apart. Years and round numbers do not.
_FIGURE = re.compile(r"(?<![0-9A-Za-z.,])(?!19\d\d|20\d\d)\d[\d,.]+\d(?<!00)(?![0-9])")
_HAN = re.compile(r"[\u4e00-\u9fff]")


class Doc:
    __slots__ = ("entry", "features", "muted", "number", "order", "settled", "side", "titled")

    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self.titled = [term for term, bits in zip(entry.terms, entry.places, strict=True) if bits & IN_TITLE]
        self.features = _features(entry, self.titled)
        self.side = _side(entry)
        self.order = entry.order
        self.number = -1
        self.settled = False
        self.muted = False  # no evidence of a burst: backlog, blacklisted or part of a flood


ByAngle = Mapping[str, Sequence[Doc]]  # oldest first


def feature_code(feature: str) -> int:
    """The same in every process. Its lowest bit tells a part of a word from a word."""
    data = feature.encode(errors="replace")
    is_part = feature[-1] == "~" or (len(feature) == 1 and not feature.isascii())
    return (zlib.crc32(data) << 12 | zlib.crc32(data[::-1]) & 0xFFE) | is_part


def parts_of(text: str) -> list[str]:
    """Characters match names that were cut apart. A word's opening matches its other forms, and a model its line."""
    if not text.isascii():
        return _HAN.findall(text)[:MAX_CHARACTERS]
    return [f"{opening[0]}~"] if (opening := _OPENING.match(text)) else []


def _side(entry: Entry) -> int:
    """Items on different sides never share a story: the news, and for each own source its praise and the rest."""
    if entry.channel != "own":
        return 0
    is_praise = entry.rating >= 4 if entry.rating else entry.tone == "pos"
    return 2 * (zlib.crc32(entry.source.encode()) + 1) + is_praise


def _features(entry: Entry, titled: list[str]) -> dict[str, int]:
    if not entry.terms:
        return {}
    models = [found[1] for term in titled if (found := _MODEL.fullmatch(term))]
    features = dict.fromkeys([*titled, *models, *_FIGURE.findall(entry.headline)], TITLE)
    parts = _HAN.findall(entry.headline)[:MAX_CHARACTERS]
    parts += [part for term in features if term.isascii() for part in parts_of(term)]
    for terms, strength in ((entry.keywords, KEYWORD), (map(sys.intern, parts), PART), (entry.terms, BODY)):
        for term in terms:
            if term not in features:
                features[term] = strength
    return features if len(features) <= MAX_FEATURES else dict(islice(features.items(), MAX_FEATURES))

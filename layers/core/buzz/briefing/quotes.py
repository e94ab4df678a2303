"""Picks the items that tell a story best, and an extract from them."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Literal

from buzz.briefing.records import Sample
from buzz.models.entry import Entry
from buzz.models.times import iso
from buzz.stories.headlines import STATEMENT, statement_worth
from buzz.text.plain import one_line
from buzz.text.urls import web_link

HEADLINE_LENGTH = 200
EXTRACT_BYTES = 260
_SENTENCE_END = re.compile(r"[。！？]|(?<=[a-z]{3})[.!?](?= |$)")

# One hour's report quotes mostly the same items as the last.
link_of = lru_cache(1024)(web_link)


def varied(entries: Sequence[Entry], limit: int) -> list[Entry]:
    """The first entries that differ in headline and, as far as can be, in source."""
    headlines: dict[str, Entry] = {}
    for entry in entries:
        headlines.setdefault(entry.headline, entry)
    sources: dict[str, Entry] = {}
    for entry in headlines.values():
        sources.setdefault(entry.source, entry)
    return list({entry.id: entry for entry in (*sources.values(), *headlines.values())}.values())[:limit]


def extract_of(ranked: Sequence[Entry], profile: Mapping[str, float]) -> str:
    """The start of one of the best texts. Where there are only headlines, those that add most to the first."""
    for entry in ranked[:5]:
        if len(entry.snippet) >= 20:
            return _whole_sentences(one_line(entry.snippet))
    said, chosen, room = set(ranked[0].terms), [], EXTRACT_BYTES
    statements = [entry for entry in ranked[1:] if entry.terms and statement_worth(entry.headline) >= STATEMENT]
    for _ in range(2):
        fitting = [entry for entry in statements if _size(entry.headline) <= room // 2 + 20]
        fresh = [entry for entry in fitting if len(said.intersection(entry.terms)) <= 0.6 * len(entry.terms)]
        if not fresh:
            break
        best = max(fresh, key=lambda entry: sum(profile.get(term, 0) for term in entry.terms if term not in said))
        chosen.append(one_line(best.headline))
        said.update(best.terms)
        room -= _size(best.headline) // 2
    return " / ".join(chosen)


def headline_of(entry: Entry) -> str:
    return one_line(entry.headline, HEADLINE_LENGTH)


def samples_of(
    about: Literal["story", "keyword", "subtopic", "watch", "free_angle"], key: str, entries: Sequence[Entry]
) -> list[Sample]:
    return [
        Sample(
            about=about,
            key=key,
            message_id=entry.id,
            story=entry.angle,
            source=entry.source,
            at=iso(entry.at),
            headline=headline_of(entry),
            snippet=one_line(entry.snippet, HEADLINE_LENGTH),
            url=link_of(entry.url),
        )
        for entry in entries
    ]


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


def _whole_sentences(text: str) -> str:
    short = text.encode()[:EXTRACT_BYTES].decode(errors="ignore")
    ends = [found.end() for found in _SENTENCE_END.finditer(short) if found.end() >= len(short) / 3]
    return short[: ends[-1]] if ends else short.rstrip("… ") + "…"

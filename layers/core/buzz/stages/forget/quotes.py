"""Which texts quote the items that go?

A quote may be cut, masked or marked up, so texts are compared by runs of three tokens. A run gives a text away if a
forgotten item has it and no other item of those days does: a repost keeps its headline, and a common word stays.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property

import msgspec

from buzz.adapters.aws.bucket import ReadableBucket
from buzz.adapters.stores import archive
from buzz.adapters.stores.damage import skipping_damage, unpacking
from buzz.models.order import Order
from buzz.models.times import DAY
from buzz.stages.forget.selection import Found
from buzz.text.search import searched_text, tokens

REACH_DAYS = 7  # so long after an item, an alert, a digest or a report may quote it
_EARLIER_DAYS = 3  # and so far before it lie the other items that they quote
_RUN = 3
_TELLING_LENGTH = 4  # of a word that gives a long text away by itself
_NOT_SAID = frozenset({"message_id", "source", "channel", "produced_at", "first_seen", "seen_at"})

_Run = tuple[str, ...]


class Quotes:
    """Each question reads the archive of the days around, so ask about many texts at once."""

    def __init__(
        self, bucket: ReadableBucket, order: Order, found: Collection[Found], beat: Callable[[], None]
    ) -> None:
        self._bucket, self._order, self._found, self._beat = bucket, order, found, beat
        self._days = {hour // DAY for hour in order.hours}

    def may_be_at(self, at: int) -> bool:
        """Whether something that was written then can quote them."""
        return any(at // DAY - before in self._days for before in range(REACH_DAYS + 1))

    def is_id(self, identity: str) -> bool:
        return self._order.holds(identity)

    def among_phrases(self, phrases: Iterable[str]) -> set[str]:
        """Of words, headlines, snippets and addresses."""
        distinct = set(phrases)
        return (distinct & self._urls) | self._giving_away({phrase: _runs(_tokens(phrase)) for phrase in distinct})

    def among_documents(self, documents: Iterable[str]) -> set[str]:
        """Of whole messages and files, which may also list single words."""
        cut = {document: _tokens(document) for document in documents}
        return self._giving_away(
            {
                document: _runs(words) | {(word,) for word in words if len(word) >= _TELLING_LENGTH}
                for document, words in cut.items()
            }
        )

    @cached_property
    def _urls(self) -> set[str]:
        return {one.item.url for one in self._found if one.item.url}

    def _giving_away(self, runs: dict[str, set[_Run]]) -> set[str]:
        asked, private = set[_Run]().union(*runs.values()), set[_Run]()
        for one in self._found if asked else ():
            self._beat()
            private |= asked.intersection(_runs_in(one.line))
        for line in self._other_lines() if private else ():
            private.difference_update(_runs_in(line))
            if not private:
                break
        return {text for text, own in runs.items() if not private.isdisjoint(own)}

    def _other_lines(self) -> Iterator[bytes]:
        days = {day + n for day in self._days for n in range(-_EARLIER_DAYS, REACH_DAYS + 1)}
        for key in self._bucket.keys(archive.ITEMS):
            if (hour := archive.hour_of_key(key)) is not None and hour // DAY in days:
                with skipping_damage(), unpacking(key):
                    for line in archive.each_line(self._bucket, key):
                        self._beat()
                        if not self.is_id(archive.place_of(line)[1]):
                            yield line


def strings_in(value: object) -> Iterator[str]:
    """Those among the values of a JSON document."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for part in value.values() if isinstance(value, dict) else value:
            yield from strings_in(part)


def ids_in(value: object) -> Iterator[str]:
    """The items that a JSON document names."""
    if isinstance(value, dict):
        yield from strings_in(value.get("message_id"))
    for part in value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ():
        yield from ids_in(part)


def _tokens(text: str) -> list[str]:
    return tokens(searched_text([text]))


def _runs(words: list[str]) -> set[_Run]:
    """A shorter text is one run."""
    return {tuple(words[n : n + _RUN]) for n in range(max(len(words) - _RUN + 1, 1))} - {()}


def _runs_in(line: bytes) -> Iterator[_Run]:
    said = [value for name, value in msgspec.json.decode(line).items() if name not in _NOT_SAID]
    for words in map(_tokens, strings_in(said)):
        for length in range(1, _RUN + 1):
            yield from zip(*(words[n:] for n in range(length)), strict=False)

"""Sentences in the reader's language."""

from collections.abc import Iterable, Mapping
from string import Formatter
from typing import Any

from buzz.render.report_phrases import REPORT_PHRASES

LANGUAGES = ("en", "zh")

Table = Mapping[str, tuple[str, str]]


class _Plurals(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if "|" not in format_spec:
            return format(value, format_spec)
        one, many = format_spec.split("|")
        return f"{value:,} {one if value == 1 else many}"


class Phrases:
    """Looks up a key in a table of (English, Chinese) pairs and fills in its values.

    >>> Phrases("en", {"seen": ("{n:item|items} seen", "共 {n} 条")})("seen", n=1)
    '1 item seen'
    """

    def __init__(self, language: str, table: Table = REPORT_PHRASES) -> None:
        self.language = language
        self._column = LANGUAGES.index(language)
        self._table = table

    def __call__(self, key: str, /, **values: object) -> str:
        phrase = self._table[key][self._column]
        return _Plurals().format(phrase, **values) if "|" in phrase else phrase.format_map(values)

    def or_itself(self, key: str) -> str:
        """For a value that a later release may add: without a phrase, it stands as it is."""
        return self(key) if key in self._table else key

    def join(self, names: Iterable[str]) -> str:
        return (", ", "、")[self._column].join(names)

    def sentences(self, sentences: Iterable[str]) -> str:
        return (" ", "")[self._column].join(sentence for sentence in sentences if sentence)

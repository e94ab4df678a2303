"""The user's groups of spellings that mean one thing."""

import re
from collections.abc import Iterator

from buzz.config.config import Config
from buzz.text.normalise import tidy
from buzz.text.watch.folding import folded
from buzz.text.words.phrase_finder import compact
from buzz.text.words.userlists import ALIASES_FILE, cells

_EQUALS = re.compile(r"=>?|->|→|:(?!\d)| / ")


def alias_groups(config: Config) -> Iterator[tuple[int, list[str]]]:
    """Each line's number and spellings. Reports show the first."""
    for number, line in config.lines(ALIASES_FILE):
        if spellings := cells(_EQUALS.sub("|", tidy(line))):
            yield number, spellings


class Aliases:
    def __init__(self, config: Config) -> None:
        groups = [list(dict.fromkeys(map(folded, spellings))) for _, spellings in alias_groups(config)]
        self._groups = {compact(spelling): group for group in groups for spelling in group}

    def __iter__(self) -> Iterator[str]:
        """Every spelling, without its spaces."""
        return iter(self._groups)

    def spellings(self, word: str) -> list[str]:
        """The word and its aliases, folded."""
        spelling = folded(word)
        return list(dict.fromkeys([spelling, *self._groups.get(compact(spelling), ())]))

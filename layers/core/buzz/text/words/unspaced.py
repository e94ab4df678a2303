"""The words of a query that was typed without spaces, such as 小米召回.

jieba takes seconds to load, so only the few lines of its dictionary that bear on the query are read.
"""

import math
import re
from collections.abc import Collection
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

from buzz.text import bundled
from buzz.text.normalise import HAN, is_han

_SHORTEST = 4  # characters; fewer are taken for one word
_LONGEST_WORD = 12
_LOG_TOTAL = math.log(60_000_000)  # of the counts in jieba's dictionary
_LISTED_COUNT = 3000
_RUNS = re.compile(f"[{HAN}]+|[^{HAN}]+")
_GRAMMAR = "的了和与及跟在被是或"
_MEASURES = "年月日号岁万亿元人名个级届次款寸"
# Over the letters that `_kind` gives. It keeps together 9月18日, A股, a name that no dictionary has, and 小米17.
_TOGETHER = re.compile(r"(?:9m|a[hm])+|(?:W|[hm]+)(?:9(?!m)|a(?![hm]))?|.")


def words_in(typed: str, listed: Collection[str] = ()) -> list[str]:
    """Of a folded text. `listed` are the user's own words, which stay whole.

    >>> words_in("小米召回"), words_in("iphone17划痕"), words_in("小米17的价格"), words_in("人工智能")
    (['小米', '召回'], ['iphone17', '划痕'], ['小米17', '价格'], ['人工智能'])
    """
    runs = _RUNS.findall(typed)
    if len(typed) < _SHORTEST or typed in listed or not any(map(is_han, runs)):
        return [typed]
    counts = _counts(typed) | dict.fromkeys((*_names(), *listed), _LISTED_COUNT)
    atoms = [atom for run in runs for atom in (_likeliest(run, counts) if is_han(run) else [run])]
    kinds = "".join(map(_kind, atoms))
    return ["".join(atoms[found.start() : found.end()]) for found in _TOGETHER.finditer(kinds) if found[0] != "-"]


def _kind(atom: str) -> str:
    if is_han(atom):
        return "W" if len(atom) > 1 else "-" if atom in _GRAMMAR else "m" if atom in _MEASURES else "h"
    if not any(char.isalnum() for char in atom):
        return "-"
    return "9" if atom.replace(".", "").strip("-").isdecimal() else "a" if len(atom) == 1 else "L"


def _likeliest(run: str, counts: dict[str, int]) -> list[str]:
    best: list[tuple[float, list[str]]] = [(0, [])]  # for each beginning of the run
    for end in range(1, len(run) + 1):
        words = (run[start:end] for start in range(max(end - _LONGEST_WORD, 0), end))
        ways = ((best[end - len(word)], word) for word in words if word in counts or len(word) == 1)
        best.append(
            max((odds + math.log(counts.get(word, 1)) - _LOG_TOTAL, [*cut, word]) for (odds, cut), word in ways)
        )
    return best[-1][1]


@lru_cache(100)
def _counts(typed: str) -> dict[str, int]:
    jieba = find_spec("jieba")
    assert jieba and jieba.origin, "every function that takes a query has jieba"
    text = Path(jieba.origin).with_name("dict.txt").read_text("utf-8")
    return {word: int(count) for word, count in re.findall(rf"\n([{re.escape(typed)}]+) (\d+)", text)}


def _names() -> list[str]:
    entries = (entry for section in bundled.sections("names_zh").values() for entry in section)
    return [name for entry in entries for name in entry.split("|")]

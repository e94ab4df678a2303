"""Well-known performers, and how large a crowd each draws."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from buzz.models.event import Event
from buzz.text.normalise import HAN, LETTER, has_han, normalise

# Someone else plays the music, or the star is not there to sing.
_TRIBUTE = re.compile(
    "致敬|追忆|缅怀|(?<!周年)纪念|模仿|翻唱|金曲|名曲|作品|烛光|交响|主题|之歌|歌迷|歌友|粉丝|见面会|签[售唱]|应援|观影|电影|首映|"
    "直播|转播|停车|接驳|大巴|周边|快闪|"
    r"\b(?:tributes?|salute|covers?|coverband|candlelight|experience|symphon\w+|orchestra\w*|impersonator|celebrating|"
    r"(?:music|songs|hits|best) of(?! the )|(?:performed|played|sung) by|revival|reimagined|legacy|story|unofficial|"
    r"(?<!no )party|night(?!\s*(?:\d|one|two))|karaoke|sing.?along|trivia|brunch|bingo|laser|fans?|film|movie|"
    r"screening|parking|shuttle)\b"
)
_TRIBUTE_IN_TEXT = re.compile(r"致敬乐队|模仿秀|翻唱乐队|\b(?:tribute|covers?) (?:act|artist|band|show|concert)\b")
# In "Ultimate Coldplay" or "Nick Drake" the name is the end of another.
_AFTER_A_WORD = re.compile(
    rf"[{LETTER}](?<!presents)(?<!evening with)(?<! and)(?<!postponed)(?<!cancelled)(?<!canceled) *$"
)
_NAME_ENDS = re.compile(
    r"\s*(?:$|(?!'s\b)[^\w\s]|\d|演唱会|巡|世界|全国|个人|(?:live|in|at|world|tour|concert|the|asia|european|stadium)\b)"
)
_A_SHOW = re.compile(rf"^\s*(?:$|:|live\b)|\btour\b|[{HAN}]站")


@dataclass(frozen=True, slots=True)
class Performer:
    names: tuple[str, ...]  # one that ends in * is also a common word or name
    crowd: int  # of one night
    out_of_town: float | None = None
    is_own: bool = False  # from the planner's file

    @property
    def name(self) -> str:
        return self.names[0].removesuffix("*")

    @property
    def origin(self) -> str:
        return "event_overrides.yaml" if self.is_own else "the model-labelled table of performers"


class Performers:
    """Of two rows with one name, the later counts."""

    def __init__(self, rows: Iterable[Performer]) -> None:
        self._named = {name_key(name): (name, row) for row in rows for name in row.names if name_key(name)}
        names = sorted((name for name, _ in self._named.values()), key=len, reverse=True)
        self._pattern = re.compile("|".join(map(_spelling, names)))

    def find(self, event: Event, text: str) -> Performer | None:
        """The largest draw among those whom the title names as playing in person."""
        title = normalise(event.title)
        if event.category not in ("concert", "other") or is_tribute(title) or _TRIBUTE_IN_TEXT.search(normalise(text)):
            return None
        found = []
        for match in self._pattern.finditer(title):
            (name, row), before, after = self._named[name_key(match[0])], title[: match.start()], title[match.end() :]
            if event.category == "other" and (re.search(r"[^\W\d]", before) or not _A_SHOW.search(after)):
                continue
            if _stands_alone(name, before, after.removeprefix(normalise(event.city or ""))):
                found.append(row)
        return max(found, key=lambda row: row.crowd, default=None)


def is_tribute(title: str) -> bool:
    """The title is normalised."""
    return bool(_TRIBUTE.search(title))


def name_key(name: str) -> str:
    return re.sub(r"[\W_]+", "", normalise(name))


@cache
def bundled_performers() -> Sequence[Performer]:
    lines = files("buzz.events.profiles").joinpath("performers.tsv").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines if line[0] != "#")
    return [Performer(tuple(names.split("|")), int(crowd), float(share)) for names, crowd, share in rows]


@cache
def bundled_by_name() -> Mapping[str, Performer]:
    return {name_key(name): row for row in bundled_performers() for name in row.names}


def _spelling(name: str) -> str:
    """A pattern that allows any punctuation between its words, or between its Chinese characters."""
    parts = re.findall(rf"[{HAN}]|[^\W_{HAN}]+", normalise(name))
    spelled = r"[\W_]{0,3}".join(parts)
    return spelled if has_han(name) else rf"(?<![a-z]){spelled}(?![a-z]|(?<=\d)\d)"


def _stands_alone(name: str, before: str, after: str) -> bool:
    """Two characters open many Chinese names and words, so they are treated as a common name is."""
    if has_han(name):
        return len(name) > 2 or bool(_NAME_ENDS.match(after) or re.match(r"\s|[a-z]", after))
    if name.endswith("*") and (has_han(before[-1:]) or not (_NAME_ENDS.match(after) or has_han(after.lstrip()[:1]))):
        return False
    return not _AFTER_A_WORD.search(before)

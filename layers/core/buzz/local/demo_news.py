"""The demo's generated posts: everyday ones for the baselines, with stories planted among them."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from itertools import cycle
from typing import Any

import yaml

from buzz.models.times import HOUR, MINUTE

_MEAN_GAP = {"media": 2 * HOUR, "community": HOUR}  # between one source's everyday posts
_USERS = 400


@dataclass(frozen=True)
class Outlet:
    name: str
    language: str
    channel: str


@dataclass(frozen=True)
class Post:
    outlet: Outlet
    at: int
    title: str
    content: str = ""
    author: str = ""


class News:
    """The same posts each time, counted back from `end`."""

    def __init__(self, start: int, end: int) -> None:
        self._script = yaml.safe_load(files("buzz.local").joinpath("demo_news.yaml").read_text("utf-8"))
        self._random = random.Random(0)
        self.outlets = [
            Outlet(name, language, channel)
            for language, channels in self._script["sources"].items()
            for channel, names in channels.items()
            for name in names
        ]
        posts = [post for outlet in self.outlets for post in self._everyday(outlet, start, end)]
        posts += [post for story in self._script["stories"] for post in self._planted(story, end)]
        self.posts = sorted(posts, key=lambda post: post.at)

    def _everyday(self, outlet: Outlet, start: int, end: int) -> Iterator[Post]:
        parts = self._script["everyday"][outlet.language][outlet.channel]
        space = "" if outlet.language == "zh" else " "
        at = end
        while (at := at - int(_MEAN_GAP[outlet.channel] * self._random.uniform(0.3, 1.7))) > start:
            title = space.join(map(self._random.choice, parts)).strip()
            yield Post(outlet, at, title, author=self._author(outlet))

    def _planted(self, story: dict[str, Any], end: int) -> Iterator[Post]:
        own = [outlet for outlet in self.outlets if outlet.language == story["language"]]
        turns = {channel: cycle([outlet for outlet in own if outlet.channel == channel]) for channel in _MEAN_GAP}
        first, last = story["minutes"]
        for number, post in enumerate(story["posts"]):
            [(channel, title)] = post.items()
            minutes = first - (first - last) * (number / (len(story["posts"]) - 1)) ** story["pace"]
            outlet = next(turns[channel])
            yield Post(outlet, end - int(minutes * MINUTE), title, story.get("content", ""), self._author(outlet))

    def _author(self, outlet: Outlet) -> str:
        return f"sample-user-{self._random.randrange(_USERS)}" if outlet.channel == "community" else ""

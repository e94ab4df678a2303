"""The checks of `reviews` in `buzz.yaml` that need buzz's own themes."""

import difflib
from collections.abc import Iterator

from buzz.config.config import SETTINGS_FILE, Config
from buzz.config.problems import Problem
from buzz.config.reviews import ReviewSettings
from buzz.reviews.vocabulary import bundled_theme, chinese_names, name_key

_NEAR_MISS = 0.82

_Path = tuple[str | int, ...]


def check(config: Config) -> Iterator[Problem]:
    for path, cause in _faults(config.settings.reviews):
        yield config.document(SETTINGS_FILE).problem(("reviews", *path), cause)


def _faults(settings: ReviewSettings) -> Iterator[tuple[_Path, str]]:
    """A theme may stand in one place only: as a heading, under one `join`, or under `drop`."""
    places: dict[str, str] = {}
    named: list[tuple[_Path, str, str]] = [(("themes", name), name, "a theme of yours") for name in settings.themes]
    for name, theme in settings.themes.items():
        for n, word in enumerate(theme.words):
            if not name_key(word):
                yield ("themes", name, "words", n), f"{word[:40]!r} has no letter or digit"
        joined = ((n, one) for n, one in enumerate(theme.join) if _identity(one) != _identity(name))
        named += [(("themes", name, "join", n), one, f"joined to {name}") for n, one in joined]
    named += [(("drop", n), name, "dropped") for n, name in enumerate(settings.drop)]
    for path, name, place in named:
        close = difflib.get_close_matches(name.lower(), chinese_names(), n=1, cutoff=_NEAR_MISS)
        if not (key := _identity(name)):
            yield path, f"{name[:40]!r} has no letter or digit"
        elif key in places:
            yield path, f"{name} is already {places[key]}"
        elif close and isinstance(path[-1], int) and not bundled_theme(name):
            yield path, f"there is no theme {name}; did you mean {close[0]}?"
        places.setdefault(key, place)


def _identity(name: str) -> str:
    return name_key(bundled_theme(name) or name)

"""An item's labels as they are compared, and the filter on them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Self

from buzz.models.errors import Reason, WrongCall
from buzz.text.plain import one_line
from buzz.text.watch.folding import folded

MAX_LABELS, LABEL_LENGTH = 20, 60
VERSION = "version"
LABEL_HELP = "NAME=VALUE, such as version=5.2.1 or version=5.2.*"

_VERSION_NAMES = re.compile("(app|review|reviewcreated)?version(name|number)?|(应用|软件|app)?版本号?")
_NEXT_CONDITION = re.compile(",(?=[^,=]+=)")


def short_labels(given: Mapping[str, object]) -> dict[str, str]:
    """Those that many items may share, such as a version."""
    texts = ((name, one_line(str(value))) for name, value in given.items() if isinstance(value, str | int | float))
    short = ((one_line(name, LABEL_LENGTH), text) for name, text in texts if 0 < len(text) <= LABEL_LENGTH)
    return dict(islice(short, MAX_LABELS))


def label_key(name: str) -> str:
    """
    >>> label_key("Store_Region"), label_key("App Version"), label_key("版本號")
    ('storeregion', 'version', 'version')
    """
    key = re.sub(r"[\s_-]", "", folded(name))
    return VERSION if _VERSION_NAMES.fullmatch(key) else key


@dataclass(frozen=True)
class LabelFilter:
    """Each name must have one of its values. An empty filter lets everything through."""

    wanted: tuple[tuple[str, frozenset[str]], ...] = ()

    @classmethod
    def read(cls, given: Sequence[str]) -> Self:
        """Commas part conditions and values. A value that itself holds a comma is found too."""
        wanted: dict[str, set[str]] = {}
        for condition in (part for text in given for part in _NEXT_CONDITION.split(folded(text))):
            name, _, value = map(str.strip, condition.partition("="))
            if not (name and value):
                raise WrongCall(
                    Reason("{text!r} is no label filter; write one like version=5.2.1", text=condition[:60])
                )
            wanted.setdefault(label_key(name), set()).update(map(str.strip, (value, *value.split(","))))
        return cls(tuple((name, frozenset(values)) for name, values in wanted.items()))

    def passes(self, labels: Mapping[str, str]) -> bool:
        return all(
            any(_is_among(folded(value), values) for name, value in labels.items() if label_key(name) == key)
            for key, values in self.wanted
        )


def _is_among(value: str, wanted: frozenset[str]) -> bool:
    return value in wanted or any(one.endswith("*") and value.startswith(one[:-1]) for one in wanted)

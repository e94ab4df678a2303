"""A configuration folder's files, parsed."""

from collections.abc import Iterator, Mapping
from typing import TypeVar
from zoneinfo import ZoneInfo

from buzz.config.delivery import Subscriber
from buzz.config.document import Document
from buzz.config.problems import ConfigError, Problem
from buzz.config.settings import Settings
from buzz.config.sources import Source

SETTINGS_FILE = "buzz.yaml"
SOURCES_FILE = "sources.yaml"
SUBSCRIBERS_FILE = "subscribers.yaml"

Named = TypeVar("Named", Source, Subscriber)


class Config:
    """Built from file names and their texts. A file that is absent is empty."""

    def __init__(self, files: Mapping[str, str], default_zone: str = "UTC") -> None:
        self.files = dict(files)
        problems: list[Problem] = []
        try:
            self.settings = self.document(SETTINGS_FILE).validate(Settings, {})
        except ConfigError as error:
            problems += error.problems
        try:
            self.sources = self._named(SOURCES_FILE, tuple[Source, ...])
        except ConfigError as error:
            problems += error.problems
        try:
            self.subscribers = self._named(SUBSCRIBERS_FILE, tuple[Subscriber, ...])
        except ConfigError as error:
            problems += error.problems
        if problems:
            raise ConfigError(problems)
        self.zone = ZoneInfo(self.settings.timezone or default_zone)
        self._sources = {source.name: source for source in self.sources}

    def source(self, name: str) -> Source | None:
        return self._sources.get(name)

    def zone_of(self, source_name: str) -> ZoneInfo:
        """The zone of a source's times that name none."""
        source = self.source(source_name)
        return ZoneInfo(source.timezone) if source and source.timezone else self.zone

    def document(self, file: str) -> Document:
        return Document(file, self.files.get(file, ""))

    def lines(self, file: str) -> Iterator[tuple[int, str]]:
        """A word list's numbered lines, without blank ones and comments."""
        for number, line in enumerate(self.files.get(file, "").splitlines(), 1):
            if (text := line.strip()) and not text.startswith("#"):
                yield number, text

    def _named(self, file: str, shape: type[tuple[Named, ...]]) -> tuple[Named, ...]:
        document = self.document(file)
        entries = document.validate(shape, ())
        first = {entry.name: n for n, entry in reversed(list(enumerate(entries)))}
        repeats = [
            document.problem((n, "name"), f"the name {entry.name} is used twice")
            for n, entry in enumerate(entries)
            if first[entry.name] != n
        ]
        if repeats:
            raise ConfigError(repeats)
        return entries

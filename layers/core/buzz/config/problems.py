"""Mistakes in the configuration, each with its place."""

from collections.abc import Iterable
from dataclasses import dataclass

from buzz.models.errors import WrongCall

MAX_SHOWN = 100
_MAX_CAUSE = 500  # it may quote what was typed


@dataclass(frozen=True, order=True)
class Problem:
    file: str
    line: int
    cause: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.cause[:_MAX_CAUSE]}"


class ConfigError(WrongCall):
    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = sorted(problems)
        super().__init__("\n".join(map(str, self.problems[:MAX_SHOWN])))

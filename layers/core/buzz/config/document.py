"""One YAML file as plain values that remember their lines."""

import difflib
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Any, TypeVar

import yaml
from pydantic import TypeAdapter, ValidationError

from buzz.config.problems import MAX_SHOWN, ConfigError, Problem
from buzz.config.section import snake_case

T = TypeVar("T")
Path = tuple[str | int, ...]

MAX_DEPTH = 20
MAX_VALUES = 200_000  # aliases can multiply a small file
# Web pages and input methods give these, which look like the space that YAML needs and are not.
_FALSE_SPACES = {"\u00a0": "no-break", "\u202f": "no-break", "\u2007": "no-break", "\u3000": "full-width"}
_FALSE_SPACE = re.compile(
    r"^(?:[ -]*+|[^#\n'\"]*?(?:[:,\[{] *+|(?<![SPACES])(?=[SPACES]++ *+(?:#|\r?$))))([SPACES])".replace(
        "SPACES", "".join(_FALSE_SPACES)
    ),
    re.M,
)


class Document:
    """Scalars stay text until a setting gives them a type, so `08:00` and `no` mean what was typed."""

    def __init__(self, file: str, text: str) -> None:
        self.file = file
        self._lines: dict[Path, int] = {}
        self._text = text
        if text.count("\n") + text.count(",") > MAX_VALUES:
            raise ConfigError([Problem(file, 1, f"more than {MAX_VALUES} lines and commas")])
        try:
            root = yaml.compose(text, yaml.SafeLoader)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise ConfigError(
                self._false_spaces or [Problem(file, line, f"not valid YAML: {error.problem}")]
            ) from error
        except yaml.reader.ReaderError as error:
            line = text.count("\n", 0, error.position) + 1
            raise ConfigError([Problem(file, line, "holds a control character; save it as UTF-8 text")]) from error
        except RecursionError as error:
            raise ConfigError([Problem(file, 1, f"nested deeper than {MAX_DEPTH} levels")]) from error
        self.value = None if root is None else self._read(root, (), root.start_mark.line + 1)

    def problem(self, path: Path, cause: str) -> Problem:
        """A problem at the line of `path`, or of the nearest value around it."""
        path = tuple(snake_case(part) if isinstance(part, str) else part for part in path)
        line = next((self._lines[path[:n]] for n in range(len(path), -1, -1) if path[:n] in self._lines), 1)
        return next((found for found in self._false_spaces if found.line == line), Problem(self.file, line, cause))

    def validate(self, shape: type[T], empty: object) -> T:
        adapter = TypeAdapter(shape)
        try:
            return adapter.validate_python(empty if self.value is None else self.value)
        except ValidationError as error:
            known = set(_field_names(adapter.json_schema()))
            faults = error.errors()[:MAX_SHOWN]
            problems = (self.problem(fault["loc"], _cause(fault, known)) for fault in faults)
            raise ConfigError(dict.fromkeys([*self._false_spaces, *problems])) from error

    @cached_property
    def _false_spaces(self) -> list[Problem]:
        """Named only beside a failure, since within a text they do no harm."""
        return [
            Problem(
                self.file,
                self._text.count("\n", 0, found.start()) + 1,
                f"holds a {_FALSE_SPACES[found[1]]} space (U+{ord(found[1]):04X}); type an ordinary space in its place",
            )
            for found in islice(_FALSE_SPACE.finditer(self._text), MAX_SHOWN)
        ]

    def _read(self, node: yaml.Node, path: Path, line: int) -> Any:
        self._lines[path] = line
        if len(path) > MAX_DEPTH or len(self._lines) > MAX_VALUES:
            raise ConfigError([self.problem(path, f"more than {MAX_DEPTH} levels or {MAX_VALUES} values")])
        if isinstance(node, yaml.SequenceNode):
            return [self._read(child, (*path, n), child.start_mark.line + 1) for n, child in enumerate(node.value)]
        if isinstance(node, yaml.MappingNode):
            return self._read_mapping(node, path)
        return None if node.tag.endswith(":null") else node.value

    def _read_mapping(self, node: yaml.MappingNode, path: Path) -> dict[str, Any]:
        inherited: dict[str, Any] = {}
        values: dict[str, Any] = {}
        for key, child in node.value:
            name, line = key.value, key.start_mark.line + 1
            if not isinstance(name, str):
                raise ConfigError([Problem(self.file, line, "a name must be plain text; put brackets in quotes")])
            if name in values:
                raise ConfigError([*self._false_spaces, Problem(self.file, line, f"{name} is given twice")])
            value = self._read(child, (*path, snake_case(name)), line)
            if name == "<<" and isinstance(value, dict):
                inherited |= value
            else:
                values[name] = value
        # A key with nothing after it, such as a section whose lines are all comments, keeps its default.
        return inherited | {name: value for name, value in values.items() if value is not None}


def _cause(fault: Any, known: set[str]) -> str:
    name = ".".join(part for part in fault["loc"] if isinstance(part, str) and part != "[key]")
    match fault["type"]:
        case "extra_forbidden":
            typed = str(fault["loc"][-1])
            close = difflib.get_close_matches(typed.lower(), known - {typed}, n=1)
            hint = "; check its indentation" if typed in known else f"; did you mean {close[0]}?" if close else ""
            return f"{name} is not a setting{hint}"
        case "missing":
            return f"{name} is missing"
        case "model_type" | "dict_type":
            message = "expected lines of the form `name: value`"
        case "tuple_type" | "list_type":
            message = "expected a list, as `[a, b]` or lines that start with `- `"
        case "value_error":
            message = str(fault["ctx"]["error"])
        case _:
            given = f", not {fault['input'][:60]!r}" if isinstance(fault["input"], str) else ""
            message = fault["msg"].replace("Input should", "should").partition(", unable to")[0] + given
    return f"{name}: {message}" if name else message


def _field_names(schema: dict[str, Any]) -> Iterator[str]:
    for part in (schema, *schema.get("$defs", {}).values()):
        yield from part.get("properties", {})

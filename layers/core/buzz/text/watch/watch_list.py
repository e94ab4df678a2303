"""Which watch groups an item belongs to."""

import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property

from buzz.config.config import Config
from buzz.config.problems import ConfigError, Problem
from buzz.text import bundled
from buzz.text.watch.folding import HasText, Matchable, folded, item_text, matchable
from buzz.text.watch.watch_file import WATCH_FILE, Group, Role, Rule, read_watch_file
from buzz.text.watch.word_finder import RULES, Spelling, WordFinder, without_hyphens
from buzz.text.words.aliases import Aliases
from buzz.text.words.patterns import MAX_PATTERNS, BoundedPattern


@dataclass(frozen=True)
class _Test:
    source: str | None
    finds: Callable[[Matchable], bool] | None
    clues: tuple[str, ...] = ()  # if there are any, one of them is in every text that passes, bar its hyphens

    def passes(self, text: Matchable) -> bool:
        return self.source in (None, text.source) and (self.finds is None or self.finds(text))


class WatchList:
    """The groups of `frequency_words.txt`. A broken line raises ConfigError."""

    def __init__(self, config: Config, file: str = WATCH_FILE) -> None:
        parsed = read_watch_file(config.files.get(file, ""), file)
        self.groups = parsed.groups
        self._config = config
        self._aliases = Aliases(config)
        rules = [*parsed.filters, *(rule for group in parsed.groups for rule in group.rules)]
        self._patterns = _compiled([rule for rule in rules if rule.is_pattern], file)
        self._filters = [self._test(rule) for rule in parsed.filters]
        self._groups = [(group.label, self._tests_by_role(group)) for group in parsed.groups]
        # Most items hold no watch word, and one search tells so for all the groups that need one.
        self._without_clues = [(label, tests) for label, tests in self._groups if not _clues(tests)]
        clues = {clue for _, tests in self._groups for clue in _clues(tests)}
        self._find_clue = re.compile("|".join(map(re.escape, sorted(clues))) or "(?!)").search
        # Changes with whatever decides which items match.
        meaning = [(group.label, [self._meaning(rule) for rule in group.rules]) for group in parsed.groups]
        settings = RULES, config.settings.watch.titles_only, config.settings.text.max_length
        self.version = zlib.crc32(ascii([meaning, list(map(self._meaning, parsed.filters)), settings]).encode())

    def labels(self, item: HasText) -> tuple[str, ...]:
        return self._labels(item_text(item, self._config)) if self.groups else ()

    def labels_of_text(self, text: str, source: str = "") -> tuple[str, ...]:
        return self._labels(matchable([text], source, self._config))

    def spans(self, label: str, folded_text: str) -> Iterator[tuple[int, int]]:
        """Where the group's words stand. Patterns give no places."""
        return (span for spelling in self._spellings.get(label, ()) for span in spelling.spans(folded_text))

    def has_words(self, label: str) -> bool:
        return bool(self._spellings.get(label))

    def is_name(self, label: str) -> bool:
        """Whether its words name a firm or a product, going by their capitals and the names that buzz knows."""
        return any(
            rule.as_name or rule.text != rule.text.lower() or rule.text in _known_firms() for rule in self._words[label]
        )

    @cached_property
    def _words(self) -> dict[str, list[Rule]]:
        """By label, the rules with the words that it is about."""
        words: dict[str, list[Rule]] = defaultdict(list)
        for group in self.groups:
            wanted = [rule for rule in group.rules if rule.role != "none" and rule.text and not rule.is_pattern]
            words[group.label] += [rule for rule in wanted if rule.role == "any"] or wanted
        return words

    @cached_property
    def _spellings(self) -> dict[str, list[Spelling]]:
        return {
            label: [spelling for rule in rules for spelling in WordFinder(rule.text, self._aliases).spellings]
            for label, rules in self._words.items()
        }

    def slow_lines(self) -> list[int]:
        """The lines whose patterns have run out of time."""
        return [line for line, pattern in self._patterns.items() if pattern.timed_out]

    def _labels(self, text: Matchable) -> tuple[str, ...]:
        groups = self._groups if self._find_clue(without_hyphens(text.folded)) else self._without_clues
        found = [label for label, tests in groups if _matches(tests, text)]
        if found and any(test.passes(text) for test in self._filters):
            return ()
        return tuple(dict.fromkeys(found))

    def _meaning(self, rule: Rule) -> tuple[object, ...]:
        return rule.role, rule.text, rule.is_pattern, rule.source, rule.as_name, self._aliases.spellings(rule.text)

    def _tests_by_role(self, group: Group) -> dict[Role, list[_Test]]:
        tests: dict[Role, list[_Test]] = {"any": [], "all": [], "none": []}
        for rule in group.rules:
            tests[rule.role].append(self._test(rule))
        return tests

    def _test(self, rule: Rule) -> _Test:
        source = None if rule.source is None else folded(rule.source)
        if rule.is_pattern:
            pattern = self._patterns[rule.line]
            return _Test(source, lambda text: pattern.found_in(text.opening))
        if not rule.text:
            return _Test(source, None)
        finder = WordFinder(rule.text, self._aliases, rule.as_name)
        return _Test(source, finder.found_in, tuple(spelling.clue for spelling in finder.spellings))


@cache
def _known_firms() -> frozenset[str]:
    lists = (bundled.words(f"names_{language}", "ORG", "PRODUCT") for language in ("en", "zh"))
    return frozenset(name.lower() for names in lists for name in names)


def _clues(tests: dict[Role, list[_Test]]) -> list[str]:
    needed = tests["any"] or tests["all"][:1]
    return [clue for test in needed for clue in test.clues] if all(test.clues for test in needed) else []


def _matches(tests: dict[Role, list[_Test]], text: Matchable) -> bool:
    return (
        (not tests["any"] or any(test.passes(text) for test in tests["any"]))
        and all(test.passes(text) for test in tests["all"])
        and not any(test.passes(text) for test in tests["none"])
    )


def _compiled(rules: list[Rule], file: str) -> dict[int, BoundedPattern]:
    if len(rules) > MAX_PATTERNS:
        raise ConfigError([Problem(file, rules[MAX_PATTERNS].line, f"more than {MAX_PATTERNS} regular expressions")])
    patterns, problems = {}, []
    for rule in rules:
        try:
            patterns[rule.line] = BoundedPattern(rule.text, file, rule.line, len(rules), folded)
        except ValueError as error:
            problems.append(Problem(file, rule.line, f"not a usable regular expression: {error}"))
    if problems:
        raise ConfigError(problems)
    return patterns

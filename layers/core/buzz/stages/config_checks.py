"""The checks of a configuration that need more than its shape."""

import importlib.util
from collections.abc import Mapping

from buzz.config.config import Config
from buzz.config.problems import ConfigError

# Each holds `check(config) -> Iterable[Problem]`, and imports nothing heavy.
_CHECKERS = ("buzz.text.checks", "buzz.sources.checks", "buzz.delivery.checks", "buzz.radar.checks")


def checked_config(files: Mapping[str, str]) -> Config:
    config = Config(files)
    modules = [importlib.import_module(name) for name in _CHECKERS if importlib.util.find_spec(name)]
    if problems := [problem for module in modules for problem in module.check(config)]:
        raise ConfigError(problems)
    return config

"""The checks of a configuration that need more than its shape."""

import difflib
from collections.abc import Iterator, Mapping

from buzz.adapters.stores.config_store import read_folder
from buzz.config.config import SETTINGS_FILE, Config
from buzz.config.problems import ConfigError, Problem
from buzz.config.section import snake_case
from buzz.config.trends import RETIRED_ALERT_SETTINGS
from buzz.delivery import checks as delivery
from buzz.events import checks as radar
from buzz.reviews import checks as reviews
from buzz.sources import checks as sources
from buzz.text import checks as text

_WITHOUT_TEMPLATE = (SETTINGS_FILE, "event_levels.yaml", "event_corrections.yaml")


def checked_config(files: Mapping[str, str]) -> Config:
    config = Config(files)
    checks = (_check_file_names, text.check, sources.check, delivery.check, reviews.check, radar.check)
    if problems := [problem for check in checks for problem in check(config)]:
        raise ConfigError(problems)
    return config


def retired_settings(config: Config) -> Iterator[Problem]:
    """Those of an earlier release, which are dropped as the file is read."""
    document = config.document(SETTINGS_FILE)
    for section, settings in (document.value or {}).items():
        for name in settings if snake_case(section) == "alerts" and isinstance(settings, dict) else ():
            if snake_case(name) in RETIRED_ALERT_SETTINGS:
                cause = f"alerts.{name} is no longer used; remove it. alerts.least_score now sets the bar"
                yield document.problem((section, name), cause)


def _check_file_names(config: Config) -> Iterator[Problem]:
    """Notes of the user's own may lie in the folder, but a near miss of a real name would be ignored in silence."""
    known = {*read_folder(None), *_WITHOUT_TEMPLATE}
    for name in config.files.keys() - known:
        for meant in difflib.get_close_matches(name, sorted(known - config.files.keys()), n=1, cutoff=0.8):
            yield Problem(name, 1, f"buzz reads no such file; did you mean {meant}?")

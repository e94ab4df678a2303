"""Finds `template.yaml`, `functions/` and `infra/`: inside the package when installed, else in the checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def resource(relative: str) -> Path:
    bundled = _PACKAGE / "_bundled"
    return (bundled if bundled.is_dir() else _PACKAGE.parents[2]) / relative

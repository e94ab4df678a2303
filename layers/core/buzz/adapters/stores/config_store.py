"""Where configuration comes from: a folder, the bundled defaults or the copy pushed to the bucket."""

import json
from collections.abc import Mapping
from pathlib import Path

import msgspec

from buzz.adapters.stores.damage import read_versioned
from buzz.config.problems import ConfigError, Problem
from buzz.models.errors import WrongCall
from buzz.resources import resource

CONFIG_KEY = "config/config.json"
FORMAT = 1
MAX_FILE_BYTES = 5_000_000
_SUFFIXES = {".yaml", ".yml", ".txt"}


class _Pushed(msgspec.Struct):
    files: dict[str, str]


def read_folder(folder: Path | None) -> dict[str, str]:
    """The folder's text files by name; the bundled defaults for None."""
    folder = folder or resource("infra/config")
    if not folder.is_dir():
        raise WrongCall(f"{folder} is not a folder; `buzz init {folder}` writes one")
    paths = [path for path in sorted(folder.iterdir()) if path.suffix.lower() in _SUFFIXES and path.is_file()]
    files: dict[str, str] = {}
    for path in (path for path in paths if not path.name.startswith(".")):
        name = path.with_suffix(".yaml").name if path.suffix.lower() == ".yml" else path.name
        if name.lower() in files:
            raise ConfigError([Problem(path.name, 1, f"the folder holds {name.lower()} twice; keep one")])
        files[name.lower()] = read_text(path)
    return files


def pack_files(files: Mapping[str, str]) -> bytes:
    """One object, so that a function never sees half of a push."""
    return json.dumps({"format": FORMAT, "files": dict(files)}, ensure_ascii=False).encode()


def unpack_files(body: bytes) -> dict[str, str]:
    return read_versioned(CONFIG_KEY, body, _Pushed, FORMAT).files


def read_text(path: Path) -> str:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise ConfigError([Problem(path.name, 1, f"larger than {MAX_FILE_BYTES // 1_000_000} MB")])
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ConfigError([Problem(path.name, line, "not UTF-8 text; save it as UTF-8")]) from error

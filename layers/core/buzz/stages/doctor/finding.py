"""The outcome of one check."""

from typing import Literal

from msgspec import Struct

Check = Literal["secret", "source", "channel", "subscription", "model", "quota", "data"]


class Finding(Struct, frozen=True):
    check: Check
    name: str
    state: Literal["ok", "warning", "failed", "skipped"]
    detail: str = ""
    fix: str = ""

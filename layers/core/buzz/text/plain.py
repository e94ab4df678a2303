"""Outside text made safe to show."""

import re

# Control characters, line separators, lone surrogates and the marks that reverse the direction of text.
_STEERING = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_SPACES = re.compile(" {2,}")


def one_line(text: str, limit: int | None = None) -> str:
    """The text on one line, with nothing that steers a terminal or a header, cut to `limit` characters."""
    line = text if text.isprintable() else _STEERING.sub(" ", text)
    line = (_SPACES.sub(" ", line) if "  " in line else line).strip()
    return line if limit is None or len(line) <= limit else line[: limit - 1].rstrip() + "…"

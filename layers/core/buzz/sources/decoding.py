"""Bytes as text."""

import charset_normalizer

from buzz.models.errors import BadInput

_ENCODINGS = ["ascii", "utf_8", "utf_16", "gb18030", "big5", "cp1252"]


def decode(data: bytes) -> str:
    """Text in one of the encodings that Chinese and English sites and spreadsheets use."""
    found = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0).best()
    if found is None:
        raise BadInput("not text in UTF-8, UTF-16, GBK, Big5 or Windows-1252")
    return str(found)

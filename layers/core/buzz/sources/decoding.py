"""A site's bytes as text. Sites often name the wrong encoding, or cut a summary in the middle of a character."""

import codecs
import re
from contextlib import suppress

_LABEL = re.compile(rb"""(?:encoding|charset)\s*=\s*["']?([\w-]{3,30})""", re.I)
# A label is read as the larger set that its publishers really write in.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950", "shift_jis": "cp932", "euc_kr": "cp949"}
_SERVER_DEFAULTS = {"ascii", "iso8859-1", "utf-8", "utf-16"}  # say little once the bytes are known not to be UTF-8
_LIKELY = ["gb18030", "big5", "cp1252"]


def decode_text(body: bytes, content_type: str = "") -> str:
    if body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return body.decode("utf-16", "replace")
    text = body.decode("utf-8-sig", "replace")
    # Other encodings hardly ever pass for UTF-8, so bytes that mostly do outweigh any label.
    broken = text.count("\ufffd") - body.count("\ufffd".encode())
    if broken * 5 <= len(text) - len(text.encode("ascii", "ignore")):
        return text
    for label in _LABEL.findall(body[:2048] + b" " + content_type.encode("ascii", "ignore")):
        with suppress(LookupError, UnicodeError):
            if (name := codecs.lookup(label.decode()).name) not in _SERVER_DEFAULTS:
                return body.decode(_SUPERSETS.get(name, name), "replace")
    import charset_normalizer  # slow to import and rarely needed

    found = charset_normalizer.from_bytes(body, cp_isolation=_LIKELY, threshold=1.0, preemptive_behaviour=False).best()
    return text if found is None else str(found)

"""A site's or an export's bytes as text. The bytes decide, since Chinese sites often name the wrong encoding."""

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "gb18030", "big5hkscs", "cp1252")


def decode_text(body: bytes) -> str:
    import chardet  # an unchanged poll never needs it

    found = chardet.detect(body, max_bytes=len(body) + 1, include_encodings=_ENCODINGS, no_match_encoding="utf-8")
    return body.decode(found["encoding"] or "utf-8", "replace")

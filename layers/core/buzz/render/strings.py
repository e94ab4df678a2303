"""Joining and cutting the text of one line."""

from buzz.text.plain import one_line


def dotted(*facts: str) -> str:
    return " · ".join(filter(None, facts))


def shorten(text: str, width: int) -> str:
    """One line of about `width` columns, where a Chinese character takes two. Latin words stay whole."""
    line, used = one_line(text), 0
    for place, char in enumerate(line):
        used += 1 if char < "\u2e80" else 2
        if used > width:
            head = line[:place]
            if char.isascii() and " " in head[-15:]:
                head = head.rpartition(" ")[0]
            return head.rstrip(" ,:;，：；、") + "…"
    return line

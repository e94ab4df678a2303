"""What the search page draws."""

import re

from markupsafe import Markup

from buzz.text.plain import one_line


def marked(text: str, query: str) -> Markup:
    """The text, with what stands in it as it was typed in the query marked."""
    typed = [phrase or word for minus, phrase, word in re.findall(r'(-?)(?:"([^"]+)"|([^\s"]+))', query) if not minus]
    either = "|".join(map(re.escape, sorted(typed, key=len, reverse=True)))
    parts = re.split(f"(?i)((?<![a-z])(?:{either}))", one_line(text)) if typed else [one_line(text)]
    return Markup("").join(Markup("<mark>{}</mark>").format(part) if n % 2 else part for n, part in enumerate(parts))

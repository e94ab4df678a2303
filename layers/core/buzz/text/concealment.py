"""Keeping secrets out of everything that is stored or shown, even where a site echoes them."""

import re
from base64 import b64encode
from functools import cached_property
from html import escape

_MASK = "***"
_ITEM_MASK = "[secret]"  # the id of an item can be derived from a link that holds it
_ALONE = r"(?:(?<![0-9A-Za-z])|(?<=%[0-9A-Fa-f]{2})|(?<=\\[nrt]))(?:{})(?![0-9A-Za-z])"
_AS_VALUE = r"(?:(?<==)|(?<=%3[Dd])|(?<=Bearer ))(?:{})(?![0-9A-Za-z])"
_ANYWHERE = "{}"
_SHORTEST_CUT = 4


class Concealer:
    """A short secret is also part of ordinary words, so it is masked only where it stands alone."""

    def __init__(self, *secrets: str | None) -> None:
        self._secrets: list[str] = []
        for secret in filter(None, secrets):
            self.add(secret)
            if ":" in secret:  # a login, whose password may be echoed alone, and which is sent in Base64
                for form in (secret.partition(":")[2], secret.rpartition(":")[2], b64encode(secret.encode()).decode()):
                    self.add(form)

    def add(self, secret: str) -> None:
        if secret.strip() and secret not in self._secrets:
            self._secrets = sorted([*self._secrets, secret], key=len, reverse=True)
            self.__dict__.pop("_in_errors", None)
            self.__dict__.pop("_in_items", None)

    def text(self, text: str, mask: str = _MASK) -> str:
        """For an error. What it quotes may have been cut short in the middle of a secret."""
        for pattern in self._in_errors:
            text = pattern.sub(mask, text)
        for secret in self._secrets:
            cut = rf"{re.escape(secret[:_SHORTEST_CUT])}[^\s…]*?(?=…|\)?$)"
            starts = re.findall(cut, text) if len(secret) > 2 * _SHORTEST_CUT else ()
            for start in filter(secret.startswith, starts):
                text = re.sub(rf"{re.escape(start)}(?=…|\)?$)", mask, text)
        return text

    def data(self, data: bytes) -> bytes:
        """For a reply that is set aside."""
        text = data.decode(errors="surrogateescape")
        for pattern in self._in_errors:
            text = pattern.sub(_MASK, text)
        return text.encode(errors="surrogateescape")

    def in_item(self, text: str) -> str:
        """For what a site publishes, where a wrong match would spoil a headline or a link for good."""
        for pattern in self._in_items:
            text = pattern.sub(_ITEM_MASK, text)
        return text

    @cached_property
    def _in_errors(self) -> list[re.Pattern[str]]:
        return [_pattern(one, _ALONE if len(one) < 4 else _ANYWHERE, re.IGNORECASE) for one in self._secrets]

    @cached_property
    def _in_items(self) -> list[re.Pattern[str]]:
        return [
            _pattern(one, _AS_VALUE if len(one) < 3 else _ALONE if len(one) < 8 else _ANYWHERE) for one in self._secrets
        ]


def _pattern(secret: str, place: str, flags: int = 0) -> re.Pattern[str]:
    return re.compile(place.replace("{}", "".join(map(_spellings, secret))), flags)


def _spellings(character: str) -> str:
    """As typed, or escaped for an address (once or twice), for JSON or for HTML."""
    if character.isascii() and character.isalnum():
        return character
    encoded = "".join(f"%(?:25)?{byte:02x}" for byte in character.encode(errors="replace"))
    units = character.encode("utf-16-be", "replace").hex(" ", 2).split()
    in_json = "".join(rf"\\u{unit}" for unit in units)
    in_html = f"{re.escape(escape(character))}|&#0*{ord(character)};|&#x0*{ord(character):x};"
    plain = r"[ +]" if character == " " else rf"\\?{re.escape(character)}"
    return f"(?i:{encoded}|{in_json}|{in_html}|{plain})"

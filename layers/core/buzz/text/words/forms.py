"""The other forms of an English noun. They are listed and not stemmed, since a stem joins university to universe."""

import re
from functools import cache

from buzz.text import bundled

_ENDS_IN_WORD = re.compile(r"(.*?)([a-z]+)('s)?", re.DOTALL)
_ELIDED = re.compile(r"\b([dlo])'?(?=[a-z]{4})")  # O'Brien, L'Oreal
_SHORTEST = 3


def noun_forms(word: str) -> list[str]:
    """A folded word first, then its singular or plural, and it with or without its apostrophe.

    >>> noun_forms("volcano"), noun_forms("mcdonalds"), noun_forms("news")
    (['volcano', 'volcanos', 'volcanoes'], ['mcdonalds', "mcdonald's"], ['news'])
    """
    forms = [word]
    if found := _ENDS_IN_WORD.fullmatch(word):
        front, noun, possessive = found.groups()
        name = noun.removesuffix("s")
        if (possessive or name != noun) and name in bundled.words("search", "possessive names"):
            forms += [f"{front}{name}'s", f"{front}{name}s"]
        elif possessive and _is_regular(noun, f"{noun}s"):
            forms += [front + noun, f"{front}{noun}s"]
        elif possessive and noun not in bundled.words("stopwords", "en"):
            forms.append(front + noun)
        elif not (possessive or front[-1:].isalnum()):
            forms += [front + other for other in _other_number(noun)]
    if elided := _ELIDED.match(word):
        forms.append(elided[1] + ("" if "'" in elided[0] else "'") + word[elided.end() :])
    return list(dict.fromkeys(forms))


def _other_number(noun: str) -> list[str]:
    if noun in _irregular():
        return [_irregular()[noun]]
    if noun.endswith("s") and not noun.endswith(("ss", "us")):
        return [singular for singular in _singulars(noun) if _is_regular(singular, noun)]
    return [plural for plural in _plurals(noun) if _is_regular(noun, plural)]


def _plurals(noun: str) -> list[str]:
    if noun.endswith(("ss", "us", "x", "z", "sh")):
        return [f"{noun}es"]
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return [f"{noun[:-1]}ies", f"{noun}s"]  # a name keeps its y
    return [] if noun.endswith("s") else [f"{noun}s", *([f"{noun}es"] if noun.endswith(("o", "ch")) else [])]


def _singulars(plural: str) -> list[str]:
    return [noun for noun in (plural[:-1], plural[:-2], f"{plural[:-3]}y") if plural in _plurals(noun)]


def _is_regular(singular: str, plural: str) -> bool:
    return (
        len(singular) >= _SHORTEST
        and plural not in bundled.words("search", "not plurals")
        and not plural.endswith("sis")
        and bundled.words("stopwords", "en").isdisjoint((singular, plural))
    )


@cache
def _irregular() -> dict[str, str]:
    pairs = [entry.split("=") for entry in bundled.sections("search")["plurals"]]
    return {one: other for pair in pairs for one, other in (pair, reversed(pair))}

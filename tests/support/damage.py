"""Seeded damage to a sample, for fuzzing its reader."""

import random

from tests.support.sites import as_bytes

_MARKUP = ["<", ">", "&", '"', "]]>", "<![CDATA[", "&#x110000;", "null", "[]", "{}", "\\ud800", "\0", "\n", ","]
_NUMBERS = ["1e999", "-1", "99", "0000", "nan"]
_LISTS = ["/", "(", "[", "=", "=>", "!", "+", "@", "*", ":", "- ", "#", " ", "，", "\\"]
_PIECES = [*map(as_bytes, _MARKUP + _NUMBERS + _LISTS), b"\xff", b""]


def mutations(sample, count):
    seed = as_bytes(sample)
    chance = random.Random(seed)
    for _ in range(count):
        data = bytearray(seed)
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(data) + 1)
            data[at : at + chance.choice([0, 0, 1, 2, 8, 20])] = chance.choice([*_PIECES, seed[at // 2 : at]])
        yield bytes(data)

"""An item's signature, from its address, its title's words and its body."""

import re
from array import array
from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b
from itertools import combinations, pairwise
from typing import Any
from zlib import crc32

from msgspec import Struct

from buzz.dates.numbers import in_digits
from buzz.models.entry import EntityType
from buzz.text import bundled
from buzz.text.entities.chinese_names import NAME_TAGS
from buzz.text.links import anchor_of, destination
from buzz.text.normalise import HAN, LETTER, fold
from buzz.text.reposts.headline import bare_headline, is_decisive, is_fact, without_columnist
from buzz.text.reposts.signature import DECISIVE, MAX_KEYS, MAYBE_NAME, MIN_SHARED_CLAUSES, Signature, pack_signature
from buzz.text.urls import url_key
from buzz.text.words.chinese import GUESS
from buzz.text.words.tokens import LATIN, MARK, Text, Tokenizer

MIN_BODY_WORDS = 40  # a shorter body is often a feed's standing blurb
MAX_TITLE_WORDS = 60
MAX_SIGNED_LENGTH = 10_000

_PERMUTATIONS = 64
_BANDS, _BAND_ROWS = 10, 3
_MIN_CLAUSE_BYTES = 18  # six Chinese characters, or about four English words
_MAX_CLAUSES = 300
_LABEL = "|".join(sorted(bundled.words("clues", "title labels"), key=lambda label: (-len(label), label)))
_BRACKETED_LABELS = re.compile(rf"[\[【(「] ?(?i:(?:{_LABEL})[ ·/]?){{1,3}}[\]】)」]")
_OPENING_LABELS = re.compile(
    rf"{_BRACKETED_LABELS.pattern}|\W*(?:(?:{_LABEL}) ?){{1,3}}(?:[:|丨!,·-]|(?<=[{HAN}] ))|原创(?:首发)?",
    re.IGNORECASE,
)
_DIGITS = re.compile(r"[0-9]+(?:[.:][0-9]+)*")
_EMPTY_WORDS = bundled.words("clues", "empty words")
_NOT_IN_CLAUSES = re.compile(r"""[ "'“”‘「」]+""")
_CLAUSE = re.compile(rf"[{HAN}{LETTER}0-9]+")


class _TitleWords(Struct, gc=False):
    """By each word's hash, in the order of first use."""

    may_be_a_name: dict[int, bool]
    is_decisive: dict[int, bool]
    facts: int  # one hash of the numbers, places and names


class Signer:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._blank_minhash: Any = None

    def sign(self, url: str | None, title: Text | None, body: Text | None, whole_body: str) -> bytes:
        """An excerpt may come from anywhere in `whole_body`, of which `body` is the analysed opening."""
        signature = Signature()
        keys = self._sign_url(signature, url)
        body_words = [token.word for token in body.tokens if token.tag != MARK] if body else []
        if heading := title or (body if len(body_words) <= MAX_TITLE_WORDS else None):
            keys += self._sign_title(signature, heading)
        if len(body_words) >= MIN_BODY_WORDS:
            keys += self._sign_body(signature, body_words) + self._sign_clauses(signature, fold(whole_body))
        return pack_signature(signature, sorted(set(keys))[:MAX_KEYS]) if keys else b""

    def _sign_url(self, signature: Signature, url: str | None) -> list[int]:
        key = url_key(url := destination(url)) if url else ""
        if "/" not in key and not key.partition("?")[2]:  # none, or a home page, which names no one item
            return []
        key += anchor_of(url or "")
        signature.url = int.from_bytes(blake2b(key.encode(errors="replace"), digest_size=8).digest())
        return [signature.url & 0xFFFFFFFF]

    def _sign_title(self, signature: Signature, title: Text) -> list[int]:
        plain = in_digits(_without_labels(_simplified(title)))
        if plain != title.written:
            title = self._tokenizer.read(plain)
        words = _title_words(title)
        signature.facts = words.facts
        if not words.may_be_a_name:
            return []
        bare = bare_headline(title, self._tokenizer.read)
        bare_words = words if bare is title else _title_words(bare)
        signature.words = _marked(sorted(words.may_be_a_name.items()), MAYBE_NAME)
        signature.headline = _marked(bare_words.is_decisive.items(), DECISIVE)
        keys = _title_keys(words) if bare is title else _title_keys(words) + _title_keys(bare_words)
        if column := without_columnist(bare, self._tokenizer.read):
            column_words = _title_words(column)
            signature.column = _marked(column_words.is_decisive.items(), DECISIVE)
            keys += _title_keys(column_words)[:1]
        return keys

    def _sign_body(self, signature: Signature, words: list[str]) -> list[int]:
        if self._blank_minhash is None:
            from datasketch import MinHash  # brings scipy, which a stream of headlines never needs

            self._blank_minhash = MinHash(_PERMUTATIONS, hashfunc=crc32, gpu_mode="disable")
        minhash = self._blank_minhash.copy()
        minhash.update_batch({f"{word} {following}".encode() for word, following in pairwise(words)})
        values = minhash.hashvalues.tolist()
        signature.minhash = bytes(value >> 4 & 0xFF for value in values)
        return [crc32(array("I", values[at : at + _BAND_ROWS])) for at in range(0, _BANDS * _BAND_ROWS, _BAND_ROWS)]

    def _sign_clauses(self, signature: Signature, folded: str) -> list[int]:
        """An excerpt is too small a part of its whole for MinHash to notice."""
        clauses = (clause.encode() for clause in _CLAUSE.findall(_NOT_IN_CLAUSES.sub("", folded)))
        lengths = {crc32(clause): len(clause) for clause in clauses if len(clause) >= _MIN_CLAUSE_BYTES}
        hashes = list(lengths)[:_MAX_CLAUSES]
        signature.lengths = bytes(min(lengths[clause], 255) for clause in hashes)
        signature.clauses = array("H", [clause & 0xFFFF for clause in hashes]).tobytes()
        # Winnowing: texts that share a stretch of clauses share its lowest hash.
        return [min(hashes[at : at + MIN_SHARED_CLAUSES]) for at in range(len(hashes) - MIN_SHARED_CLAUSES + 1)]


def _simplified(text: Text) -> str:
    """In simplified script, but with its capitals."""
    if text.written.lower() == text.folded:
        return text.written
    return "".join(char if char.isupper() else folded for char, folded in zip(text.written, text.folded, strict=True))


def _without_labels(title: str) -> str:
    if opening := _OPENING_LABELS.match(title):
        title = " " + title[opening.end() :]
    return _BRACKETED_LABELS.sub(" ", title)


def _title_words(title: Text) -> _TitleWords:
    names: dict[int, bool] = {}
    decisive: dict[int, bool] = {}
    facts = {number.lstrip("0") for number in _DIGITS.findall(title.folded)}
    facts.discard("1")  # 一 is also "a"
    for token in title.tokens[: 2 * MAX_TITLE_WORDS]:
        if token.tag == MARK or token.word in _EMPTY_WORDS:
            continue
        word, fact, name_like, decides = _traits(token.word, token.tag, token.term, token.type)
        if token.tag == LATIN and token.term and title.written[token.start].isupper():
            name_like = True
        if word not in names:
            names[word] = name_like
        decisive[word] = decides or fact or name_like
        if fact:
            facts.add(token.term)
    return _TitleWords(names, decisive, crc32("\t".join(sorted(facts)).encode()))


@lru_cache(50_000)
def _traits(word: str, tag: str, term: str, listed_as: EntityType | None) -> tuple[int, bool, bool, bool]:
    """A word's hash, and whether it is a fact, may be a name and is decisive."""
    name_like = tag in NAME_TAGS or tag == GUESS
    return crc32((term or word).encode()), is_fact(word, tag, listed_as), name_like, is_decisive(word, tag, term)


def _marked(words: Iterable[tuple[int, bool]], bit: int) -> bytes:
    return array("H", [word & 0xFFFE | bit * marked for word, marked in words]).tobytes()


def _title_keys(words: _TitleWords) -> list[int]:
    """Titles that differ by a word still share three of their four lowest hashes."""
    hashes = sorted(words.may_be_a_name)
    return [crc32(array("I", part), words.facts) for part in (hashes, *combinations(hashes[:4], 3))]

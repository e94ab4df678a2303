"""What is kept of an item to tell whether another is a copy of it, and that comparison."""

from array import array
from operator import eq

import msgspec
from msgspec import Struct

from buzz.config.text import RepostSettings

FORMAT = 1  # raise it with any change to a hash; signatures of another format match nothing
KEY_BYTES = 4
MAX_KEYS = 255
MAYBE_NAME = 1  # the lowest bit of a title word's hash
DECISIVE = 1  # the lowest bit of a headline word's hash
MIN_TITLE_WORDS = 3
MIN_SHARED_CLAUSES = 4


class Signature(Struct, array_like=True, omit_defaults=True, gc=False):
    url: int = 0
    facts: int = 0  # one hash of the title's numbers, places and names
    words: bytes = b""  # 16 bits for each of the title's words
    minhash: bytes = b""  # 8 bits of each of the body's MinHash values
    clauses: bytes = b""  # 16 bits for each of the body's clauses
    lengths: bytes = b""  # of each clause
    headline: bytes = b""  # 16 bits for each word of the bare headline, in order
    column: bytes = b""  # the same for what follows a name that may be a columnist's


_decode = msgspec.msgpack.Decoder(Signature).decode


def pack_signature(signature: Signature, keys: list[int]) -> bytes:
    """Only items that share one of the `keys` are compared."""
    return bytes((FORMAT, len(keys))) + array("I", keys).tobytes() + msgspec.msgpack.encode(signature)


def split_signature(packed: bytes) -> tuple[bytes, bytes]:
    """The keys, and the rest for `read_signature`."""
    if not packed or packed[0] != FORMAT:
        return b"", b""
    end = 2 + KEY_BYTES * packed[1]
    return packed[2:end], packed[end:]


def read_signature(rest: bytes) -> Signature:
    return _decode(rest)


def is_copy(one: Signature, other: Signature, settings: RepostSettings) -> bool:
    """The same whichever comes first."""
    return (
        (one.url != 0 and one.url == other.url)
        or _same_title(one, other, settings.title_similarity)
        or _same_column(one, other)
        or _same_body(one, other, settings.body_similarity)
        or _is_excerpt(one, other, settings.containment)
    )


def _same_title(one: Signature, other: Signature, least: float) -> bool:
    if not (one.headline and other.headline):
        return _same_words(one, other, least)
    ours, theirs = ({word >> 1: word & DECISIVE for word in array("H", side.headline)} for side in (one, other))
    shorter, longer = sorted((ours, theirs), key=len)
    # A word in place of another may be the opposite verb or another name, and no list knows them all.
    if not shorter.keys() <= longer.keys() or len(shorter) < least * len(longer):
        return False
    if _is_a_column(len(shorter), one, other) or any(longer[word] for word in longer.keys() - shorter.keys()):
        return False
    # A clause may move to the front, but "A beats B" is not "B beats A".
    order, other_order = list(shorter), [word for word in longer if word in shorter]
    start = other_order.index(order[0])
    return order == other_order[start:] + other_order[:start]


def _same_column(one: Signature, other: Signature) -> bool:
    """One has a name where the other has a label or nothing. Two names before the same words are two speakers."""
    named, plain = (one, other) if one.column else (other, one)
    if not named.column or plain.column:
        return False
    ours, theirs = ([word >> 1 for word in array("H", words)] for words in (named.column, plain.headline))
    return ours == theirs


def _is_a_column(shared_words: int, one: Signature, other: Signature) -> bool:
    """Its name stands over different articles."""
    return shared_words < MIN_TITLE_WORDS and bool(one.minhash and other.minhash)


def _same_words(one: Signature, other: Signature, least: float) -> bool:
    """For a signature that was stored without a `headline`."""
    if one.facts != other.facts or not one.words or not other.words:
        return False
    ours, theirs = ({word >> 1: word & MAYBE_NAME for word in array("H", side.words)} for side in (one, other))
    shared = ours.keys() & theirs.keys()
    if len(shared) < least * (len(ours) + len(theirs) - len(shared)):
        return False
    if _is_a_column(len(shared), one, other):
        return False
    # One name-like word in place of another is probably another name.
    return not all(any(name_like for word, name_like in side.items() if word not in shared) for side in (ours, theirs))


def _same_body(one: Signature, other: Signature, least: float) -> bool:
    return bool(one.minhash) and sum(map(eq, one.minhash, other.minhash)) >= least * len(one.minhash)


def _is_excerpt(one: Signature, other: Signature, least: float) -> bool:
    if not one.clauses or not other.clauses:
        return False
    ours, theirs = (dict(zip(array("H", side.clauses), side.lengths, strict=True)) for side in (one, other))
    shared = [min(ours[clause], theirs[clause]) for clause in ours.keys() & theirs.keys()]
    return len(shared) >= MIN_SHARED_CLAUSES and sum(shared) >= least * min(sum(one.lengths), sum(other.lengths))

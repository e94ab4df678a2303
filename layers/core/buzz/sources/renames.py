"""A source that is renamed goes on giving its items the ids that it gave them before, so that they count once."""

from collections.abc import Iterable, Mapping
from hashlib import sha256

import msgspec
from msgspec import Struct

from buzz.config.sources import Source
from buzz.text.urls import url_key


class Naming(Struct, frozen=True, array_like=True):
    address: str  # a digest of what the source asks for
    id_name: str  # with which the ids of its items begin


def namings(sources: Iterable[Source], before: Mapping[str, Naming]) -> dict[str, Naming]:
    """By source. One that was removed stays listed, as it may come back under another name."""
    addresses = {source.name: _address(source) for source in sources if source.polled}
    named = {name: before[name] for name in addresses if name in before and before[name].address == addresses[name]}
    left = {name: naming for name, naming in before.items() if name not in named}
    by_address = {naming.address: name for name, naming in left.items()}
    for name, address in addresses.items():
        if name not in named and address in by_address:
            named[name] = left.pop(by_address.pop(address))
    taken = {naming.id_name for naming in named.values()}
    for name, address in addresses.items():
        if name not in named:
            id_name = left.pop(name).id_name if name in left else name
            # One link on two sites is a repost, so no two sources may give it the same id.
            named[name] = Naming(address, f"{name}-{address[:6]}" if id_name in taken else id_name)
            taken.add(named[name].id_name)
    return {name: naming for name, naming in left.items() if naming.id_name not in taken} | named


def _address(source: Source) -> str:
    asked = source.kind, url_key(source.url or ""), source.options, source.secret
    return sha256(msgspec.json.encode(asked, order="sorted", enc_hook=str)).hexdigest()[:12]

"""Which part of a feed entry stays the same from poll to poll.

Publishers change guids with the headline, and links with the headline, the session or the number of replies.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from urllib.parse import urlsplit

from buzz.sources.feeds.entries import FeedEntry
from buzz.sources.reading import short_digest
from buzz.text.links import destination, lasting_link
from buzz.text.urls import url_key

_SLUG = re.compile(r"[^\W\d_]{2}[-_+][^\W\d_]+[-_+][^\W\d_]{2}|[\u3400-\u9fff]{2}")
_DIGEST = re.compile(r"[0-9a-fA-F]{32}")


def mark_shared(entries: Sequence[FeedEntry]) -> None:
    """A link or guid that different entries have identifies none of them."""
    links, guids = _shared(entries, _page_key), _shared(entries, _guid_key)
    for entry in entries:
        entry.shared_link, entry.shared_guid = _page_key(entry) in links, _guid_key(entry) in guids
        entry.alone = len(entries) == 1


def identity(entry: FeedEntry) -> str:
    page, whole = lasting_link(entry.link) if entry.link else ("", True)
    link = page if whole and not entry.shared_link else ""
    guid = "" if entry.shared_guid else _lasting_guid(entry, digest_may_change=not whole and page != _link_key(entry))
    if guid and link:
        home_page = urlsplit(entry.link or "").path in ("", "/") and link.endswith("?")
        serial_guid = not _SLUG.search(guid) and not _DIGEST.search(guid)
        return short_digest(guid if home_page or (_SLUG.search(link) and serial_guid) else link)
    return short_digest(link or guid or (page, _text_key(entry)))


def aliases(entry: FeedEntry) -> list[str]:
    """What else gives away a known entry. Each pairs two fields, as one alone may be used again for a new entry.

    Sources' memories hold these, and by them an entry stays known when a release gives it another id.
    """
    link, guid, text = _link_key(entry), _guid_key(entry), _text_key(entry)
    # Its time of day tells entries apart; a bare date does not.
    moment = entry.time if ":" in str(entry.time) and "00:00" not in str(entry.time) else ""
    pairs = [
        ("guid", guid, text if entry.shared_guid else moment or text),
        ("link", link, (text, entry.time) if entry.shared_link else moment or (text, entry.time)),
        ("alone", entry.alone, link or guid, text),
    ]
    return [short_digest(*pair) for pair in pairs if all(pair)]


def _shared(entries: Sequence[FeedEntry], key: Callable[[FeedEntry], str]) -> set[str]:
    texts: defaultdict[str, set[str]] = defaultdict(set)
    for entry in entries:
        texts[key(entry)].add(_text_key(entry))
    return {value for value, different in texts.items() if len(different) > 1}


def _link_key(entry: FeedEntry) -> str:
    return url_key(entry.link) if entry.link else ""


def _page_key(entry: FeedEntry) -> str:
    return url_key(destination(entry.link)) if entry.link else ""


def _lasting_guid(entry: FeedEntry, digest_may_change: bool) -> str:
    """Empty for one that is made from a signed link, and changes with it."""
    if not entry.guid.startswith(("http://", "https://")) or "#" in entry.guid:
        return "" if digest_may_change and _DIGEST.search(entry.guid) else entry.guid
    key, whole = lasting_link(entry.guid)
    return key if whole else ""


def _guid_key(entry: FeedEntry) -> str:
    plain_address = entry.guid.startswith(("http://", "https://")) and "#" not in entry.guid
    return url_key(entry.guid) if plain_address else entry.guid


def _text_key(entry: FeedEntry) -> str:
    return entry.title or entry.content[:200]

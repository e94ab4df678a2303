"""The link in a message by which one subscriber gives feedback on one story, without the dashboard's token."""

import hashlib
import hmac
from urllib.parse import quote, urlencode

from buzz.models.times import DAY

TOKEN_SECRET = "web-token"
VALID_DAYS = 14


def feedback_link(site: str, token: str, subscriber: str, story: str, now: int) -> str:
    """`site` ends in a slash. Without a token it is served to this machine alone, and the link needs no key."""
    key = {"key": _key(token, subscriber, story, now // DAY + VALID_DAYS)} if token else {}
    return f"{site}feedback/{quote(story, safe='')}?{urlencode({'reader': subscriber} | key)}"


def opens(key: str, token: str, subscriber: str, story: str, now: int) -> bool:
    """A new token ends every link."""
    days = range(now // DAY, now // DAY + VALID_DAYS + 2)  # one more, for a sender whose clock is ahead
    given = key.encode(errors="replace")
    return any(hmac.compare_digest(given, _key(token, subscriber, story, day).encode()) for day in days)


def _key(token: str, subscriber: str, story: str, last_day: int) -> str:
    signed = repr(("buzz feedback", subscriber, story, last_day)).encode()
    return hmac.new(token.encode(), signed, hashlib.sha256).hexdigest()[:32]

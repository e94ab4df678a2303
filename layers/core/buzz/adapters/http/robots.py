"""robots.txt, read once a day for each site (RFC 9309)."""

import math
from collections.abc import Callable
from http import HTTPStatus

from msgspec import Struct
from protego import Protego

from buzz.adapters.aws.table import DynamoTable
from buzz.adapters.http.addresses import origin_of
from buzz.adapters.http.client import ROBOT_NAME
from buzz.models.clock import is_ahead
from buzz.models.errors import BadInput
from buzz.models.times import DAY, HOUR
from buzz.sources.kind import Reply
from buzz.sources.polling.failures import NoReply
from buzz.sources.refusals import Blocked, is_web_page

MAX_RULE_BYTES = 300_000  # fits a DynamoDB row
_KEPT = 30 * DAY
_LONGEST_DELAY = HOUR


class _Copy(Struct, array_like=True):
    text: str
    until: int


class Robots:
    """With a table, concurrent and cold functions share one copy."""

    def __init__(self, table: DynamoTable | None = None) -> None:
        self._table = table
        self._sites: dict[str, tuple[int, Protego]] = {}

    def admit(self, url: str, now: int, get: Callable[[str], Reply]) -> int:
        """Raise `Blocked` if the site forbids the address. Returns its Crawl-delay."""
        origin = origin_of(url)
        if origin not in self._sites or not _holds(self._sites[origin][0], now):
            copy = self._current(origin, now, get)
            self._sites[origin] = copy.until, Protego.parse(copy.text)
        rules = self._sites[origin][1]
        if not rules.can_fetch(url, ROBOT_NAME):
            raise Blocked(f"{origin}/robots.txt forbids this address")
        return math.ceil(min(max(0, rules.crawl_delay(ROBOT_NAME) or 0), _LONGEST_DELAY))

    def _current(self, origin: str, now: int, get: Callable[[str], Reply]) -> _Copy:
        key = f"host#robots#{origin}"
        row = self._table.get(key, _Copy) if self._table else None
        if row and _holds(row.value.until, now):
            return row.value
        try:
            copy = _Copy(_rules_in(get(f"{origin}/robots.txt")), now + DAY)
        except BadInput as error:
            if not row:
                raise NoReply(f"{error} (asking for robots.txt)") from error
            copy = _Copy(row.value.text, now + HOUR)
        if self._table:
            self._table.put(key, copy, now + _KEPT)
        return copy


def _holds(until: int, now: int) -> bool:
    return until > now and not is_ahead(until - DAY, now)


def _rules_in(reply: Reply) -> str:
    """A site with no such file allows everything; one that cannot answer allows nothing for now."""
    if reply.status >= HTTPStatus.INTERNAL_SERVER_ERROR or reply.status == HTTPStatus.TOO_MANY_REQUESTS:
        raise BadInput(f"HTTP {reply.status}")
    if reply.status != HTTPStatus.OK or is_web_page(reply.body):
        return ""
    return reply.body[:MAX_RULE_BYTES].decode("utf-8-sig", "ignore")

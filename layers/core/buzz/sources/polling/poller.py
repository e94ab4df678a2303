"""The requests of one poll: first pages, later pages, follow-ups and comments. The caller does the asking."""

import hashlib
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from http import HTTPStatus

from msgspec import Struct

from buzz.config.config import Config
from buzz.models.errors import BadInput
from buzz.sources.fields import whole_characters
from buzz.sources.kind import Kind, Reply, Request
from buzz.sources.part_limits import refuse_too_many_parts
from buzz.sources.polling.failures import NoReply, Postponed, refuse_status, retry_time
from buzz.sources.polling.seen import SeenItems, reply_count
from buzz.sources.reading import FoundRecord, ParsedReply, expected_form, read_reply
from buzz.text.concealment import Concealer

MAX_REQUESTS = 60
MAX_COMMENTS = 20
MAX_COMMENT_LENGTH = 500
_MAX_VALIDATOR = 200


class Validators(Struct, frozen=True, array_like=True):
    """How to tell that a source's first page is as it was."""

    etag: str = ""
    modified: str = ""
    digest: bytes = b""  # for the many servers that answer 200 regardless


@dataclass
class PollResult:
    found: dict[str, FoundRecord] = field(default_factory=dict)
    unchanged: bool = False
    complete: bool = True  # every page and follow-up was read
    updated: int | None = None
    validators: Validators = field(default_factory=Validators)
    commented: set[str] = field(default_factory=set)  # the ids whose comments were read
    faults: list[tuple[str, bytes]] = field(default_factory=list)  # each reason, with the reply that it is about
    stopped: BadInput | Postponed | None = None  # what ended the poll early; `found` holds what came before
    retry_at: int = 0
    last_url: str = ""  # of the last page that was read

    def add(self, reading: ParsedReply) -> None:
        """A row with a known id, as from a detail page, only fills the gaps of the first."""
        self.updated = self.updated or reading.page.updated
        for found in reading.found:
            record = self.found.setdefault(found.id, found).record
            record.update({name: value for name, value in found.record.items() if record.get(name) in (None, "")})


class Poller:
    """`recall` gives the source's memory, and is called only once something has changed."""

    def __init__(
        self, kind: Kind, config: Config, ask: Callable[[Request], Reply], recall: Callable[[], SeenItems] = SeenItems
    ) -> None:
        self._kind, self._config, self._ask, self._recall = kind, config, ask, recall
        self._concealer = Concealer(kind.secret)
        self._asked: set[tuple[object, ...]] = set()
        self._received = b""
        self._polled = PollResult()

    def run(self, known: Validators, every_page: bool = False) -> PollResult:
        """`every_page` goes on past known items, to fill what an interrupted poll left out."""
        polled = self._polled
        try:
            self._read_pages(known, every_page)
            self._read_comments()
        except (BadInput, Postponed) as error:
            error.args = (self._concealer.text(str(error)),)
            polled.stopped, polled.complete, polled.validators = error, False, Validators()
            if isinstance(error, BadInput):
                self._fault(str(error), error)
        return polled

    def _read_pages(self, known: Validators, every_page: bool) -> None:
        with expected_form(self._kind):
            waiting = deque((request, 1) for request in self._kind.fetch())
        while waiting and len(self._asked) < MAX_REQUESTS:
            request, number = waiting.popleft()
            if _identity(request) in self._asked:
                continue
            alone = not (self._asked or waiting) and request.body is None
            if not (reading := self._read(request, known if alone else None)):
                continue
            waiting.extend((further, number) for further in reading.page.follow)
            if reading.page.next and (every_page or self._ends_in_news(reading)):
                if number < (self._kind.source.pages or self._kind.pages):
                    waiting.appendleft((reading.page.next, number + 1))
                else:
                    self._polled.complete = False
        if waiting:
            self._polled.complete = False

    def _read(self, request: Request, known: Validators | None) -> ParsedReply | None:
        polled = self._polled
        try:
            reply = self._get(replace(request, headers={**request.headers, **_conditions(known)}))
            if known and known.digest and (reply.status == HTTPStatus.NOT_MODIFIED or _digest(reply) == known.digest):
                polled.unchanged = True
                polled.validators = known if reply.status == HTTPStatus.NOT_MODIFIED else _validators(reply)
                return None
            if reply.status not in self._kind.error_statuses:
                refuse_status(reply)
            reading = read_reply(self._kind, reply, self._config, self._concealer.in_item)
        except BadInput as error:
            if not request.optional or polled.retry_at:
                raise
            polled.complete = False
            self._fault(str(error), error)
            return None
        if known and not reading.page.follow:  # an index can stay the same while what it points to changes
            # A reply that was cut short has the ETag of the whole one.
            polled.validators = Validators(digest=_digest(reply)) if reading.page.fault else _validators(reply)
        polled.last_url = request.url
        self._keep(reading)
        return reading

    def _get(self, request: Request) -> Reply:
        self._asked.add(_identity(request))
        self._concealer.add(request.headers.get("Authorization", "").partition(" ")[2])
        self._received = b""
        reply = self._ask(request)
        if request.body is None or not self._kind.secret:  # the answer to a login holds a token that is not yet known
            self._received = reply.body
        if reply.status >= HTTPStatus.BAD_REQUEST:
            self._polled.retry_at = retry_time(reply, self._kind.now)
        return replace(reply, note=request.note)

    def _keep(self, reading: ParsedReply) -> None:
        self._polled.add(reading)
        if reading.faults:
            more = len(reading.faults) - 1
            self._fault(reading.faults[0] + (f" (and {more} more)" if more else ""))

    def _fault(self, reason: str, error: BadInput | None = None) -> None:
        received = error.received if isinstance(error, NoReply) and not self._kind.secret else self._received
        self._polled.faults.append((self._concealer.text(whole_characters(reason)), self._concealer.data(received)))

    def _ends_in_news(self, reading: ParsedReply) -> bool:
        """The last row decides, because the first may be pinned. A ranking is read to its depth every time."""
        if self._kind.yields == "listings" or not reading.found:
            return bool(reading.page.rows or reading.page.follow)
        return "rank" in reading.found[-1].record or self._recall().recall(reading.found[-1]) is None

    def _read_comments(self) -> None:
        """An extra: whatever goes wrong with it, the posts themselves are kept and the source stays healthy."""
        for found in self._most_discussed():
            try:
                with expected_form(self._kind):
                    requests = self._kind.comments(found.row)
                texts = [text for request in requests for text in self._comments_at(request)]
            except Postponed:
                return
            except BadInput as error:
                self._fault(f"comments: {error}", error)
                return
            if requests:
                found.record["comments"] = texts[:MAX_COMMENTS]
                self._polled.commented.add(found.id)

    def _comments_at(self, request: Request) -> list[str]:
        refuse_status(reply := self._get(replace(request, optional=True)))
        refuse_too_many_parts(reply.body)
        with expected_form(self._kind):
            texts = [whole_characters(text).strip() for text in self._kind.parse_comments(reply) if text]
        return [self._concealer.in_item(text)[:MAX_COMMENT_LENGTH] for text in texts if text]

    def _most_discussed(self) -> list[FoundRecord]:
        def unread(found: FoundRecord) -> int:
            seen = self._recall().recall(found)
            return reply_count(found.record) - (seen.replies if seen else 0)

        discussed = [found for found in self._polled.found.values() if reply_count(found.record) and unread(found) > 0]
        return sorted(discussed, key=unread, reverse=True)[: self._kind.source.comments]


def _identity(request: Request) -> tuple[object, ...]:
    """A request that was refused may be made again with a new token."""
    return request.url, request.body, request.headers.get("Authorization")


def _conditions(known: Validators | None) -> dict[str, str]:
    pairs = (("If-None-Match", known.etag), ("If-Modified-Since", known.modified)) if known else ()
    return {name: value for name, value in pairs if value}


def _validators(reply: Reply) -> Validators:
    values = (reply.headers.get(name, "") for name in ("etag", "last-modified"))
    etag, modified = (value if len(value) <= _MAX_VALIDATOR and value.isprintable() else "" for value in values)
    return Validators(etag, modified, _digest(reply))


def _digest(reply: Reply) -> bytes:
    return hashlib.blake2b(reply.body, digest_size=8).digest()

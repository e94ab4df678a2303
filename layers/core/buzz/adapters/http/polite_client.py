"""Asks for one source's pages with manners: robots.txt, quotas, an honest name, and tokens only to their own site."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from buzz.adapters.http import client as http
from buzz.adapters.http.addresses import origin_of
from buzz.adapters.http.robots import Robots
from buzz.config.sources import FetchSettings, Priority
from buzz.models.errors import BadInput
from buzz.models.times import MINUTE
from buzz.sources.kind import Kind, Reply, Request
from buzz.sources.polling.failures import NoReply, Postponed
from buzz.sources.polling.quota import QuotaRequest
from buzz.sources.reading import expected_form
from buzz.text.concealment import Concealer
from buzz.text.urls import web_link

POLL_SECONDS = 60  # for all of a poll's requests; the function's timeout leaves room to send what came
_LEAST_SECONDS = 5
_SHORT_WAIT = 10

# Counts a request to an address against its host's quota, waiting out a Crawl-delay, or raises `Postponed`.
Meter = Callable[[str, QuotaRequest], None]


class PoliteClient:
    def __init__(self, kind: Kind, settings: FetchSettings, robots: Robots, meter: Meter | None = None) -> None:
        self._kind, self._robots, self._meter = kind, robots, meter
        self._deadline = time.monotonic() + POLL_SECONDS
        self._begun = False
        with expected_form(kind):
            chosen = [url for url in (kind.url, *(request.url for request in kind.fetch())) if web_link(url)]
            self._own = {origin_of(url) for url in chosen}
        self._own |= {origin.replace("http:", "https:", 1) for origin in self._own}
        self._limits = http.Limits(
            settings.timeout_seconds, settings.max_reply_mb * 1_000_000, 5, settings.allow_private, chosen
        )
        self._agent = http.USER_AGENT.replace(")", f"; {settings.contact})") if settings.contact else http.USER_AGENT
        self._concealer = Concealer(kind.secret)
        self._open_api = kind.open_api and origin_of(kind.open_api)

    def __call__(self, request: Request) -> Reply:
        source = self._kind.source
        if not self._is_own(request.url) and self._kind.secret:
            request = replace(request, headers={}, body=None)
        headers = {"Accept": "*/*", **request.headers} | ({"Referer": source.referer} if source.referer else {})
        priority: Priority = "low" if request.optional else source.priority
        delay = self._crawl_delay(request.url, priority)
        # A poll that has begun waits as long as it can, because coming back later would mean beginning again.
        patience = POLL_SECONDS if self._begun and not request.optional else _SHORT_WAIT
        self._count(
            request.url, QuotaRequest(priority, delay, min(patience, int(self._seconds_left()) - _LEAST_SECONDS))
        )
        self._begun = True

        def before_redirect(url: str) -> None:
            self._crawl_delay(url, priority)
            self._count(url, QuotaRequest(priority))

        return self._send(request.url, headers, request.body, before_redirect)

    def _crawl_delay(self, url: str, priority: Priority) -> int:
        """Raises if the address may not be asked for at all."""
        own = self._is_own(url)
        if not own and self._concealer.in_item(url) != url:
            raise BadInput("refused to follow an address that would take the secret to another host")
        # A token is the site's own permission to use its API, which robots.txt often closes to crawlers.
        if not self._kind.source.robots or (own and self._kind.secret) or origin_of(url) == self._open_api:
            return 0
        return self._robots.admit(
            url, self._kind.now, lambda address: self._get_robots(address, QuotaRequest(priority))
        )

    def _get_robots(self, url: str, asked: QuotaRequest) -> Reply:
        self._count(url, asked)
        try:
            return self._send(url, {}, None, lambda target: self._count(target, asked))
        except NoReply as error:
            if isinstance(error.__cause__, http.BadRedirect):
                return Reply(b"", status=404)
            raise

    def _count(self, url: str, asked: QuotaRequest) -> None:
        if self._seconds_left() < _LEAST_SECONDS:
            raise Postponed(f"the poll ran out of its {POLL_SECONDS} s", self._kind.now + 5 * MINUTE)
        if self._meter:
            self._meter(url, asked)

    def _seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def _send(self, url: str, headers: dict[str, str], body: bytes | None, admit: Callable[[str], None]) -> Reply:
        limits = replace(self._limits, seconds=min(self._limits.seconds, self._seconds_left()))
        try:
            response = http.send(url, limits, headers | {"User-Agent": self._agent}, body, admit)
        except http.HttpError as error:
            raise NoReply(str(error), error.received) from error
        return Reply(response.body, response.url, response.headers, status=response.status)

    def _is_own(self, url: str) -> bool:
        with suppress(ValueError):
            if web_link(url) and url.lower().startswith("http"):
                return origin_of(url) in self._own
        raise BadInput("refused an address that is not a valid http or https one")

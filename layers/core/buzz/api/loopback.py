"""The site on this machine. It asks for no token, so it answers only what is addressed to this machine by itself."""

import base64
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qs

from buzz.api.calls import SiteCall
from buzz.api.site import CROSS_SITE, Payload, answer, failure, is_cross_site, method_of
from buzz.models.errors import BuzzError, Reason, WrongCall
from buzz.queries.stored_data import StoredData

MAX_BODY = 20_000
_OWN_HOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?", re.IGNORECASE)  # a tunnel may change the port


class LoopbackServer(ThreadingHTTPServer):
    """`read_data` is called for each request. `on_error` is told of a failure, and gives the reason to send."""

    def __init__(self, port: int, read_data: Callable[[], StoredData], on_error: Callable[[Exception], str]) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self._read_data, self._on_error = read_data, on_error
        self._one_at_a_time = threading.Lock()

    @property
    def address(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/"

    def respond(self, event: dict[str, Any]) -> Payload:
        host, origin = event["headers"].get("host", ""), event["headers"].get("origin")
        # Another site's page can send requests here, and can point a name of its own at this address.
        if not _OWN_HOST.fullmatch(host) or origin not in (None, f"http://{host}"):
            reason = Reason("only for pages of {address}: the Host or Origin is another", address=self.address)
            return failure(None, event, WrongCall(reason), 403)
        if method_of(event) == "POST" and is_cross_site(event, f"http://{host}"):
            return failure(None, event, CROSS_SITE, 403)
        with self._one_at_a_time:
            call = None
            try:
                data = self._read_data()
                call = SiteCall(data, f"http://{host}/", data.services.now() if data.services else None)
                if event["body"] is None:
                    return failure(
                        call, event, WrongCall(Reason("a request may have {n} bytes at most", n=MAX_BODY)), 413
                    )
                return answer(call, event)
            except Exception as error:
                return failure(call, event, BuzzError(self._on_error(error)), 500)


class _Handler(BaseHTTPRequestHandler):
    server: LoopbackServer
    timeout = 30

    def _serve(self) -> None:
        # curl sends Chinese as it is typed, and the request line was read as Latin-1.
        path, _, query = self.path.encode("latin-1").decode(errors="replace").partition("?")
        length = self.headers.get("Content-Length", "0")
        fits = length.isdecimal() and len(length) < 9 and int(length) <= MAX_BODY
        reply = self.server.respond(
            {
                "rawPath": path,
                "rawQueryString": query,
                "body": self.rfile.read(int(length)).decode(errors="replace") if fits else None,
                "queryStringParameters": {name: ",".join(values) for name, values in parse_qs(query).items()},
                "headers": {name.lower(): ",".join(self.headers.get_all(name, ())) for name in self.headers},
                "requestContext": {"http": {"method": self.command}},
            }
        )
        body = base64.b64decode(reply["body"]) if reply.get("isBase64Encoded") else reply["body"].encode()
        with suppress(ConnectionError):  # the reader has moved on
            self.send_response(reply["statusCode"])
            for name, value in {**reply["headers"], "Content-Length": str(len(body))}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(b"" if self.command == "HEAD" else body)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = _serve

    def log_message(self, format: str, *args: Any) -> None:
        """Only failures are worth a line."""

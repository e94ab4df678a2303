"""The function URL: the site, for holders of the token."""

import base64
import binascii
import hashlib
import hmac
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qs, quote

from buzz.adapters.aws.secrets import MissingSecret, read_secret
from buzz.adapters.services import Services
from buzz.api.calls import SiteCall, text_reply
from buzz.api.site import Payload, answer, method_of, path_of, payload, refusal
from buzz.models.times import DAY
from buzz.queries.stored_data import StoredData

TOKEN_SECRET = "web-token"
COOKIE = "__Host-buzz"

Event = Mapping[str, Any]

# A form without an action posts to the page's own address, so that a link's #story=... survives signing in.
_SIGN_IN = """<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark"><title>buzz</title>
<main style="font: 1rem/2 system-ui, sans-serif; max-width: 22rem; margin: 20vh auto; padding: 1rem"><h1>buzz</h1>
<form method="post"><label>Token <span lang="zh">令牌</span>
<input name="token" type="password" autocomplete="current-password" style="font: inherit" required autofocus></label>
<button style="font: inherit">Sign in <span lang="zh">登录</span></button></form>{}</main></html>"""
_WRONG_TOKEN = '<p role="alert">That is not the token. <span lang="zh">令牌不正确。</span></p>'


def respond(services: Services, event: Event) -> Payload:
    """Takes and returns a function URL's payload."""
    try:
        token = read_secret(services, TOKEN_SECRET)
    except MissingSecret:
        return refusal(f"closed until `buzz secret set {TOKEN_SECRET}` is run", 403)
    if method_of(event) == "POST" and _is_from_browser(event):
        return _sign_in(event, token)
    if not _is_let_in(event, token):
        if _is_from_browser(event):
            return _sign_in_page()
        return refusal("send Authorization: Bearer TOKEN, or for a feed the ?key= that /api/feeds gives", 401)
    address = f"https://{_header(event, 'host')}/"
    return answer(SiteCall(StoredData.of(services), address, services.now(), _feed_key(token)), event)


def _is_from_browser(event: Event) -> bool:
    return path_of(event) == "/" or ("text/html" in _header(event, "accept") and not _is_for_feed(event))


def _is_for_feed(event: Event) -> bool:
    return path_of(event).startswith("/feeds/")


def _sign_in_page(note: str = "") -> Payload:
    return payload(text_reply(_SIGN_IN.format(note), "text/html", 401))


def _sign_in(event: Event, token: str) -> Payload:
    body = event.get("body") or ""
    try:
        form = parse_qs(base64.b64decode(body).decode() if event.get("isBase64Encoded") else body, max_num_fields=5)
    except (binascii.Error, ValueError):
        form = {}
    if not _same(form.get("token", [""])[0].strip(), token):
        return _sign_in_page(_WRONG_TOKEN)
    reply = text_reply("", "text/plain", 303)
    reply.headers["Location"] = _own_address(event)
    cookie = f"{COOKIE}={_pass(token)}; Path=/; Max-Age={30 * DAY}; Secure; HttpOnly; SameSite=Lax"
    return {**payload(reply), "cookies": [cookie]}


def _own_address(event: Event) -> str:
    """With one leading slash and no backslash, which a browser would read as the start of another host."""
    asked = "?".join(filter(None, ["/" + path_of(event).lstrip("/"), event.get("rawQueryString")]))
    return quote(asked, safe="/?&=%+,:;@", errors="replace")


def _is_let_in(event: Event, token: str) -> bool:
    scheme, _, given = _header(event, "authorization").partition(" ")
    key = (event.get("queryStringParameters") or {}).get("key", "")
    return (
        (scheme.lower() == "bearer" and _same(given.strip(), token))
        or any(_same(cookie, f"{COOKIE}={_pass(token)}") for cookie in event.get("cookies") or ())
        or (_is_for_feed(event) and _same(key, _feed_key(token)))
    )


def _header(event: Event, name: str) -> str:
    return str((event.get("headers") or {}).get(name, ""))


def _pass(token: str) -> str:
    """What a browser keeps in place of the token. A new token ends every pass."""
    return hmac.new(token.encode(), b"buzz dashboard", hashlib.sha256).hexdigest()


def _feed_key(token: str) -> str:
    """A feed reader can only be given an address, and often keeps it on another's server. So this opens feeds alone."""
    return hmac.new(token.encode(), b"buzz feeds", hashlib.sha256).hexdigest()[:32]


def _same(given: str, secret: str) -> bool:
    return bool(given) and hmac.compare_digest(given.encode(errors="replace"), secret.encode())

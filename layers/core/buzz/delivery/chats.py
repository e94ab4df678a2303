"""What each chat service takes and how it answers."""

import base64
import hashlib
import hmac
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

import msgspec

from buzz.config.delivery import Chat
from buzz.delivery.outcome import FailureKind, NotSent
from buzz.text.plain import one_line

TELEGRAM_API = "https://api.telegram.org"
_SIGNATURE_ROOM = 200  # bytes of a request that are not its text
_SHORTEST_KEY = 12
_DINGTALK_BAN = 600
_TELEGRAM_TOKEN = re.compile(r"(?:bot)?(\d+:[\w-]+)")


def _json_bytes(text: str) -> int:
    return len(msgspec.json.encode(text)) + _SIGNATURE_ROOM


def _slack_text(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


@dataclass(frozen=True)
class Service:
    most: int  # in one message, by `measure`
    measure: Callable[[str], int]
    per_minute: int
    gap: float = 0  # seconds between two requests
    code_field: str | None = None  # where a failure shows, even under HTTP 200
    passing: frozenset[int] = frozenset()
    content: frozenset[int] = frozenset()
    lasting: Mapping[int, str] = field(default_factory=dict)  # what to do about each

    def fits(self, text: str) -> bool:
        return self.measure(text) <= self.most


_ADDRESS = "check the bot's address"
_GONE = "the bot or its group is gone"
_KEYWORD = "set the bot's keyword to buzz"

SERVICES = {
    "wecom": Service(
        most=2048,
        measure=lambda text: len(text.encode()),
        per_minute=20,
        code_field="errcode",
        passing=frozenset({-1, 45009}),
        content=frozenset({40058}),
        lasting={93000: _ADDRESS},
    ),
    "dingtalk": Service(
        most=20_000,
        measure=_json_bytes,
        per_minute=20,
        code_field="errcode",
        passing=frozenset({-1, 130101, 410100}),
        content=frozenset({460101, *range(430101, 430105)}),
        lasting={310000: f"check the signing secret and IP list, or {_KEYWORD}", 300005: _ADDRESS, 400101: _ADDRESS}
        | dict.fromkeys((400102, 400106, 400013), _GONE),
    ),
    "feishu": Service(
        most=20_000,
        measure=_json_bytes,
        per_minute=100,
        gap=0.25,
        code_field="code",
        passing=frozenset({11232}),
        content=frozenset({9499}),
        lasting={19001: _ADDRESS, 19021: "check the signing secret", 19022: "clear the IP list", 19024: _KEYWORD},
    ),
    # Slack takes ten times as much, but would itself cut that into messages in mid-story.
    "slack": Service(most=4000, measure=lambda text: len(_slack_text(text)), per_minute=60, gap=1),
    "telegram": Service(most=4096, measure=lambda text: len(text.encode("utf-16-le")) // 2, per_minute=20, gap=1),
    "webhook": Service(most=1_000_000, measure=_json_bytes, per_minute=120),
}


@dataclass(frozen=True)
class Request:
    url: str
    body: bytes
    headers: dict[str, str] = field(default_factory=dict)


def chat_request(chat: Chat, address: str, key: str | None, text: str, now: int) -> Request:
    body: dict[str, Any]
    match chat.kind:
        case "feishu":
            body = {"msg_type": "text", "content": {"text": text}}
            if key:
                body |= {"timestamp": str(now), "sign": _signature(f"{now}\n{key}".encode(), b"")}
        case "slack":
            body = {"text": _slack_text(text), "mrkdwn": False, "unfurl_links": False, "unfurl_media": False}
        case "telegram":
            body = {"chat_id": chat.chat_id, "text": text, "link_preview_options": {"is_disabled": True}}
        case _:
            body = {"msgtype": "text", "text": {"content": text}}
            if key:
                sign = _signature(key.encode(), f"{now * 1000}\n{key}".encode())
                address += ("&" if "?" in address else "?") + urlencode({"timestamp": now * 1000, "sign": sign})
    return Request(address, msgspec.json.encode(body))


def webhook_request(address: str, key: str, record: Mapping[str, Any], now: int) -> Request:
    """Signed as the Standard Webhooks specification has it, so that its libraries can verify the request."""
    body = msgspec.json.encode(record)
    try:
        secret = base64.b64decode(key.removeprefix("whsec_") + "==") if key.startswith("whsec_") else key.encode()
    except ValueError:
        raise NotSent("lasting", "the signing secret starts with whsec_ but does not go on in Base64") from None
    signature = _signature(secret, f"{record['id']}.{now}.".encode() + body)
    headers = {"webhook-id": record["id"], "webhook-timestamp": str(now), "webhook-signature": f"v1,{signature}"}
    return Request(address, body, headers)


def address_of(chat: Chat, secret: str) -> str:
    """A Telegram secret is a bot's token, or the address of that bot on another server."""
    if chat.kind == "telegram" and (token := _TELEGRAM_TOKEN.fullmatch(secret)):
        return f"{TELEGRAM_API}/bot{token[1]}/sendMessage"
    if not re.match(r"https?://[^\s/]+\S*$", secret, re.IGNORECASE):
        wanted = "a bot's token" if chat.kind == "telegram" else "an address that starts with https://"
        raise NotSent("lasting", f"the secret {chat.secret} is not {wanted}")
    return f"{secret.removesuffix('/sendMessage').rstrip('/')}/sendMessage" if chat.kind == "telegram" else secret


def without_secrets(body: bytes, address: str) -> bytes:
    """A reply that does not repeat the keys in its address, so that it can be logged and shown."""
    for piece in re.split(r"[/?&=:]", address.partition("//")[2].partition("/")[2]):
        if len(piece) >= _SHORTEST_KEY and piece not in ("access_token", "sendMessage"):
            body = body.replace(piece.encode(), b"***")
    return body


def check_reply(kind: str, status: int, headers: Mapping[str, str], body: bytes) -> None:
    """Raises NotSent unless the reply says that the message arrived."""
    service, reply = SERVICES[kind], _json_object(body)
    code = reply.get(service.code_field, reply.get("StatusCode")) if service.code_field else None
    said = reply.get("errmsg") or reply.get("msg") or reply.get("description")
    if isinstance(code, int) and code and status < 500 and status != 429:
        raise _coded_failure(service, code, one_line(str(said or ""), 120), kind)
    if not 200 <= status < 300:
        said = body.decode(errors="replace") if kind == "slack" and re.fullmatch(rb"\w+", body) else said
        reason = f"HTTP {status}" + (f": {one_line(str(said), 120)}" if said and kind != "webhook" else "")
        raise NotSent(_kind_of_status(status, reason), reason, _stated_wait(headers, reply))
    arrived = {"slack": body.strip() == b"ok", "telegram": reply.get("ok") is True, "webhook": True}
    if not arrived.get(kind, code == 0):
        raise NotSent("passing", f"HTTP {status}, but not the reply of a {kind} bot; check the address")


def _coded_failure(service: Service, code: int, said: str, kind: str) -> NotSent:
    reason = f"error {code}: {said}" if said else f"error {code}"
    if code in service.passing:
        return NotSent("passing", reason, _DINGTALK_BAN if kind == "dingtalk" and code > 0 else 0)
    if code in service.lasting:
        return NotSent("lasting", f"{reason} ({service.lasting[code]})")
    return NotSent("content", reason) if code in service.content else NotSent("passing", reason, doubtful=True)


def _kind_of_status(status: int, reason: str) -> FailureKind:
    if status >= 500 or status in (408, 425, 429):
        return "passing"
    return "content" if status == 413 or "invalid_payload" in reason or "too long" in reason else "lasting"


def _stated_wait(headers: Mapping[str, str], reply: Mapping[str, Any]) -> int:
    stated = reply.get("parameters")
    wait = str(stated.get("retry_after") if isinstance(stated, dict) else headers.get("retry-after"))
    return int(wait) if re.fullmatch(r"[0-9]{1,9}", wait) else 0


def _json_object(body: bytes) -> dict[str, Any]:
    try:
        return msgspec.json.decode(body, type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return {}


def _signature(key: bytes, message: bytes) -> str:
    return base64.b64encode(hmac.digest(key, message, hashlib.sha256)).decode()

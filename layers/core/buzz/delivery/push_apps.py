"""The requests of ntfy, Bark and Server酱, which show a title and a body on a phone."""

import base64
import re
from urllib.parse import urlsplit

import msgspec

from buzz.delivery.chat_services import Request
from buzz.delivery.outcome import NotSent
from buzz.text.plain import one_line

PUSH_APPS = ("ntfy", "bark", "serverchan")
_BARK_HOST = "api.day.app"
SERVERCHAN_TITLE = 32
# Each app's level below the top one, which is for alarms. Server酱 has no levels.
_URGENT: dict[str, dict[str, str | int]] = {"ntfy": {"priority": 4}, "bark": {"level": "timeSensitive"}}


def public_address(kind: str, key: str) -> str | None:
    """Where a bare topic or key leads on the service's own server."""
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", key):
        return None
    if kind == "serverchan":
        if user := re.match(r"sctp(\d+)t", key):  # Server酱³
            return f"https://{user[1]}.push.ft07.com/send/{key}.send"
        return f"https://sctapi.ftqq.com/{key}.send" if key.startswith("SCT") else None
    return {"ntfy": f"https://ntfy.sh/{key}", "bark": f"https://{_BARK_HOST}/{key}"}.get(kind)


def push_request(
    kind: str, address: str, token: str | None, title: str, body: str, link: str | None, is_urgent: bool = False
) -> Request:
    """All text goes in the JSON body, where none of it can be taken for a header or a path."""
    headers = {}
    fields: dict[str, str | int]
    if kind == "serverchan":
        fields = {"title": one_line(title, SERVERCHAN_TITLE), "desp": body, "noip": "1"}
    elif kind == "bark":
        address, key = _server_and_key(kind, address, "push")
        fields = {"device_key": key, "title": title, "body": body, "group": "buzz"}
        fields |= {"url": link} if link else {}
    else:
        address, key = _server_and_key(kind, address, "")
        fields = {"topic": key, "title": title, "message": body}
        fields |= {"click": link} if link else {}
        if token:
            login = f"Basic {base64.b64encode(token.encode()).decode()}" if ":" in token else f"Bearer {token}"
            headers["authorization"] = login
    fields |= _URGENT.get(kind, {}) if is_urgent else {}
    return Request(address, msgspec.json.encode(fields), headers)


def _server_and_key(kind: str, address: str, route: str) -> tuple[str, str]:
    """The address that takes JSON, and the topic or device key with which the user's address ends."""
    parts = urlsplit(address)
    steps = [step for step in parts.path.split("/") if step]
    if parts.hostname == _BARK_HOST:
        steps = steps[:1]  # the app copies its address with a sample text after the key
    if not steps:
        raise NotSent("lasting", f"the address must end with the {'topic' if kind == 'ntfy' else 'device key'}")
    return parts._replace(path="/".join(["", *steps[:-1], route])).geturl(), steps[-1]

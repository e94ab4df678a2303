"""Sending one part of a message to one of a subscriber's channels."""

from dataclasses import replace
from ipaddress import ip_address
from urllib.parse import urlsplit

from buzz.adapters.aws.email import MAX_EMAIL_BYTES
from buzz.adapters.aws.secrets import channel_secret
from buzz.adapters.email_route import send_email
from buzz.adapters.http import client as http
from buzz.adapters.services import Services
from buzz.config.channels import Chat
from buzz.delivery.chat_services import SERVICES, Request, Service, utf8_bytes
from buzz.delivery.chats import (
    address_of,
    chat_request,
    check_reply,
    keys_in,
    webhook_request,
)
from buzz.delivery.outcome import NotSent
from buzz.delivery.push_apps import PUSH_APPS, SERVERCHAN_TITLE, push_request
from buzz.delivery.readers import Reader
from buzz.render.document import Document
from buzz.render.messages.parts import MARK, Part, chat_parts, email_parts
from buzz.render.messages.text import WRITERS
from buzz.text.concealment import Concealer

_LIMITS = http.Limits(seconds=10, max_bytes=200_000, redirects=0)
_EMAIL = Service(most=MAX_EMAIL_BYTES, measure=utf8_bytes, per_minute=300)


class Channel:
    def __init__(self, reader: Reader, name: str) -> None:
        self.reader = reader
        self.name = name
        self.chat = reader.channels[name]
        self.service = SERVICES[self.chat.kind] if self.chat else _EMAIL

    def parts(self, message: Document) -> list[Part]:
        if not self.chat:
            return email_parts(message, self.service.fits)
        return chat_parts(message, WRITERS[self.service.markup], self.service.fits)

    def send(self, services: Services, message: Document, part: Part, part_id: str) -> None:
        """Raises NotSent."""
        if not self.chat:
            send_email(services, self.reader, message, part, part_id)
        elif not self.is_rehearsed(services):
            address = address_of(self.chat, channel_secret(services, self.chat.secret))
            name = self.chat.signing_secret or self.chat.token_secret
            key = channel_secret(services, name) if name else None
            try:
                _post(self.chat, self._request(self.chat, address, key, message, part, part_id, services.now()))
            except NotSent as error:
                error.args = (Concealer(key, *keys_in(address)).text(str(error)),)
                raise error from None

    def is_rehearsed(self, services: Services) -> bool:
        """In a replay or demo, a chat that is not on this machine is taken as sent to."""
        if not self.chat or services.environment.get("BUZZ_DELIVERY") != "rehearsal":
            return False
        try:
            host = urlsplit(address_of(self.chat, channel_secret(services, self.chat.secret))).hostname
            return not (host == "localhost" or ip_address(host or "").is_loopback)
        except (NotSent, ValueError):
            return True

    def _request(
        self, chat: Chat, address: str, key: str | None, message: Document, part: Part, part_id: str, now: int
    ) -> Request:
        if chat.kind in PUSH_APPS:  # a phone shows few words of a title, and no app asks for a keyword
            title = part.subject.removeprefix(f"{MARK} ")
            is_cut = chat.kind == "serverchan" and len(title) > SERVERCHAN_TITLE
            body = replace(part, subject=title).text if is_cut else part.body
            return push_request(chat.kind, address, key, title, body, message.link, message.is_urgent)
        if chat.kind != "webhook":
            return chat_request(chat, address, key, part.text, now)
        record = {"id": part_id, "subscriber": self.reader.name, **message.record, "text": part.text}
        return webhook_request(address, key or "", {"schema_version": 1, **record}, now)


def _post(chat: Chat, request: Request) -> None:
    headers = {"content-type": "application/json; charset=utf-8", **request.headers}
    try:
        reply = http.send(request.url, _LIMITS, headers, request.body)
    except http.HttpError as error:
        raise NotSent("passing", str(error)) from None
    check_reply(chat.kind, reply.status, reply.headers, reply.body)

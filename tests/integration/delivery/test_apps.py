"""Discord, ntfy, Bark and Server酱 against a server that enforces their limits and gives their error replies."""

import json
import re

import pytest

from buzz.adapters.http.channels import Channel
from buzz.adapters.stores.outbox_rows import delivery_failures
from buzz.config.channels import Chat
from buzz.delivery.chats import address_of
from buzz.delivery.outcome import NotSent
from buzz.delivery.push_apps import push_request
from buzz.delivery.readers import readers
from buzz.models.alert import Link
from buzz.models.times import HOUR
from buzz.render.document import Document, block
from tests.support.chat_server import APPS, TOKEN, channel_entry
from tests.support.delivery import MONDAY, DeliveryStack, alert, files

PHONE = files({"name": "phone", "channels": [channel_entry(kind) for kind in APPS]})


def states(stack):
    return [failure["state"] for failure in delivery_failures(stack.services)]


def test_an_alert_reaches_each_app_with_its_title_and_link(chats):
    headline, link = "Harbour bridge closes after engineers find a crack", "https://news.example.com/1"
    with DeliveryStack(PHONE, **chats.secrets) as stack:
        stack.tell(alert(1, MONDAY, headline=headline))
        assert states(stack) == []
    (discord,), (ntfy,), (bark,), (serverchan,) = (chats.bodies[kind] for kind in APPS)
    assert (ntfy["topic"], ntfy["title"], ntfy["click"]) == (TOKEN, headline, link)
    assert (bark["device_key"], bark["title"], bark["url"]) == (TOKEN, headline, link)
    assert serverchan["title"] == "Harbour bridge closes after eng…"
    assert serverchan["desp"].startswith(f"{headline}\n\nEngineers found a crack.  \n<{link}>")
    assert headline in discord["content"] and f"<{link}>" in discord["content"]


def test_markdown_and_mentions_stay_text(chats):
    text = "# Sale @everyone <@&1> ![x](https://evil.example/a) **now** ||hidden|| `code`\r\nX-Email: a"
    with DeliveryStack(PHONE, **chats.secrets) as stack:
        stack.tell(alert(1, MONDAY, headline=text, links=[Link("a", text, "https://example.com/a_b_c", text)]))
    assert chats.bodies["discord"][0]["allowed_mentions"] == {"parse": []}
    for kind in ("discord", "serverchan"):
        (sent,) = chats.texts[kind]
        assert "<https://example.com/a_b_c>" in sent
        assert not re.search(r"[@#*|`<\[\r]", re.sub(r"<https://\S+>|\\.", "", sent))
    assert "markdown" not in chats.bodies["ntfy"][0] and "\n" not in chats.bodies["ntfy"][0]["title"]


@pytest.mark.parametrize("filler", ["台风😀", "*_&>"])
def test_a_long_message_goes_in_parts_that_each_app_takes(chats, filler):
    message = Document(
        "早报" * 40, [block(f"story{n} {filler * 150}") for n in range(40)], link="https://a.example/" + "x" * 680
    )
    with DeliveryStack(PHONE, **chats.secrets) as stack:
        (reader,) = readers(stack.services.config())
        for name in reader.channels:
            channel = Channel(reader, name)
            for part in channel.parts(message):
                chats.sleep(60)
                channel.send(stack.services, message, part, "id")
    for kind in APPS:
        assert len(chats.texts[kind]) > 1
        assert re.findall(r"story(\d+)", "".join(chats.texts[kind])) == [str(n) for n in range(40)]


@pytest.mark.parametrize(("reply", "state", "arrive"), [("busy", "retrying", 1), ("gone", "failed", 0)])
def test_only_a_passing_failure_is_retried_and_none_shows_a_key(chats, reply, state, arrive):
    chats.failing = dict.fromkeys(APPS, reply)
    with DeliveryStack(PHONE, **chats.secrets) as stack:
        stack.tell(alert(1, MONDAY))
        assert states(stack) == [state] * len(APPS)
        assert TOKEN not in json.dumps(delivery_failures(stack.services))
        chats.failing = {}
        stack.advance(MONDAY + HOUR // 6)
    assert [len(chats.texts[kind]) for kind in APPS] == [arrive] * len(APPS)


def test_a_headline_that_reads_like_an_error_is_none(chats):
    with DeliveryStack(PHONE, **chats.secrets) as stack:
        stack.tell(alert(1, MONDAY, headline="Unregistered: too many requests, 发送次数限制"))
        assert states(stack) == []


@pytest.mark.parametrize(
    ("kind", "secret", "url", "key"),
    [
        ("ntfy", "my-topic", "https://ntfy.sh/", "my-topic"),
        ("ntfy", "https://example.com/ntfy/news/?auth=x", "https://example.com/ntfy/?auth=x", "news"),
        ("Bark", "abc123", "https://api.day.app/push", "abc123"),
        ("bark", "https://api.day.app/abc123/这里改成你自己的推送内容", "https://api.day.app/push", "abc123"),
        ("bark", "https://api.day.app/abc123/Body Text", "https://api.day.app/push", "abc123"),
        ("Server酱", "SCT1Tabc", "https://sctapi.ftqq.com/SCT1Tabc.send", None),
        ("serverchan", "sctp42tabc", "https://42.push.ft07.com/send/sctp42tabc.send", None),
    ],
)
def test_a_secret_is_taken_as_the_app_shows_it(kind, secret, url, key):
    chat = Chat(kind=kind, secret="name")
    request = push_request(chat.kind, address_of(chat, secret), None, "title", "body", None)
    body = json.loads(request.body)
    assert (request.url, body.get("topic") or body.get("device_key")) == (url, key)


def test_ntfy_takes_a_password_and_needs_a_topic():
    assert push_request("ntfy", "https://example.com/a", "u:p", "", "", None).headers == {"authorization": "Basic dTpw"}
    with pytest.raises(NotSent, match="must end with the topic"):
        push_request("ntfy", "https://example.com/", None, "", "", None)

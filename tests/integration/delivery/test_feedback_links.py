"""The signed link under a story, in each chat's markup."""

import html
import json

import pytest

from buzz.adapters.aws.secrets import write_secret
from buzz.adapters.stores.outbox_rows import delivery_failures
from buzz.delivery.signed_links import feedback_link
from tests.support.chat_server import APPS, KINDS, channel_entry
from tests.support.delivery import MONDAY, DeliveryStack, alert, files

SITE, NAME = "https://buzz.example/", "news_desk (北京)"


@pytest.mark.parametrize("kinds", [[kind for kind in KINDS if kind != "webhook"], APPS])
def test_the_link_arrives_whole_in_every_chat(chats, kinds):
    config = files({"name": NAME, "channels": [channel_entry(kind) for kind in kinds]})
    with DeliveryStack(config, BUZZ_WEB_URL=SITE, **chats.secrets) as stack:
        write_secret(stack.services, "web-token", "a long token")
        stack.tell(alert(1, MONDAY))
        assert delivery_failures(stack.services) == []
    link = feedback_link(SITE, "a long token", NAME, "story-1", MONDAY)
    sent = {kind: json.dumps(chats.bodies[kind], ensure_ascii=False) for kind in kinds}
    assert {kind: text for kind, text in sent.items() if link not in text and html.escape(link) not in text} == {}

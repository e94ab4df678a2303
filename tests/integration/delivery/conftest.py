import time

import pytest

from tests.support.chat_server import ChatServer


@pytest.fixture
def chats(monkeypatch):
    with ChatServer() as server:
        monkeypatch.setattr(time, "sleep", server.sleep)
        yield server

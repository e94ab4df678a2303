"""The writer against a real server: llama.cpp with SmolLM2-135M-Instruct, both from `make tools`."""

import socket
import subprocess
import time
from contextlib import suppress

import pytest

from buzz.adapters.http.client import HttpError, Limits, send
from buzz.adapters.language_model import ask
from buzz.adapters.stores.writer_account import StoredAccount
from buzz.briefing.writing.prompts import Prompt
from buzz.config.writer import WriterSettings
from tests.support.cli import ROOT
from tests.support.writer import STORY, WriterStack

SERVER, MODEL = ROOT / ".tools/llama/bin/llama-server", ROOT / ".tools/smollm2.gguf"

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not SERVER.exists(), reason="`make tools` installs llama.cpp where there is micromamba"),
]


@pytest.fixture
def url():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = ["--host", "127.0.0.1", "--port", str(port), "--threads", "1", "--ctx-size", "1024", "--parallel", "1"]
    with subprocess.Popen([SERVER, "--model", MODEL, "--no-warmup", *options]) as server:
        try:
            wait_for(f"http://127.0.0.1:{port}/health", server)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def wait_for(health, server):
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline and server.poll() is None:
        with suppress(HttpError):
            if send(health, Limits(2)).status == 200:
                return
        time.sleep(0.3)
    pytest.fail("llama-server did not start")


def test_a_real_model_answers_is_charged_for_and_cannot_spoil_the_digest(url):
    question = Prompt("Answer briefly.", "What is the capital of France?")
    answer = ask(question, WriterSettings(url=url, model="small", reply_tokens=16), "", 60)
    assert "Paris" in answer.text
    assert 16 < answer.tokens <= question.most_tokens + 16

    with WriterStack(url, reply_tokens=48, timeout_seconds=120) as stack:
        stack.take_in()
        body, use = stack.digest().body, StoredAccount(stack.services).value
    print(body, use)
    assert (use.calls, use.kept + use.dropped) == (1, 1)
    assert 200 < use.tokens < 600  # as the server counted them, far under what was booked
    assert STORY in body
    assert ("Machine-written" in body) == bool(use.kept)

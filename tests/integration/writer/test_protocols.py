"""One question, over each protocol."""

import re
import runpy

import pytest

from buzz.adapters.language_model import Answer, NoAnswer, ask
from buzz.briefing.writing.dialects import parameters
from buzz.briefing.writing.prompts import Prompt
from buzz.config.writer import WriterSettings
from tests.support.cli import ROOT
from tests.support.model_server import TOKENS

PROMPT = Prompt("Be brief.", "[1] A ferry sank")


@pytest.mark.parametrize("ending", ["/v1", "/v1/", "/v1/chat/completions"])
def test_an_endpoint_gets_the_key_a_limit_and_no_tools(model, ending):
    model.reply = lambda *_: "Yes."
    assert ask(PROMPT, WriterSettings(url=model.origin + ending, model="m"), "sk-1", 9) == Answer("Yes.", TOKENS, False)
    ((path, headers, body),) = model.requests
    assert (path, headers["authorization"]) == ("/v1/chat/completions", "Bearer sk-1")
    assert body.keys() == {"model", "messages", "stream", "max_tokens"}


@pytest.mark.parametrize(
    ("status", "body", "told", "free"),
    [
        (401, "no such key: sk-1", "401: no such key: …$", True),
        (307, "", "307", True),
        (500, "", "500", False),
        (200, "<html>", "no chat completion", False),
        (200, '{"choices": []}', "no chat completion", False),
        pytest.param(200, '{"x":' + "[" * 100_000, "no chat completion", False, id="deep"),
        pytest.param(200, " " * 600_000, "larger than", False, id="large"),
    ],
)
def test_a_bad_reply_is_named_without_the_key_and_not_followed(model, status, body, told, free):
    model.reply = lambda *_: (status, body, {"location": f"{model.origin}/elsewhere"})
    with pytest.raises(NoAnswer, match=told) as raised:
        ask(PROMPT, WriterSettings(url=model.origin, model="m"), "sk-1", 9)
    assert (raised.value.free, len(model.requests)) == (free, 1)


@pytest.mark.parametrize(
    ("host", "name", "sent"),
    [
        ("api.deepseek.com", "deepseek-flash", {"max_tokens": 800, "thinking": {"type": "disabled"}}),
        ("api.moonshot.cn", "kimi-k2.5", {"max_tokens": 800, "thinking": {"type": "disabled"}}),
        ("dashscope.aliyuncs.com", "qwen3-32b", {"max_tokens": 800, "enable_thinking": False}),
        ("api.openai.com", "gpt-5-mini", {"max_completion_tokens": 800, "reasoning_effort": "low"}),
        ("api.openai.com", "gpt-4o-mini", {"max_completion_tokens": 800}),
    ],
)
def test_the_usual_services_need_no_tuning(host, name, sent):
    assert parameters(host, WriterSettings(url=f"https://{host}/v1", model=name)) == sent


def test_a_refused_field_of_buzzs_own_is_changed_once_and_the_users_are_kept(model):
    refusals = iter([(400, "Use 'max_completion_tokens'; 'reasoning_effort' and 'top_p' are not supported", {})])
    model.reply = lambda *_: next(refusals, "Yes.")
    assert ask(PROMPT, WriterSettings(url=model.origin, model="o3", extra={"top_p": 1}), "", 9).text == "Yes."
    assert model.requests[1][2].keys() == {"model", "messages", "stream", "max_completion_tokens", "top_p"}


@pytest.mark.parametrize(
    "content",
    [
        "<think>Is it? [1]</think>Yes.",
        "[THINK]SUMMARY: maybe [1][/THINK]Yes.",
        "Is it?</think>Yes.",
        [{"type": "thinking", "thinking": [{"text": "Hm."}]}, {"type": "text", "text": "Ye"}, {"text": "s."}],
    ],
)
def test_thinking_is_no_part_of_the_answer(model, content):
    model.reply = lambda *_: content
    assert ask(PROMPT, WriterSettings(url=model.origin, model="m"), "", 9).text == "Yes."


def test_each_service_that_a_function_names_stays_in_its_layer():
    code = [path for path in (ROOT / "layers/core/buzz").rglob("*.py") if not {"cli", "local"} & set(path.parts)]
    named = {name for path in code for name in re.findall(r'\.client\(\s*"([\w-]+)"', path.read_text("utf-8"))}
    of_commands_alone = {"cloudformation", "logs"}
    assert "bedrock-runtime" in named
    assert named - of_commands_alone <= runpy.run_path(str(ROOT / "layers/build.py"))["AWS_SERVICES"]


def test_bedrock_is_asked_once_with_a_signed_request(model, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL_BEDROCK_RUNTIME", model.origin)
    settings = WriterSettings(url="bedrock", model="amazon.nova-lite-v1:0")
    model.reply = lambda *_: "Yes."
    assert ask(PROMPT, settings, "", 9) == Answer("Yes.", TOKENS, False)
    ((path, headers, body),) = model.requests
    assert path == "/model/amazon.nova-lite-v1%3A0/converse"
    assert "/bedrock/aws4_request" in headers["authorization"]
    assert body.keys() == {"system", "messages", "inferenceConfig"}

    model.reply = lambda *_: (429, '{"message": "Slow down"}', {"x-amzn-errortype": "ThrottlingException"})
    with pytest.raises(NoAnswer, match="ThrottlingException") as raised:
        ask(PROMPT, settings, "", 9)
    assert (raised.value.free, len(model.requests)) == (True, 2)


@pytest.mark.parametrize(
    ("said", "is_filter"), [("Unknown model; names are case-sensitive", False), ("The input is sensitive", True)]
)
def test_a_wrong_name_is_not_taken_for_a_content_filter(model, said, is_filter):
    model.reply = lambda *_: (400, said, {})
    with pytest.raises(NoAnswer) as raised:
        ask(PROMPT, WriterSettings(url=model.origin, model="m"), "", 9)
    assert (raised.value.text_refused, bool(raised.value.fix)) == (is_filter, not is_filter)

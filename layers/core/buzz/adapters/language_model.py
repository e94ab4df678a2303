"""One question to the user's language model: an OpenAI-compatible endpoint, or Amazon Bedrock. It gets no tools."""

from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import boto3
import msgspec
from botocore.config import Config as ClientConfig
from botocore.exceptions import BotoCoreError, ClientError

from buzz.adapters.http.client import HttpError, Limits, send
from buzz.briefing.writing.prompts import Prompt
from buzz.config.writer import BEDROCK, WriterSettings
from buzz.models.errors import BuzzError
from buzz.text.concealment import Concealer
from buzz.text.plain import one_line

_PATH = "/chat/completions"
_TEMPERATURE = 0.2
_MAX_BYTES = 500_000
_ABOUT_THE_TEXT = (400, 413, 422, 451)  # as a content filter answers; other items may still be welcome


class Answer(NamedTuple):
    text: str
    tokens: int | None  # None where the server does not say
    cut: bool  # by the limit on its length


class NoAnswer(BuzzError):
    def __init__(self, reason: str, status: int = 0, retry_after: int = 0) -> None:
        super().__init__(one_line(reason, 250))
        self.retry_after = retry_after
        self.text_refused = status in _ABOUT_THE_TEXT
        # After a timeout or a server's error, the model may have run all the same.
        self.free = 300 <= status < 500 and status != 408


class _Message(msgspec.Struct):
    content: str | None = None


class _Choice(msgspec.Struct):
    message: _Message
    finish_reason: str | None = None


class _Usage(msgspec.Struct):
    prompt_tokens: int = 0
    completion_tokens: int = 0
    total_tokens: int = 0


class _Completion(msgspec.Struct):
    choices: list[_Choice]
    usage: _Usage | None = None


def ask(prompt: Prompt, settings: WriterSettings, key: str, seconds: float) -> Answer:
    """Asks once, since every try is paid for. Raises `NoAnswer`."""
    if settings.url == BEDROCK:
        return _ask_bedrock(prompt, settings, seconds)
    return _ask_endpoint(prompt, settings, key, seconds)


def _ask_endpoint(prompt: Prompt, settings: WriterSettings, key: str, seconds: float) -> Answer:
    base = urlsplit(settings.url or "")
    url = base._replace(path=base.path.rstrip("/").removesuffix(_PATH) + _PATH).geturl()
    messages = [{"role": "system", "content": prompt.instructions}, {"role": "user", "content": prompt.items}]
    bounds = {"max_tokens": settings.reply_tokens, "temperature": _TEMPERATURE}
    if base.hostname == "api.openai.com":  # whose reasoning models refuse both
        bounds = {"max_completion_tokens": settings.reply_tokens}
    body = msgspec.json.encode({"model": settings.model, "messages": messages, "stream": False, **bounds})
    headers = {"content-type": "application/json"} | ({"authorization": f"Bearer {key}"} if key else {})
    try:
        reply = send(url, Limits(seconds, _MAX_BYTES, redirects=0), headers, body)
    except HttpError as error:
        raise NoAnswer(str(error)) from None
    if reply.status != 200:
        said = reply.body.decode(errors="replace")
        wait = reply.headers.get("retry-after", "")
        raise NoAnswer(
            f"{base.hostname} answered {reply.status}: {Concealer(key).text(said, '…')}",
            reply.status,
            int(wait) if wait.isdecimal() and len(wait) < 10 else 0,
        )
    with suppress(msgspec.DecodeError, UnicodeError, RecursionError, IndexError):
        completion = msgspec.json.decode(reply.body, type=_Completion)
        choice, usage = completion.choices[0], completion.usage or _Usage()
        tokens = max(usage.total_tokens, usage.prompt_tokens + usage.completion_tokens)
        return Answer(choice.message.content or "", tokens if tokens > 0 else None, choice.finish_reason == "length")
    raise NoAnswer(f"{base.hostname} sent no chat completion; writer.url usually ends in /v1")


def _ask_bedrock(prompt: Prompt, settings: WriterSettings, seconds: float) -> Answer:
    config = ClientConfig(retries={"total_max_attempts": 1}, connect_timeout=5, read_timeout=seconds)
    client: Any = boto3.client("bedrock-runtime", config=config)
    try:
        reply = client.converse(
            modelId=settings.model,
            system=[{"text": prompt.instructions}],
            messages=[{"role": "user", "content": [{"text": prompt.items}]}],
            inferenceConfig={"maxTokens": settings.reply_tokens},
        )
    except ClientError as error:
        raise NoAnswer(f"Bedrock: {error}", error.response["ResponseMetadata"]["HTTPStatusCode"]) from None
    except BotoCoreError as error:
        raise NoAnswer(f"Bedrock: {error}") from None
    blocks = reply.get("output", {}).get("message", {}).get("content", ())
    text = "".join(block.get("text", "") for block in blocks)
    return Answer(text, reply.get("usage", {}).get("totalTokens") or None, reply.get("stopReason") == "max_tokens")

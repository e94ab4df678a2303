"""Where model services differ: what each is sent beside the question, and what its refusals mean."""

import re
from collections.abc import Mapping
from typing import Any

from buzz.config.writer import BEDROCK, WriterSettings

_THINKING_OFF = {"thinking": {"type": "disabled"}}
# These think unless they are told not to, and would spend the whole reply on it. Each is for a host and a model.
_WITHOUT_THINKING: tuple[tuple[str, Mapping[str, Any]], ...] = (
    (r"api\.deepseek\.com |api\.moonshot\.(?:cn|ai) |open\.bigmodel\.cn |api\.z\.ai |\S+\.volces\.com ", _THINKING_OFF),
    (r"\S+\.aliyuncs\.com |api\.siliconflow\.(?:cn|com) .*qwen3", {"enable_thinking": False}),
    (r"\S+ (?:o\d|gpt-[5-9])", {"reasoning_effort": "low"}),
)
_WANTS_NEW_LIMIT = re.compile(r"api\.openai\.com |\S+\.openai\.azure\.com ")
_FILTERED = re.compile(
    r"content.?(?:filter|policy|exists risk|management)|data.?inspection|high risk|moderation|"
    r"(?<!case.)(?<!in)sensitive|(?<!大小写)敏感|不安全",
    re.IGNORECASE,
)


def parameters(host: str, settings: WriterSettings, refusal: str = "") -> dict[str, Any]:
    """Without any of buzz's own that an earlier `refusal` names. No temperature is set, as many models refuse one."""
    service = f"{host} {settings.model}".lower()
    is_new = _WANTS_NEW_LIMIT.match(service) or "max_completion_tokens" in refusal
    usual = next((found for pattern, found in _WITHOUT_THINKING if re.match(pattern, service)), {})
    kept = {name: value for name, value in usual.items() if name not in refusal}
    chosen = {"max_completion_tokens" if is_new else "max_tokens": settings.reply_tokens, **kept, **settings.extra}
    return {name: value for name, value in chosen.items() if value is not None}


def is_about_the_text(status: int, said: str) -> bool:
    """As a content filter answers. Other items may still be welcome."""
    return status == 451 or (status in (400, 403, 422) and bool(_FILTERED.search(said)))


def remedy(status: int, said: str, settings: WriterSettings) -> str:
    """Empty where waiting is the remedy."""
    if settings.url == BEDROCK and status == 403:
        return "have an administrator use the model once in Bedrock's playground, which subscribes the account"
    if settings.url == BEDROCK and "inference profile" in said:
        return "set writer.model to the id of the model's inference profile"
    if status in (401, 403):
        return f"check the API key in the secret {settings.secret}" if settings.secret else "set writer.secret"
    if status == 402:
        return "top up your account with the service"
    if status == 404 or 300 <= status < 400:
        return "check writer.url and writer.model"
    return "check writer.model and writer.extra against the service's documents" if status in (400, 413, 422) else ""

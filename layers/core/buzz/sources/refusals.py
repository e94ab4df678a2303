"""Telling a login page or bot check from a reply that is merely broken."""

import re

from buzz.models.errors import BadInput
from buzz.sources.decoding import decode_text
from buzz.text.markup import strip_html
from buzz.text.plain import one_line

_SNIFF_BYTES = 100_000
_SHORT_PAGE = 1500  # characters of text; a longer page may mention a login in passing
_WEB_PAGE = re.compile(
    rb"(?:\xef\xbb\xbf|\s|<\?xml[^>]{0,200}>|<!--[^>]{0,2000}>){0,400}+"
    rb"<(?:!doctype\s+html|html|head|body|script|meta|title|div|form|h1|p)[\s>]",
    re.I,
)
_WALL_WORDS = re.compile(
    r"\b(?:log ?in|sign ?in|captcha|just a moment|attention required|access denied|forbidden|are you a (?:ro)?bot"
    r"|not a (?:ro)?bot|you are (?:a )?human|checking your browser|security check|visitor system|been blocked"
    r"|unusual traffic|enable javascript and cookies)\b"
    r"|登录|登入|登錄|验证|驗證|访问受限|访问异常|拒绝访问|访问过于频繁",
    re.I,
)
_WALL_CODE = re.compile(r"x5secdata|_____tmd_____|cf[-_]chl|acw_sc__v2|__jsl_clearance|captcha-delivery", re.I)
_PASSWORD = re.compile(r"type=[\"']?password", re.I)


class Blocked(BadInput):
    """The site wants a login, runs a bot check or forbids robots. buzz does not work round it."""


def is_web_page(body: bytes) -> bool:
    return bool(_WEB_PAGE.match(body))


def refuse_wall(body: bytes) -> None:
    """Raise `Blocked` for a page that is a login form or bot check."""
    title, text, code = _read_page(body)
    short = len(text) < _SHORT_PAGE
    if _WALL_WORDS.search(text if short else title) or _WALL_CODE.search(code) or (short and _PASSWORD.search(code)):
        raise Blocked(f"the site answered with a login page or bot check{_named(title)}")


def refuse_web_page(body: bytes, expected: str) -> None:
    """Raise if the body is a web page where `expected` was due."""
    if is_web_page(body):
        refuse_wall(body)
        raise BadInput(f"the reply is a web page{_named(_read_page(body)[0])}, not {expected}")


def _read_page(body: bytes) -> tuple[str, str, str]:
    code = decode_text(body[:_SNIFF_BYTES])
    title = re.search(r"<title[^<>]{0,200}>([^<]{0,300})", code, re.I)
    name = strip_html(title[1]) if title else ""
    return name, f"{name} {strip_html(code)}", code


def _named(title: str) -> str:
    return f' ("{one_line(title, 60)}")' if title.strip() else ""

"""Writes a document as HTML, for email and Atom. Styles are inline, since mail programs drop the others."""

from collections.abc import Iterable
from html import escape
from math import ceil
from urllib.parse import urlsplit

from buzz.render.document import Bar, Block, Kind, Line

_FONT = "-apple-system,'Segoe UI',Roboto,Arial,'PingFang SC','Microsoft YaHei',sans-serif"
_INK, _DIM, _ACCENT, _RULE, _TINT = "#1d2430", "#5b6572", "#0b5cad", "#e3e6ea", "#f3f4f6"
_RED = "#d1491f"


def html_page(subject: str, blocks: Iterable[Block], language: str) -> str:
    """It loads nothing, so opening it tells nobody."""
    return f"""<!doctype html>
<html lang="{language}"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1"><title>{escape(subject)}</title></head>
<body style="margin:0;padding:12px 8px;background:{_TINT}">
<table role="presentation" align="center" width="100%" cellpadding="0" cellspacing="0"
 style="max-width:640px;table-layout:fixed;background:#fff;border-top:4px solid {_ACCENT}"><tr>
<td style="padding:20px 22px 26px;font:15px/1.55 {_FONT};color:{_INK};word-wrap:break-word">
<h1 style="margin:0;font-size:21px;line-height:1.35">{escape(subject)}</h1>
{html_blocks(blocks)}
</td></tr></table></body></html>
"""


def html_blocks(blocks: Iterable[Block]) -> str:
    return "\n".join(f'<div style="margin:16px 0 0">{"".join(map(_line, block))}</div>' for block in blocks)


def _line(line: Line) -> str:
    text, details = escape(line.text), "".join(map(_line, line.details))
    match line.kind:
        case Kind.HEADING:
            return f'<h2 style="margin:26px 0 6px;font-size:15px;color:{_ACCENT}">{text}</h2>{details}'
        case Kind.ENTRY:
            return _entry(line, details and f'<div style="font-size:14px;color:{_DIM}">{details}</div>')
        case Kind.SUBHEADING:
            return f'<h3 style="margin:14px 0 0;font-size:13px;color:{_DIM}">{text}</h3>{details}'
        case Kind.CHART:
            return _chart(line)
        case Kind.QUOTE:
            return f'<blockquote style="margin:2px 0">{text}</blockquote>'
        case Kind.LINK if line.text:  # the items that a summary cites stand side by side
            return f'<span style="margin-right:8px;font-size:13px">{_link(line.url, line.text, _ACCENT)}</span> '
        case Kind.LINK:  # its host is all that a reader wants to know of an address
            text = _link(line.url, f"{(urlsplit(line.url).hostname or '').removeprefix('www.')} →", _ACCENT)
    label = line.label and f"<b>{escape(line.label)}</b>"
    command = line.command and f'<code style="padding:1px 5px;background:{_TINT}">{escape(line.command)}</code>'
    return f'<div style="margin-top:2px">{label}{text}{command}</div>{details}'


def _entry(line: Line, details: str) -> str:
    """Its title links to its own address, which is the link among its details that has no name."""
    address = next((detail.url for detail in line.details if detail.url and not detail.text), None)
    title = _link(address, line.text, _INK) if address else escape(line.text)
    if not line.number:
        return f'<div style="margin-top:6px;padding-left:12px;border-left:3px solid {_RULE}">{title}{details}</div>'
    number = f'<span style="color:{_ACCENT}">{line.number}.</span>'
    title = f'<div style="font-size:17px;font-weight:600">{number} {title}</div>'
    return f'<div style="padding-top:14px;border-top:1px solid {_RULE}">{title}{details}</div>'


def _chart(line: Line) -> str:
    """Bars of table cells, which mail programs draw where they drop scripts, SVG and images."""
    top = max((bar.value for bar in line.bars), default=0) or 1
    rows = "".join(
        f'<tr><td width="22%">{escape(bar.label)}</td><td>{_bar(bar, top)}</td>'
        f'<td width="22%" align="right">{escape(bar.text)}</td></tr>'
        for bar in line.bars
    )
    return (
        f'<div style="margin-top:10px;font-size:13px;color:{_DIM}">{escape(line.text)}</div>'
        '<table width="100%" cellpadding="2" cellspacing="0" style="table-layout:fixed;margin:0 0 8px;font-size:13px">'
        f"{rows}</table>"
    )


def _bar(bar: Bar, top: float) -> str:
    red, whole = (ceil(100 * value / top) for value in (bar.negative, bar.value))
    parts = (red, _RED), (whole - red, _ACCENT), (100 - whole, _TINT)
    cells = "".join(
        f'<td width="{width}%" height="12" bgcolor="{colour}"></td>' for width, colour in parts if width > 0
    )
    return f'<table role="presentation" width="100%" cellpadding="0" cellspacing="0"><tr>{cells}</tr></table>'


def _link(address: str, text: str, colour: str) -> str:
    return f'<a href="{escape(address)}" style="color:{colour};text-decoration:none">{escape(text)}</a>'

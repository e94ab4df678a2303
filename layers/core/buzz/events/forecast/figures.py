"""The figures of a history: their unit, their decimal mark and their values."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal, NamedTuple

from buzz.dates.numbers import count
from buzz.models.errors import BadInput

DecimalMark = Literal[".", ","]

MAX_VALUE = 1e12
_NO_VALUE = re.compile(r"[-–—/]*|#?n/?a|null|none|nan|无|暂无", re.IGNORECASE)
_SCALES = {
    10**8: "[亿億]",
    10**7: "千[万萬]",
    10**6: r"百[万萬]|\b(?:millions?|mn|mio|m)\b",
    10**5: "十[万萬]",
    10**4: r"[万萬]|\b(?:10,?000s?|10k|ten thousands?)\b",
    10**3: r"千|\b(?:thousands?|k|(?:x ?)?(?:1,?)?000s?)\b",
    10**2: r"百(?!分)|\bhundreds?\b",
}
_COUNTED = "人次?|[架车班]?次|[单张件个名]|people|persons?|passengers|pax|visitors|visits|bookings|trips"
_UNIT = rf"(?:单位: ?|units?: ?|in )?['’]?(?:{'|'.join(_SCALES.values())})? ?(?:of )?(?:{_COUNTED})?(?:/[日天]|/day)?"
# The K of Terminal K is no unit.
_ENDS_IN_UNIT = re.compile(
    rf"(.*?) ?(?:[(\[【] ?({_UNIT}) ?[)\]】]|(?:[/,_]| (?![km]$|\d)|(?=[万千亿百]+人))(?=\S)({_UNIT}))", re.IGNORECASE
)
_UNIT_IN_CAPTION = re.compile(r"(?:单位|單位|\bunits?) ?: ?([^\n),;]+)|\(([^()]+)\)|\b(in \w+)", re.IGNORECASE)
_EITHER_WAY = re.compile(r"(\D*[1-9]\d{0,2}([.,])\d{3})(\D*)")
_DECIMALS = re.compile(r"[\d.,' ]*\d([.,])(?:\d{1,2}|\d{4,})|(?:0|\d{4,}|[\d.,' ]+[.,' ]\d{3})([.,])\d{3}")
_MILLIONS = re.compile(r"\d{1,3}([.,])\d{3}(?:\1\d{3})+")
_OWN_SCALE = re.compile(r"[百千万萬亿億]|\d ?(?:[kmw]|thousand|million)\b", re.IGNORECASE)


class Unit(NamedTuple):
    name: str = ""  # as the table writes it
    scale: int = 1


def split_unit(header: str) -> tuple[str, Unit]:
    """A header without its unit, and the unit.

    >>> split_unit("客流量（万人次）")
    ('客流量', Unit(name='万人次', scale=10000))
    >>> split_unit("Terminal K")
    ('Terminal K', Unit(name='', scale=1))
    """
    header = unicodedata.normalize("NFKC", header[:200])
    found = _ENDS_IN_UNIT.fullmatch(header)
    return (found[1], _unit(found[2] or found[3] or "")) if found and found[1] else (header, Unit())


def caption_unit(caption: str) -> Unit:
    """The unit that the lines above a table give, such as `单位：万人次`."""
    names = (found[found.lastindex or 0].strip() for found in _UNIT_IN_CAPTION.finditer(_folded(caption)))
    return next((_unit(name) for name in names if re.fullmatch(_UNIT, name, re.IGNORECASE)), Unit())


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text[:2000])


def _unit(name: str) -> Unit:
    return Unit(name, next((scale for scale, words in _SCALES.items() if re.search(words, name, re.IGNORECASE)), 1))


def proven_mark(cells: Iterable[object]) -> DecimalMark | None:
    """The decimal mark that the figures show: a point by 1.44 or 1,443,000, and a comma by 1,44 or 1.443.000."""
    marks = set()
    for text in (_folded(str(cell)) for cell in cells):
        if found := _MILLIONS.fullmatch(text):
            marks.add("," if found[1] == "." else ".")
        elif found := _DECIMALS.fullmatch(text):
            marks.add(found[1] or found[2])
    return "." if "." in marks else "," if marks else None


def reads_two_ways(cell: object) -> bool:
    """1.443 is a fraction to some and over a thousand to others."""
    either = _EITHER_WAY.fullmatch(_folded(cell)) if isinstance(cell, str) else None
    return bool(either and either[2] == "." and not _OWN_SCALE.search(either[0]))


def is_gap(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and bool(_NO_VALUE.fullmatch(cell)))


def value_of(cell: object, unit: Unit, mark: DecimalMark | None) -> float:
    """In ones. Where the decimal mark is unknown, 1.443 people are taken as 1,443, and 1.443万 as 14,430."""
    if isinstance(cell, str):
        either = _EITHER_WAY.fullmatch(_folded(cell))
        is_fraction = either and either[2] == (mark or ("." if unit.scale > 1 else None))
        value = count(f"{either[1]}0{either[3]}" if either and is_fraction else cell)  # 1.4430 reads only one way
    else:
        value = cell if isinstance(cell, int | float) and not isinstance(cell, bool) else None
    if value and unit.scale > 1 and not _OWN_SCALE.search(str(cell)):
        value = round(value * unit.scale, 6)
    if value is None or not 0 <= value <= MAX_VALUE:
        raise BadInput(f"{str(cell)[:40]!r} is not a number of people or bookings, from 0 up")
    return float(value)

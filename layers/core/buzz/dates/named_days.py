"""Days that a reader names by today: last tuesday, 上周二, this month."""

import re
from calendar import monthrange
from datetime import date, timedelta
from unicodedata import normalize

from buzz.dates.numbers import in_digits
from buzz.dates.vocabulary import ENGLISH_MONTHS, MONTHS

_ENGLISH_DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_CHINESE_DAYS = {name: min(number % 8, 6) for number, name in enumerate("一二三四五六日天1234567")}
_WEEK = "周|週|星期|礼拜|禮拜"
_BACK = r"(?:(?P<back>last|previous|上{1,3})|(?P<this>this|[本这這]))[ 个個]*"
_WEEKDAY = re.compile(
    rf"(?:{_BACK})?(?:(?P<english>mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b\.?"
    rf"|(?:{_WEEK})(?P<chinese>[{''.join(_CHINESE_DAYS)}]))"
    r"(?P<clock>(?:,? ?(?:at |[凌早上中下晚].?)? ?\d\d?(?:[:点點时時]| ?[ap]m).{0,6})?)"
)
_PERIOD = re.compile(rf"{_BACK}(?:(?P<week>week|{_WEEK})|(?P<month>month|月)|year|年)")
_CALENDAR = re.compile(r"((?:19|20)\d\d)(?:年|[-/年] ?(0?[1-9]|1[0-2])(?:月份?)?)?")
_MONTH = re.compile(rf"(?:in )?(?P<english>{'|'.join(sorted(ENGLISH_MONTHS))})\.?|(?P<number>0?[1-9]|1[0-2]) ?月份?")
_MONTH_OF_YEAR = re.compile(r"(?P<which>last |this |[上本]年)?(?P<month>.+?)(?:,? (?P<year>(?:19|20)\d\d))?")


def with_weekday_dated(text: str, today: date) -> str:
    """`last tuesday` is the latest before today, and 上周二 that of the week before this one.

    >>> [with_weekday_dated(text, date(2026, 3, 5)) for text in ("Last Tuesday 3pm", "上周二", "thursday")]
    ['2026-03-03 3pm', '2026-02-24', '2026-03-05']
    """
    if not (found := _WEEKDAY.fullmatch(_plain(text))):
        return text
    weekday = _ENGLISH_DAYS.index(found["english"][:3]) if found["english"] else _CHINESE_DAYS[found["chinese"]]
    ago = today.weekday() - weekday
    if found["chinese"] and found["back"]:
        ago += 7 * _steps_back(found)
    elif not found["this"]:
        ago = ago % 7 or 7 * _steps_back(found)
    return f"{today - timedelta(ago)} {found['clock'].strip(', ')}".strip()


def named_period(text: str, today: date) -> tuple[date, date] | None:
    """The first and last day of a week, month or year, such as `last week`, 上个月, 12月 or 2026-03."""
    text = _plain(text).replace("去年", "上年").replace("今年", "本年")
    if (found := _MONTH_OF_YEAR.fullmatch(text)) and (month := month_named(found["month"])):
        # Without a year it is the latest that has begun, and `last` makes it the latest that is over.
        back = {None: month > today.month, "last ": month >= today.month, "上年": True}.get(found["which"], False)
        return _month(int(found["year"] or today.year - back), month)
    if found := _CALENDAR.fullmatch(in_digits(text)):
        return _month(int(found[1]), int(found[2])) if found[2] else _year(int(found[1]))
    if not (found := _PERIOD.fullmatch(text)):
        return None
    if found["week"]:
        monday = today - timedelta(today.weekday() + 7 * _steps_back(found))
        return monday, monday + timedelta(6)
    if found["month"]:
        year, month = divmod(today.year * 12 + today.month - 1 - _steps_back(found), 12)
        return _month(year, month + 1)
    return _year(today.year - _steps_back(found))


def month_named(text: str) -> int | None:
    """Its number, if the text is just a month.

    >>> month_named("十二月"), month_named("Dec"), month_named("12月5日")
    (12, 12, None)
    """
    if not (found := _MONTH.fullmatch(in_digits(_plain(text)))):
        return None
    return MONTHS[found["english"]] if found["english"] else int(found["number"])


def _plain(text: str) -> str:
    return " ".join(normalize("NFKC", text).lower().split())


def _steps_back(found: re.Match[str]) -> int:
    return max(found["back"].count("上"), 1) if found["back"] else 0


def _month(year: int, month: int) -> tuple[date, date]:
    return date(year, month, 1), date(year, month, monthrange(year, month)[1])


def _year(year: int) -> tuple[date, date]:
    return date(year, 1, 1), date(year, 12, 31)

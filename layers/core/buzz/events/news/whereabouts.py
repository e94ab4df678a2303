"""The places and the days that a headline speaks of."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from buzz.dates.ranges import day_of, spans
from buzz.dates.spelling import respell
from buzz.events.places.gazetteer import Place, gazetteer, name_key
from buzz.events.places.lookup import named_place
from buzz.events.places.place_text import mentions
from buzz.text.normalise import has_han

Days = tuple[date, date]  # the first and the last

# Airports and crossings that the news calls by another name than their city's.
_GATEWAYS = {
    "heathrow": "London", "gatwick": "London", "stansted": "London", "jfk": "New York", "laguardia": "New York",
    "o'hare": "Chicago", "lax": "Los Angeles", "schiphol": "Amsterdam", "orly": "Paris", "changi": "Singapore",
    "haneda": "Tokyo", "narita": "Tokyo",
    "首都机场": "北京", "大兴机场": "北京", "浦东机场": "上海", "虹桥机场": "上海", "白云机场": "广州",
    "宝安机场": "深圳", "天府机场": "成都", "双流机场": "成都", "萧山机场": "杭州", "美兰机场": "海口",
    "港珠澳大桥": "珠海|香港|澳门", "深中通道": "深圳|中山", "虎门大桥": "广州|东莞", "杭州湾跨海大桥": "宁波|嘉兴",
    "苏通大桥": "苏州|南通", "东海大桥": "上海", "胶州湾大桥": "青岛", "琼州海峡": "海口|湛江", "渤海海峡": "大连|烟台",
}  # fmt: skip
_GATEWAY = re.compile(rf"(?<![a-z])(?:{'|'.join(_GATEWAYS)})(?![a-z])")
_SHORT_NAMES = {"la": "losangeles", "rio": "riodejaneiro", "vegas": "lasvegas", "sf": "sanfrancisco"}
_BEFORE_AIRPORT = re.compile("([一-鿿]{2,6}?)(?:国际)?机场")
_RUN = re.compile(r"[A-Z][\w.]*(?: [A-Z][\w.]*)*")
_LOCATES = re.compile(r"\b(?:in|at|across|around) $", re.IGNORECASE)
_NAME_GOES_ON = re.compile(r"['’-]| (?!After|Amid|As|Due|Over)[A-Z]\w+(?<!ed)\b")
_OWNS = re.compile(
    r"(?:['’]s)? (?:international )?(?:airports?|flights|trains|ferries|metro|subway|buses|roads|curfew|"
    r"concerts?|gigs?|(?:free|high|motor)way|light rail|shows?|marathon|grand prix|expo|"
    r"(?:air|auto|motor) ?show|book fair)\b",
    re.IGNORECASE,
)
_ROUTE = re.compile("(?:[飞开发]往|至|到)$")
_WEEKDAYS = "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"
_DAY_WORD = re.compile(rf"\b(?:(last )?({'|'.join(_WEEKDAYS)})|(today|tonight|tomorrow|yesterday))\b")
_OFFSETS = {"today": 0, "tonight": 0, "tomorrow": 1, "yesterday": -1}
_TWO_DAYS = re.compile("今明两[天日]")


def places_in(headline: str, text: str) -> list[Place]:
    """`text` is the headline, normalised. A province counts only where none of its cities is named."""
    by_gateway = (named_place(city) for name in _GATEWAY.findall(text) for city in _GATEWAYS[name].split("|"))
    abroad = (named_place(name[cut:]) for name in _BEFORE_AIRPORT.findall(text) for cut in range(len(name) - 1))
    found = [*_chinese(text), *by_gateway, *(one for one in abroad if one and one.country != "CN"), *_english(headline)]
    places = {(place.city, place.province): place for place in found if place}
    with_city = {province for city, province in places if city}
    return [place for place in places.values() if place.city or place.province not in with_city]


def _chinese(text: str) -> Iterator[Place]:
    """A county's short name inside a sentence is more often part of a person's name or of a word."""
    after_place = 0
    for one in mentions(text):
        is_short = one.place.district and text[one.start : one.end] != one.place.district
        is_inside = one.start != after_place and has_han(text[one.start - 1])
        if not (is_short and is_inside) and not _ROUTE.search(text, 0, one.start):
            yield one.place
        after_place = one.end


def _english(headline: str) -> Iterator[Place]:
    """Many a city's name is a word or a surname too, so it must stand where a place does."""
    for run in _RUN.finditer(headline):
        words, done = list(re.finditer(r"\S+", run[0])), 0
        for at, first in enumerate(words):
            for last in reversed(words[at : at + 3]):
                start, end = run.start() + first.start(), run.start() + last.end()
                is_located = _LOCATES.search(headline, 0, start) and not _NAME_GOES_ON.match(headline, end)
                key = name_key(headline[start:end])
                known = gazetteer().cities.get(_SHORT_NAMES.get(key, key))
                if known and start >= done and (is_located or _OWNS.match(headline, end)):
                    done = end
                    yield known[0]


def days_in(text: str, written_on: date, *, upcoming: bool = False) -> Days | None:
    """From the first day that normalised text names to the last."""
    days = [written_on, written_on + timedelta(1)] if _TWO_DAYS.search(text) else []
    for span in spans(respell(text), written_on, upcoming=upcoming, sure=True):
        days += [day_of(span.start), day_of(span.end or span.start)]
    for last, weekday, word in () if days else _DAY_WORD.findall(text):
        ahead = (_WEEKDAYS.index(weekday) - written_on.weekday()) % 7 if weekday else _OFFSETS[word]
        # The news speaks of yesterday far more often than of the same day next week.
        days.append(written_on + timedelta(ahead - 7 * bool(last or ahead == 6)))
    return (min(days), max(days)) if days else None

"""Estimates of attendance and impact. The figures are rules of thumb, not fitted to any data."""

import math
import re
from datetime import date
from typing import NamedTuple

from buzz.events.listings.big_events import BigEvent
from buzz.events.listings.hazards import HAZARDS
from buzz.events.listings.rows import head_count
from buzz.events.places.lookup import known_venue
from buzz.events.profiles.performers import Performer, is_tribute
from buzz.models.errors import Reason
from buzz.models.event import Event
from buzz.text.normalise import normalise

NO_ATTENDANCE = Reason("none is stated, and neither the event, its venue nor a performer is known")

_FILLED = 0.8
_MAX_NIGHTS = 10
_NEARLY_ALL = 0.7
_STATED = re.compile(
    r"(\d[\d,.]{0,9}[万千]?)[余多]?(?:名|位|人次?)(?:的)?(?:专业)?(?:观众|参[会赛加观]|选手|跑者|代表|嘉宾|游客)"
)
_HALLS = (
    (re.compile(r"体育场|足球场|stadium|estadio|stadion|\bfield\b"), 35_000),
    (re.compile(r"体育馆|体育中心|奥体|arena|演艺中心"), 9_000),
    (re.compile(r"剧[院场]|戏院|音乐厅|大舞台|礼堂|文化广场|theat(?:re|er)|\bhall\b|opera"), 1_300),
    (re.compile(r"livehouse|live house|酒吧|\b(?:space|club|bar|lounge|parlor)\b"), 500),
)
_SPORTS_PARK = re.compile("体育中心|奥体")  # it has both a stadium and a hall
_TRIBUTE_CROWD = 1_000
# For each category, the first form that its title meets, and the people at an ordinary one.
_FORMS = {
    "exhibition": (("", 5_000),),
    "meeting": (
        ("班|课|训练营|沙龙|座谈|常务会议|委员长|主席团|workshop|committee|board|hearing", 80),
        ("大会|年会|congress|convention", 800),
        ("", 250),
    ),
    "sports": (
        ("奥运会|奥林匹克运动会|亚运会|全运会|全国运动会|olympic", 300_000),
        ("马拉松|marathon", 20_000),
        ("中超|亚冠|世界杯|world cup|league|大师赛|公开赛|大奖赛|grand prix", 20_000),
        ("", 3_000),
    ),
    "concert": (
        ("音乐节|电音节|festival", 15_000),
        ("音乐会|演奏会|recital", 1_000),
        ("演唱会", 6_000),
        ("", 1_500),
    ),
    "festival": (("", 20_000),),
    "other": (("剧|《|musical|ballet|opera", 800),),
}
# Small steps, because a title claims more than it draws.
_BY_SCOPE = {"province": 1.2, "national": 1.5, "continental": 1.8, "global": 1.8}
_WARNING_IMPACT = {"minor": 25, "moderate": 45, "severe": 75, "extreme": 95}
_TRAFFIC_IMPACT = {"minor": 10, "moderate": 20, "severe": 35, "extreme": 50}
_WIDE_CONTROL = re.compile("机场|高速|马拉松|airport|marathon")
_HOLIDAY_IMPACT = ((7, 95), (5, 85), (3, 70), (1, 55))
_OCCASION_IMPACT = {"school_holiday": 50, "exam": 45, "festival": 40}


class Crowd(NamedTuple):
    people: int  # over the whole event
    evidence: Reason


def impact_of(people: float) -> int:
    """1,000 people are 50, 10,000 are 70 and 100,000 are 90."""
    return min(100, max(0, round(20 * math.log10(max(people, 1)) - 10)))


def length_days(event: Event) -> int:
    days = event.days
    return (date.fromisoformat(days[1]) - date.fromisoformat(days[0])).days + 1 if days else 1


def estimate_attendance(event: Event, text: str, big: BigEvent | None, performer: Performer | None) -> Crowd | None:
    """None unless the text, a table or the venue supports a figure."""
    if (stated := _STATED.search(text)) and (people := head_count(stated[1])) and event.category in _FORMS:
        return Crowd(people, Reason("“{words}” in the text", words=stated[0]))
    if big and big.attendance:
        # A listing may be of one phase of a fair, or one day of a tournament.
        part = min(length_days(event) / big.days, 1) if big.days and event.start else 1
        if part > _NEARLY_ALL:
            return Crowd(big.attendance, Reason("usual for {name}, by {origin}", name=big.name, origin=big.origin))
        why = Reason("{part:.0%} of the days of {name}, by {origin}", part=part, name=big.name, origin=big.origin)
        return Crowd(rounded(big.attendance * part), why)
    if event.category not in ("concert", "sports", "other"):
        return None
    days = min(length_days(event), _MAX_NIGHTS)
    venue, seats = _seats(event.venue or "")
    # The hall that was booked says more than a performer's usual crowd, unless the planner's own figure fits in it.
    if performer and (not seats or _SPORTS_PARK.fullmatch(venue) or (performer.is_own and performer.crowd <= seats)):
        why = Reason(
            "{name} draws about {people:,} a night, by {origin}; {days} day(s)",
            name=performer.name,
            people=performer.crowd,
            origin=performer.origin,
            days=days,
        )
        return Crowd(performer.crowd * days, why)
    if not seats:
        return None
    why = Reason(
        "estimate: “{venue}” seats about {seats:,}, 80% full, {days} day(s)", venue=venue, seats=seats, days=days
    )
    return Crowd(rounded(seats * _FILLED * days), why)


def rough_crowd(event: Event) -> int:
    """The attendance or, where it is unknown, a guess from the title's form. That orders events, and is never shown."""
    if event.attendance or event.region:
        return event.attendance or 0
    title = normalise(event.title)
    people = next((people for words, people in _FORMS.get(event.category, ()) if re.search(words, title)), 0)
    if event.category in ("meeting", "exhibition"):
        established = 1 + min(event.edition or 0, 30) / 20
        return rounded(people * _BY_SCOPE.get(event.scope or "", 1) * established)
    if event.category == "concert" and is_tribute(title):
        people = min(people, _TRIBUTE_CROWD)
    return rounded(people * math.sqrt(min(length_days(event), _MAX_NIGHTS)))


def estimate_impact(event: Event, text: str) -> tuple[int, Reason]:
    severity = event.severity or "unknown"
    if event.category == "weather":
        hindrance = HAZARDS[event.hazard][1] if event.hazard else 0.7
        why = Reason("estimate: {hazard}, severity {severity}", hazard=event.hazard or "unknown", severity=severity)
        return round(_WARNING_IMPACT.get(severity, 35) * hindrance), why
    if event.category == "traffic":
        impact = _TRAFFIC_IMPACT.get(severity, 25)
        if wide := _WIDE_CONTROL.search(normalise(f"{event.title} {text}")):
            return impact + 15, Reason("estimate: severity {severity}, “{words}”", severity=severity, words=wide[0])
        return impact, Reason("estimate: severity {severity}", severity=severity)
    if event.category == "holiday":
        if event.working_day:
            return 20, Reason("estimate: a working day")
        days = length_days(event)
        impact = next(impact for least, impact in _HOLIDAY_IMPACT if days >= least)
        return impact, Reason("estimate: {days} day(s) off", days=days)
    if event.attendance:
        return impact_of(event.attendance), Reason("estimate: from attendance")
    if crowd := rough_crowd(event):
        return impact_of(crowd), Reason("a guess from its form, since attendance is unknown")
    if event.category in _OCCASION_IMPACT:
        return _OCCASION_IMPACT[event.category], Reason("usual for the category {category}", category=event.category)
    return 0, Reason("attendance is unknown")


def _seats(venue: str) -> tuple[str, int]:
    """The venue's name, or the word that gives its kind, and its seats: 0 if they are unknown."""
    if venue and (known := known_venue(venue)) and known.seats:
        return known.name, known.seats
    return next(((found[0], seats) for words, seats in _HALLS if (found := words.search(normalise(venue)))), ("", 0))


def rounded(people: float) -> int:
    """To two figures, which is all that an estimate has."""
    return int(float(f"{people:.2g}"))

"""An event's scope, audience and recurrence, each from the first rule that its words meet."""

import re
from collections.abc import Sequence
from typing import TypeVar

from buzz.events.profiles.evidence import explain
from buzz.models.errors import Reason
from buzz.models.event import Event
from buzz.text.normalise import normalise

T = TypeVar("T")
Rules = Sequence[tuple[re.Pattern[str], T]]
Found = tuple[str | None, Reason | None]  # a value and its evidence


def _rules(**words: str) -> Rules[str]:
    return [(re.compile(pattern), value) for value, pattern in words.items()]


_TOUR = re.compile(r"巡[回演]|演唱会|\btour\b|.站")
_TOUR_SCOPES = _rules(
    worldwide=r"(?:世界|全球)巡[回演唱]|\b(?:world|global) (?:\w+ )?tour\b",
    continental=r"(?:亚洲|欧洲|北美)巡[回演唱]|\b(?:asian?|europe(?:an)?|american?) (?:\w+ )?tour\b",
    national=r"(?:全国|中国)巡[回演唱]|\b(?:china|national|us|uk) (?:\w+ )?tour\b",
)
_FESTIVAL = re.compile("节|festival")
# Most fairs call themselves 国际 or international, so those words say nothing.
_SCOPES = _rules(
    continental=r"亚洲|亚太|亚欧|东盟|欧洲|非洲|非盟|东亚|南亚|东北亚|亚运|亚冠|\b(?:asian?|european?|african?|apec|uefa)\b",
    worldwide=r"世界|全球|联合国|奥运|奥林匹克运动会|世锦赛|大师赛|"
    r"\b(?:world|global|olympics?|fifa|wta|atp)\b",
    national=r"全国|中国|中华|国家(?!大剧院|会议中心|会展|体育|话剧)|国务院|中央|中超|中甲|全运|"
    r"\b(?:china|national|cba|nba|(?:super|premier|major) league)\b",
    province=r"全省|省[运第人政委]|华[东南北中]|[东西]北|西[南部]|中部|长三角|京津冀|大湾区|\b(?:regional|state)\b",
    city=r"全市|市民|社区|市[运第人政委]|\b(?:city council|community|local)\b",
)
_SCOPE_OF_LEVEL = {"international": "global", "national": "national", "provincial": "province", "local": "city"}
_AUDIENCES = _rules(
    public=r"车展|汽车展|动漫|漫展|婚博|家博|房[展交]|年货|书展|艺术|画展|特展|美食|宠物|珠宝|茶[博业]|购物|嘉年华|comic|\b(?:art|book)\b",
)
_AGES = _rules(
    children=r"儿童|亲子|童话|少儿|幼儿|木偶|合家欢|\b(?:kids?|children|family)\b",
    youth=r"青少?年|大学生|校园|动漫|漫展|电竞|电音|音乐节|摇滚|嘻哈|说唱|见面会|留学|\b(?:youth|student|esports|comic)\b",
    adults=r"亲子|合家欢|婚博|房[展交]|\bfamily\b|18\+",
    seniors=r"老年|养老|老龄|重阳|\bseniors?\b",
)
_FIXED = re.compile(
    r"代表大会|常务会议|常委会|委员长会议|主席团|全会|全体会议|工作会议|座谈会|领导人|理事会|股东|政协|人大|闭门|邀请制|研修班|培训班|"
    r"\b(?:committee|council|board|invitation only|members only)\b"
)
_RECURRENCES = _rules(
    biennial=r"两年一[届次度]|双年|biennial|biennale",
    twice_a_year=r"一年两[届次]|[春秋]季.{0,12}(?:展|[博交].?会)",
    quadrennial=r"四年一[届次度]|奥运会|奥林匹克运动会|亚运会|全运会|全国运动会|fifa world cup",
    annual=r"一年一[届次度]|每年|年会|年度|\bannual\b|yearly",
    monthly=r"每月|\bmonthly\b",
    weekly=r"每周|\bweekly\b",
)
_PUBLIC = ("concert", "sports", "holiday", "weather", "traffic", "school_holiday", "exam", "festival")
_WITHOUT_CROWD = ("weather", "traffic", "holiday", "school_holiday", "exam")


def add_traits(event: Event, titles: str, text: str) -> None:
    """`titles` and `text` are normalised."""
    _set(event, "scope", *_scope(event, titles))
    _set(event, "audience", *_audience(event, titles))
    if event.category in _WITHOUT_CROWD:
        return
    _set(event, "ages", *_ages(event, titles))
    _set(event, "admission", *_admission(event, titles))
    _set(event, "recurrence", *_recurrence(event, titles, text))


def is_tour_stop(event: Event) -> bool:
    """Its scope is the tour's, while its crowd is mostly the region's."""
    if event.category != "concert" or event.known_as or not event.scope:
        return False
    title = normalise(event.title)
    return bool(_TOUR.search(title) or not _FESTIVAL.search(title))


def _set(event: Event, field: str, value: object, why: Reason | None) -> None:
    if value and why:
        setattr(event, field, value)
        explain(event, field, why)


def _in_title(words: str) -> Reason:
    return Reason("“{words}” in the title", words=words)


def _first(rules: Rules[str], words: str, *, in_text: bool = False) -> Found:
    for pattern, value in rules:
        if found := pattern.search(words):
            why = Reason("“{words}” in the text", words=found[0]) if in_text else _in_title(found[0])
            return value.replace("_", " ").replace("worldwide", "global"), why
    return None, None


def _scope(event: Event, titles: str) -> Found:
    if event.category in _WITHOUT_CROWD:
        area = "city" if event.city else "province" if event.province else "national" if event.country else None
        return area if area != "national" or event.region else None, Reason("the area that it names")
    if event.category in ("concert", "other"):
        if event.category == "concert" and (found := _TOUR.search(titles)):
            claimed = _first(_TOUR_SCOPES, titles)
            return claimed if claimed[0] else ("province", _in_title(found[0]))
        if not _FESTIVAL.search(titles):
            return None, None
    if (claimed := _first(_SCOPES, titles))[0]:
        return claimed
    if event.province and event.province != event.city and event.province in titles:
        return "province", _in_title(event.province)
    return _SCOPE_OF_LEVEL.get(event.organiser_level or ""), Reason("the organiser's level")


def _audience(event: Event, titles: str) -> Found:
    if event.category in _PUBLIC:
        return "public", Reason("usual for the category {category}", category=event.category)
    if event.category != "meeting" and (found := _first(_AUDIENCES, titles))[0]:
        return found
    if event.category == "other":
        return "public" if event.price or re.search("剧|《", titles) else None, Reason("a show, or tickets are sold")
    return "business", Reason("usual for the category {category}", category=event.category)


def _ages(event: Event, titles: str) -> tuple[tuple[str, ...], Reason]:
    if event.audience == "business":  # a toy fair's visitors are not children
        return ("adults",), Reason("a business audience")
    found = [(value, match[0]) for pattern, value in _AGES if (match := pattern.search(titles))]
    return tuple(value for value, _ in found), _in_title(", ".join(dict.fromkeys(word for _, word in found)))


def _admission(event: Event, titles: str) -> Found:
    if event.category == "meeting" and (found := _FIXED.search(titles)):
        return "fixed", _in_title(found[0])
    if event.price:
        return "open", Reason("tickets are sold")
    is_open = event.audience == "public" or event.category == "exhibition"
    return "open" if is_open else None, Reason("usual for a fair or a public event")


def _recurrence(event: Event, titles: str, text: str) -> Found:
    for found in (_first(_RECURRENCES, titles), _first(_RECURRENCES, text, in_text=True)):
        if found[0]:
            return found
    return "recurring" if (event.edition or 0) > 1 else None, Reason("it has an edition; the interval is not given")

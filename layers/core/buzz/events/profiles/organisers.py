"""Who holds an event, at what level and of what type."""

import re
from dataclasses import dataclass

from buzz.events.places.gazetteer import gazetteer
from buzz.events.places.place_text import mentions
from buzz.models.errors import Reason
from buzz.text.normalise import normalise, tidy

LEVELS = ("local", "provincial", "national", "international")

_NAMED = tuple(
    re.compile(pattern)
    for pattern in (
        r"主办(?:单位|方|机构)? ?: ?([^\n。;]{2,80}?)(?= ?(?:[承协]办|[\n。;]|$))",
        r"由([^\n。;,]{2,80}?)(?:共同|联合)?主办",
        r"(?i:organi[sz]ed|hosted|presented) by (?:the )?([A-Z][^\n.;,]{2,80})",
        r"^([^\n。;,\d ]{2,30}?(?:局|政府|委员会|支队|大队|办公室|办公厅))关于",
        r"^([^\n。;,\d ]{2,24}?气象[台局])",
        r"\n([^\n。;,\d ]{2,30}?(?:局|政府|委员会|支队|大队))\s+[\d二]\S{3}年\S{1,3}月\S{1,3}日\s*$",
    )
)
_TYPES = {
    "government": re.compile(
        "政府|国务院|人大|政协|人民代表大会|中共|省委|市委|联合国|气象台|[支大]队$|[部厅局署]$|分局|发改委|管委会|"
        r"\b(?:ministry|government|department|city of|council|united nations|bureau|nws|weather service)\b"
    ),
    "industry": re.compile(
        "协会|商会|联合会|联盟|促进会|贸促|促进委员会|[足篮乒排泳]联|[足篮]协|奥委会|"
        r"\b(?:association|federation|chamber|league|alliance|fifa|uefa|nba)\b"
    ),
    "civil": re.compile(
        r"学会|基金会|研究[会院所]|大学|学院|志愿|红十字|\b(?:society|foundation|university|institute|club)\b"
    ),
    "commercial": re.compile(
        r"公司|集团|传媒|娱乐|银行|\b(?:ltd|inc|llc|gmbh|corp|company|group|entertainment|live nation)\b"
    ),
}
_INTERNATIONAL = re.compile(
    r"^(?:联合国|世界|国际|全球|亚洲|亚太|欧盟|东盟)|^(?:the )?(?:un|united nations|world|international|fifa|uefa)\b"
)
_NATIONAL = re.compile(
    r"^(?:中华|中国|全国|国家|国务院|中央|中共中央|[一-鿿]{2,8}部$)|\b(?:national|federal|ministry|nws)\b"
)
# Bodies that a title names when it is their own meeting or competition.
_BODIES = {
    ("international", "government"): "联合国|二十国集团|g20|(?<![a-z])apec|亚太经合|上合组织|金砖|"
    "上海合作组织|[东非欧]盟(?:峰会|领导人|首脑)",
    ("international", "industry"): "奥运会|奥林匹克运动会|亚运会|世界杯|亚洲杯|亚冠|世锦赛|国际[足篮乒排泳]联|"
    "fifa|uefa|(?<![a-z])(?:wta|atp)",
    (
        "national",
        "government",
    ): "国务院|全国人大|全国人民代表大会|全国政协|中共中央|中央(?:政治局|军委|纪委|..工作会议)|"
    "中全会|全运会|全国运动会",
    ("national", "industry"): "中超|中甲|足协杯|(?:super|premier|major) league|(?<![a-z])[cn]ba(?![a-z])|"
    "中国[一-鿿]{2,10}?协会",
    ("provincial", "government"): "(?:省|自治区)(?:第?.{1,4}届)?(?:人大|政协|委|政府|人民代表大会|运动会)",
    ("local", "government"): "[市县区](?:第?.{1,4}届)?(?:人大|政协|政府|人民代表大会)|[市县]委|city council",
    ("national", "civil"): "中[国华][一-鿿]{1,10}?学会",
}


@dataclass(frozen=True)
class Organiser:
    name: str | None = None
    level: str | None = None
    type: str | None = None
    evidence: Reason | None = None
    named_in_text: bool = False


def find_organiser(stated: str | None, title: str, text: str) -> Organiser:
    """Of several hosts, the highest gives the level and the type."""
    prose = tidy(f"{title}\n{text}")
    name = stated or next((found[1].strip() for pattern in _NAMED if (found := pattern.search(prose))), None)
    if name:
        hosts = [host.strip() for host in re.split("[、,;/]| and ", normalise(name)) if host.strip()]
        graded = [(_level(host), _type(host), host) for host in hosts]
        if known := [entry for entry in graded if entry[0] or entry[1]]:
            level, kind, host = max(known, key=lambda entry: LEVELS.index(entry[0]) if entry[0] else -1)
            return Organiser(name, level, kind, Reason("the name “{words}”", words=host), not stated)
    plain = normalise(title)
    for (level, kind), words in _BODIES.items():
        if found := re.search(words, plain):
            why = Reason("“{words}” in the title", words=found[0])
            return Organiser(name, level, kind, why, bool(name) and not stated)
    return Organiser(name, named_in_text=bool(name) and not stated)


def _type(host: str) -> str | None:
    """By the word that comes last, which heads the name."""
    found = [(match.end(), kind) for kind, words in _TYPES.items() for match in words.finditer(host)]
    return max(found)[1] if found else None


def _level(host: str) -> str | None:
    if _INTERNATIONAL.search(host):
        return "international"
    places = [mention.place for mention in mentions(host)]
    if places and not (_NATIONAL.match(host) and "分会" not in host and "委员会" not in host):
        place = places[-1]
        municipality = place.city == place.province and not place.district and "分局" not in host
        below = re.search("[市县区](?!.*自治区)", host.partition("省")[2])
        return "provincial" if municipality or (place in gazetteer().provinces.values() and not below) else "local"
    if _NATIONAL.search(host):
        return "national"
    return "local" if re.search(r"[市县区镇]|\b(?:city|county)\b", host) else None

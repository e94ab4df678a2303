"""The words in which a headline stops or restarts travel, and announces or calls off an event.

They are matched against normalised text.
"""

import re
from typing import NamedTuple

from buzz.models.event import Category, Status


class Disruption(NamedTuple):
    kind: str
    severity: str
    begins: re.Pattern[str]
    ends: re.Pattern[str]


# With an object of its own, 取消 cancels that: a fee, a meeting, a rule.
_CANCELLED = r"(?<!订单)(?<!资格)(?<!成绩)取消(?=$|\W|[超近逾达延后了]|[通公][知告]|\d+[余多]?[架班趟])"
_STOPS = "停[运开驶飞航]|暂停(?:运[营行]|服务|起降|通行)|停止(?:运[营行]|服务|起降)"
_RESTARTS = "恢复|复航|重新?开[放通]|解除|解封"
_HALTED = (
    r"cancell?ed|cancell?ations|suspended|halted|grounded|axed|closed(?! doors?)|closes(?! in on| \d{4})|closure|"
    r"shut(?:s| ?down)?|paraly[sz]ed|to close(?= (?:on|from|for|until|today|tomorrow))"
)
_HALTS = r"cancels|suspends|halts|grounds|closes|shuts(?: down)?|to (?:cancel|suspend|halt|close|shut)|closure of"
_RESUMES = r"resum(?:es?|ed)|re-?open(?:s|ed)?|restored|lifted|back to normal"


# Anything can be closed or cancelled, so only words of time, extent, route and cause may stand between such a verb and
# what it stops. Any other is likely its true subject, as in "airport car park closed".
_BETWEEN = (
    r"(?:[ :、\da-z今明后昨本周日月天早晚夜间凌晨上中下午时点分起至到从自于将已仍又再次度继持续临暂紧急全部线面段双单向"
    r"多大积数十百千余超近逾有所均被的条个架趟班号一二三四五六两]|宣布|公路|国际|航班|列车|进出港|跑道|[出入]口|收费站|"
    r"交通|运[营行]|服务|线路|路段|车站){0,16}?(?:[因受][^,。;!]{1,14}?)?"
)
_BETWEEN_WORDS = (
    r"(?: (?:is|are|was|were|has|have|be|been|being|will|set|remains?|stays?|still|now|again|all|\w+ly|services?|"
    r"traffic|operations|runways?|lines?|lanes?|network|stations?|[a-z-]*\d[\w-]*)){0,4}?"
    r"(?: (?:in|at|to|from|between|across|near|out|and)(?: [\w'-]+){0,3}?)?"
)


def _of_travel(kind: str, severity: str, chinese: str, english: str) -> Disruption:
    def pattern(after: str, before: str, done: str, does: str) -> re.Pattern[str]:
        return re.compile(
            rf"(?:{chinese})(?:{after})|(?:{before})[^,。;!]{{0,10}}?(?:{chinese})"
            rf"|\b(?:{english}){done}\b|\b(?:{does})(?: [\w'-]+){{0,3}}? (?:{english})\b"
        )

    stops = rf"[^,。;!]{{0,16}}?(?:{_STOPS})|{_BETWEEN}(?:{_CANCELLED}|中断|关闭|封闭)"
    calls_off = "停运|停开|取消(?=.{0,10}(?:航班|列车|班次))|关闭|封闭"
    begins = pattern(stops, calls_off, f"{_BETWEEN_WORDS} (?:{_HALTED})", _HALTS)
    ends = pattern(rf"[^,。;!]{{0,16}}?(?:{_RESTARTS})", _RESTARTS, rf"(?: [\w'-]+){{0,4}}? (?:{_RESUMES})", _RESUMES)
    return Disruption(kind, severity, begins, ends)


_ALL_STOP = "[三四五六]停"  # of schools, work, factories, transport and shops at once
_CITY_SHUTS = (
    rf"{_ALL_STOP}|(?!停[工产业][、 ]?停[工产业])停[工课产业市][、 ]?停[工课产业市运]|封城|全[城市]停[工摆]|"
    r"\b(?:citywide lockdown|(?<!teen )(?<!youth )curfew)\b"
)
_CITY_OPENS = (
    rf"(?:解除|终止|结束|取消).{{0,8}}{_ALL_STOP}|{_ALL_STOP}.{{0,6}}(?:解除|终止|结束)|"
    r"复[工课产市][、 ]?复[工课产市运]|解封|lifts? curfew|curfew lifted"
)
_ROADS = "大桥|高速(?!增长|发展)|国道|公路|道路|隧道|(?:深中|[过跨][江海])通道"
DISRUPTIONS = (
    Disruption("city", "extreme", re.compile(_CITY_SHUTS), re.compile(_CITY_OPENS)),
    _of_travel("flights", "severe", "航班|机场", "flights|airport|airspace"),
    _of_travel(
        "trains", "severe", "列车|高铁|铁路|(?<![电机])动车|火车|城际", "trains|(?<!light )(?:rail|train) services?"
    ),
    _of_travel("transit", "moderate", "地铁|公交|公共交通|轨道交通", "metro|subway|light rail|trams|buses"),
    _of_travel("ferries", "moderate", "轮渡|客轮|客滚|渡轮|海峡", "ferries|ferry services?"),
    _of_travel("roads", "moderate", _ROADS, "roads|(?:motor|high|free)way|bridge"),
)
ROAD_BAN = re.compile("(?<!水上)(?<!空中)交通管制|封路|禁止?通?行")
# What follows these is an end that has not come.
NOT_YET = re.compile(
    r"恢复\w{0,2}时间|(?:预计|待|暂未|尚未).{0,8}恢复|\buntil(?=.*\b(?:restored|resum|re-?open|lifted))"
)
GOES_ON = re.compile(r"仍|[继持]续|延长|\b(?:remains?|still|extended)\b")
UNTIL = re.compile(r"(?:关闭|封闭|停[运航飞]|[持延][续长])[至到]|\b(?:until|till)\b")
AGAIN = re.compile(r"再[次度]|又[关停封]|\bagain\b")

# A guess, a question, a denial or a memory states nothing of a coming day.
UNSURE = re.compile(
    r"[?吗呢或]|是否|会不会|为何|什么|如何|怎么|可能|传闻|网传|谣|不实|虚假|假$|否认|回应|曾|去年|年前|周年|险些|差点|"
    r"[不未没无](?:会|有|予|受)?(?:停|取消|关闭|封闭|延期|推迟)|建议|呼吁|"
    r"\b(?:could|(?<!\d )may(?! \d)|might|would|should|if|why|how|what|not|no|never|deny|denies|rumou?rs?|"
    r"fake|false|threat\w*|fears?|risks?|calls? for|averted|avoids?|ago|last (?:year|month)|"
    r"anniversary|remember\w*)\b"
)
NO_DISRUPTION = re.compile(
    # One traveller's mishap, or one flight
    r"一[架趟列个班辆名]?(?:航班|列车|高铁|动车|火车|公交)|[男女]子|乘客|旅客称|网友|司机|"
    r"[a-z]\d{2,4}(?:次|航班)|\bflight [a-z]{0,2}\d|"
    # One shop or door
    r"[门分]店|餐厅|[号出入]口(?<!高速[出入]口)|车库|贵宾[室厅]|\b(?:lounges?|restaurants?|stores?|branch(?:es)?)\b|"
    # A company's affairs
    r"股[东价票]|[董监]事|利润|债券|\b(?:shares|stock|bonds?|loans?|takeover)\b|"
    # A film or a game with such a word in its name
    r"《[^》]{0,8}(?:封城|列车|铁道|地铁|机场)[^》]{0,3}》|[国停]服|游戏|[手网]游"
)
COMING = re.compile(r"将|拟|计划|预计|\b(?:will|to (?:be|close|shut|suspend|halt|cancel|reopen|resume)|set to)\b")

# The noun, and not the verb of "poll shows".
_SHOW = r"\bshows?(?=$|[,:;.]| (?:in|at|on|after|due|over|amid|for|as|is|are|cancell?ed|postponed|called)\b)"
OCCASIONS: dict[Category, re.Pattern[str]] = {
    "exhibition": re.compile(
        r"[博展]览会|交易会|[车漫航书]展|.[博交]会|\b(?:expo|(?:trade|book) fair|(?:air|auto|motor) ?show)\b"
    ),
    "concert": re.compile(rf"演唱会|音乐节|\b(?:concerts?|gigs?|music festival|tour dates?)\b|{_SHOW}"),
    "sports": re.compile(
        r"马拉松|半马|大奖赛|公开赛|大师赛|锦标赛|世锦赛|运动会|决赛|德比|"
        r"\b(?:marathon|grand prix|match|derby|cup final)\b"
    ),
}
FATES: dict[Status, re.Pattern[str]] = {
    "cancelled": re.compile(
        rf"{_CANCELLED}|取消(?=举[办行]|原因|.{{0,12}}(?:演唱会|音乐节|演出|马拉松|赛|展|[博览易]会)(?:$|\W))|停办|"
        r"\b(?:cancel(?:s|l?ed)|call(?:s|ed) off)\b"
    ),
    "postponed": re.compile(r"延期|推迟|改期|\b(?:postpone[sd]|reschedule[sd])\b"),
    "scheduled": re.compile(r"官宣|定档|定于|将[于在]|举[办行]|\b(?:announces?|to (?:host|be held))\b"),
}
# These are news even without a day. In English the event must be what is announced, and not where.
ANNOUNCED = re.compile(r"官宣|定档|\bannounces\b.{0,40}\b(?:concerts?|gigs?|shows?|tour dates?|festival)\b")
A_PART = re.compile(
    r"训练|练习|排位|彩排|报名|开[售票]|预售|\b(?:practice|qualifying|rehearsal|parade|party|on sale|despite)\b"
)
FILLER = re.compile(r"世界|巡[回演]|国际|中国|全国|个人|宣布|台风|影响|原因|官方|主办方|组委会|[因受站]|world|\btour")

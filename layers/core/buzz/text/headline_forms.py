"""What kind of headline it is: a question, a preview, an offer, or a report that something has happened."""

import re
from functools import lru_cache

from buzz.text import bundled


def _any_word(section: str) -> str:
    """An English word stands for its regular endings too."""
    words = sorted(bundled.words("happenings", section))
    english, chinese = ("|".join(word for word in words if word.isascii() is latin) for latin in (True, False))
    return rf"\b(?:{english})(?:e?s|e?d|ing)?\b|{chinese}"


_PATTERNS = {
    "question": r"\?|？|^(?:how|why|what|who|where|which|is|are|can|does|do|should)\b"
    r"|如何|为何|为什么|为啥|怎么|怎样|什么|哪些|有何|何时|何以|何(?:信号|影响)|是谁|谁将|该不该|是否|能否|[吗呢]$",
    "round-up": r"\blive(?: (?:updates?|news|blog|stream|results)\b|:|$)|\bas it happened\b"
    r"|\bin (?:pictures|photos)\b|\bbriefing:"
    r"|^(?:watch|photos?|video|listen|the papers)\b ?[:|–-]|[|–-] (?:video|podcast|cartoon)$|\bfull list\b"
    r"|^直播|直播[:：丨|]|直击|[早晚]报|一图|一口气|一文|汇总|盘点|回顾",
    "teaser": r"\bhere(?:['’]s| is| are)\b|\b(?:what|things|need) (?:to|we) know\b|\bexplain(?:ed|er)\b|\btakeaways\b"
    r"|: (?:details|read more)$|^(?:this|these|inside|meet|everything)\b"
    r"|揭秘|始末|背后|看点|速览|这[些个位一]|(?:来了|曝光|披露|真相|细节|内幕|现场|瞬间|原因)$",
    "bare response": r"(?:回应|发声|发文|表态|辟谣|通报|声明|\bresponds|\breacts|\bspeaks out)$",
    "reaction": r"^(?:opinion|analysis|comment|commentary|editorial|review)\b ?[:|]"
    r"|\b(?:reacts?|reactions?|slams?|blasts?|tributes?)\b"
    r"|回应|网友|网民|热议|[锐点快时社上]评|评论|解读|调侃|吐槽|感慨|悼念",
    "chat": r"[!！]$|^(?:i|my|we|you)\b|\byour?\b|你|我(?![国军方省市])|咱|快[来出去看]|[啊吧呀啦哦]$|太.{1,4}了",
    "preview": r"\b(?:set|expected|about|due|poised|likely|ready|plans?|prepares?|braces?|in talks|close) (?:to|for)\b"
    r"|\bahead of\b|\b(?:could|might|may(?! \d)|nears?|nearing|awaits?|looms?)\b"
    r"|\b(?:soon|upcoming|tomorrow|rumou?r(?:s|ed)?)\b"
    r"|^[曝传]|网传|疑似|(?<![上中少大名主老小麻武猛])将(?![军领士近其])|前瞻|倒计时|预计|有望|可能|明[天日晚]|今晚",
    "offer": r"\b(?:deals|discount(?:s|ed)?|on sale|coupons?|cheapest|best|lowest price|review|how to)\b"
    r"|\d%? off\b|优惠|折扣|好物|测评|评测|攻略|教程",
    "quote": r"\bsays?\b|['‘“\"].{8,}['’”\"]|[:：]|称",
    "figure": r"\d",
    "cut short": r"(?:…|\.\.\.)$",
    "harm": _any_word("harm"),
    "decision": _any_word("decision"),
}
_FORMS = {name: re.compile(pattern) for name, pattern in _PATTERNS.items()}


@lru_cache(30_000)
def forms_of(headline: str) -> frozenset[str]:
    """
    >>> sorted(forms_of("Minister resigns")), sorted(forms_of("Will the minister resign tomorrow?"))
    (['decision'], ['decision', 'preview', 'question'])
    """
    text = headline.lower()
    return frozenset([name for name, pattern in _FORMS.items() if pattern.search(text)])


def looks_ahead(headline: str) -> bool:
    """Whether it speaks of what may happen, or asks, rather than saying what did."""
    return not forms_of(headline).isdisjoint(("preview", "question"))

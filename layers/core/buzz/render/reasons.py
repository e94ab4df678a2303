"""Why an alert fired and what a verdict rests on, in one line each."""

from collections.abc import Mapping
from typing import Any

from buzz.render.phrases import Phrases

_EVIDENCE = ("items", "voices", "sources", "media_items", "talk_items", "copies", "flood_items")
_PHRASES = {
    "and": ("; ", "；"),
    "count": (
        "“{words}” in {count:item|items} in {span}, against {usual:g} expected",
        "“{words}”{span}内出现 {count:g} 条，预期 {usual:g} 条",
    ),
    "word": (
        "“{words}” in {count:item|items} in {span}, usually {usual:g} ± {sd:g}",
        "“{words}”{span}内出现 {count:g} 条，平时 {usual:g} ± {sd:g} 条",
    ),
    "spread": ("{sources:source|sources} carry it", "{sources} 个来源在传"),
    "voices": ("{voices:voice|voices}", "{voices} 个发声者"),
    "rank": ("best hot-list rank {rank}", "热榜最高第 {rank} 名"),
    "bar": ("score {score:g}, bar {bar:g}", "得分 {score:g}，门槛 {bar:g}"),
    "buzz": ("buzz score {buzz_score:g}", "爆发分 {buzz_score:g}"),
    "was": ("up from {previous_score:g} when last told", "上次提醒时为 {previous_score:g}"),
    "hours": ("{n} h", "{n} 小时"),
    "minutes": ("{n} min", "{n} 分钟"),
    "broad": (
        "broad: {media_items:media item|media items} and {talk_items:community post|community posts}",
        "全网热议：媒体 {media_items} 条，社区 {talk_items} 条",
    ),
    "organic": (
        "organic: {talk_items:post|posts} in varied words from {voices:voice|voices}, {media_items} in media",
        "自发讨论：{voices} 个发声者的 {talk_items} 条不同说法，媒体 {media_items} 条",
    ),
    "media": (
        "media: {media_items:report|reports} from {sources:source|sources}, {talk_items} in community",
        "媒体报道：{sources} 个来源的 {media_items} 条报道，社区 {talk_items} 条",
    ),
    "pr": (
        "PR: {copies} of {media_items} media items are one text, {talk_items:community post|community posts}",
        "疑似通稿：{media_items} 条媒体内容中 {copies} 条是同一篇，社区 {talk_items} 条",
    ),
    "coordinated": (
        "coordinated: {flood_items} of {items:post|posts} are near-copies or come from very few voices",
        "疑似刷量：{items} 条中 {flood_items} 条高度雷同或出自极少数账号",
    ),
    "thin": (
        "thin: {items:item|items}, {voices:voice|voices}, too few to judge",
        "证据不足：{items} 条，{voices} 个发声者",
    ),
    "copies": ("{copies} are one text", "其中 {copies} 条是同一篇"),
    "no_talk": ("the sources hold too little community to expect talk", "来源中社区内容太少，无法判断有无讨论"),
}


def why_text(alert_record: Mapping[str, Any], language: str) -> str:
    """For an alert on a story or a word. Empty for an alert that carries no such numbers."""
    why, say = alert_record.get("why", {}), Phrases(language, _PHRASES)
    if "words" not in why or "window_minutes" not in why:
        return ""
    minutes = why["window_minutes"]
    span = say("minutes", n=minutes) if minutes % 60 else say("hours", n=minutes // 60)
    values = {**why, "words": " + ".join(why["words"]), "span": span, "score": alert_record["score"]}
    parts = {
        "word" if "sd" in why else "count": True,
        "spread": why.get("sources", 0) > 1,
        "voices": why.get("voices", 0) > why.get("sources", 0),
        "rank": why.get("rank"),
        "bar" if "bar" in why else "buzz": True,
        "was": "previous_score" in why,
    }
    return say("and").join(say(name, **values) for name, wanted in parts.items() if wanted)


def verdict_text(verdict: str, evidence: Mapping[str, Any], language: str) -> str:
    """The verdict's name and its evidence."""
    say = Phrases(language, _PHRASES)
    if not evidence:
        return say(verdict, **dict.fromkeys(_EVIDENCE, 0)).replace("：", ":").partition(":")[0]
    names = [verdict]
    if verdict == "media" and not evidence["talk_expected"]:
        names += ["copies", "no_talk"] if evidence["copies"] > 2 else ["no_talk"]
    return say("and").join(say(name, **evidence) for name in names)

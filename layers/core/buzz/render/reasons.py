"""Why an alert fired and what a verdict rests on, in one line each."""

from collections.abc import Mapping
from typing import Any

_PHRASES = {
    "en": {
        "count": "“{words}” in {count:g} items in {span}, against {usual:g} expected",
        "word": "“{words}” in {count:g} items in {span}, usually {usual:g} ± {sd:g}",
        "spread": "{sources} sources carry it",
        "voices": "{voices} voices",
        "rank": "best hot-list rank {rank}",
        "bar": "score {score:g}, bar {bar:g}",
        "buzz": "buzz score {buzz_score:g}",
        "was": "up from {previous_score:g} when last told",
        "hours": "{:g} h",
        "minutes": "{:g} min",
        "join": "; ",
        "broad": "broad: {media_items} media items and {talk_items} community posts",
        "organic": "organic: {talk_items} posts in varied words from {voices} voices, {media_items} media items",
        "media": "media: {media_items} reports from {sources} sources, {talk_items} community posts",
        "pr": "PR: {copies} of {media_items} media items are one text, {talk_items} community posts",
        "coordinated": "coordinated: {flood_items} of {items} posts are near-copies or come from very few voices",
        "thin": "thin: {items} items, {voices} voices, too few to judge",
        "copies": "{copies} are one text",
        "no_talk": "the sources hold too little community to expect talk",
    },
    "zh": {
        "count": "“{words}”{span}内出现 {count:g} 条，预期 {usual:g} 条",
        "word": "“{words}”{span}内出现 {count:g} 条，平时 {usual:g} ± {sd:g} 条",
        "spread": "{sources} 个来源在传",
        "voices": "{voices} 个发声者",
        "rank": "热榜最高第 {rank} 名",
        "bar": "得分 {score:g}，门槛 {bar:g}",
        "buzz": "爆发分 {buzz_score:g}",
        "was": "上次提醒时为 {previous_score:g}",
        "hours": "{:g} 小时",
        "minutes": "{:g} 分钟",
        "join": "；",
        "broad": "全网热议：媒体 {media_items} 条，社区 {talk_items} 条",
        "organic": "自发讨论：{voices} 个发声者的 {talk_items} 条不同说法，媒体 {media_items} 条",
        "media": "媒体报道：{sources} 个来源的 {media_items} 条报道，社区 {talk_items} 条",
        "pr": "疑似通稿：{media_items} 条媒体内容中 {copies} 条是同一篇，社区 {talk_items} 条",
        "coordinated": "疑似刷量：{items} 条中 {flood_items} 条高度雷同或出自极少数账号",
        "thin": "证据不足：{items} 条，{voices} 个发声者",
        "copies": "其中 {copies} 条是同一篇",
        "no_talk": "来源中社区内容太少，无法判断有无讨论",
    },
}


def why_text(alert_record: Mapping[str, Any], language: str) -> str:
    """For an alert on a story or a word. Empty for an alert that carries no such numbers."""
    why, phrases = alert_record.get("why", {}), _PHRASES[language]
    if "words" not in why or "window_minutes" not in why:
        return ""
    minutes = why["window_minutes"]
    span = phrases["minutes"].format(minutes) if minutes % 60 else phrases["hours"].format(minutes // 60)
    values = {**why, "words": " + ".join(why["words"]), "span": span, "score": alert_record["score"]}
    parts = {
        "word" if "sd" in why else "count": True,
        "spread": why.get("sources", 0) > 1,
        "voices": why.get("voices", 0) > why.get("sources", 0),
        "rank": why.get("rank"),
        "bar" if "bar" in why else "buzz": True,
        "was": "previous_score" in why,
    }
    return phrases["join"].join(phrases[name].format_map(values) for name, wanted in parts.items() if wanted)


def verdict_text(verdict: str, evidence: Mapping[str, Any], language: str) -> str:
    """The verdict's name and its evidence."""
    phrases = _PHRASES[language]
    if not evidence:
        return phrases[verdict].replace("：", ":").partition(":")[0]
    names = [verdict]
    if verdict == "media" and not evidence["talk_expected"]:
        names += ["copies", "no_talk"] if evidence["copies"] > 2 else ["no_talk"]
    return phrases["join"].join(phrases[name].format_map(evidence) for name in names)

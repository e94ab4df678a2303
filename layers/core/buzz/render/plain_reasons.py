"""Why an alert matters now and who is behind it, for a reader who knows nothing of scores."""

from collections.abc import Mapping
from typing import Any

from buzz.models.alert import Alert
from buzz.render.messages.complaints import complaint_count
from buzz.render.names import n_items, n_sources, n_voices, on_hot_lists, span_text
from buzz.render.phrases import Phrases
from buzz.text.plain import one_line

_WORD = 40


def why_now(alert: Alert, say: Phrases) -> str:
    """Empty for an alert that carries no counts."""
    if alert.subject == "complaints":
        return complaint_count(alert, say)
    why = alert.why
    if alert.hot_list:
        return say("No. {rank} on the hot list of {source}", rank=why["rank"], source=one_line(alert.hot_list, _WORD))
    sources, voices = why.get("recent_sources") or why.get("sources", 0), why.get("voices", 0)
    if why.get("recent_sources", 0) > 1 and "recent_minutes" in why:
        parts = [
            say("{sources} in {span}", sources=n_sources(sources, say), span=span_text(why["recent_minutes"], say))
        ]
    else:
        parts = [say("{sources} carry it", sources=n_sources(sources, say)) if sources > 1 else "", _rise(why, say)]
    if voices > 2 * max(why.get("sources", 0), 1):  # a few sources, but many people
        parts.append(n_voices(voices, say))
    if why.get("rank"):
        parts.append(say("No. {rank} on a hot list", rank=why["rank"]))
    return say("; ").join(filter(None, parts))


def verdict_sentence(alert: Alert, say: Phrases) -> str:
    evidence = alert.verdict_evidence
    lists = on_hot_lists(evidence.get("hot_lists", 0), say)
    if alert.verdict == "broad" and evidence.get("listed_items", 0) > evidence.get("talk_voices", 0):
        return say("The media report it, and it is {on_lists}.", on_lists=lists)
    return {
        "broad": say("Both the media and the public have taken it up."),
        "organic": say("People are talking about it in their own words, ahead of the media."),
        "trending": say("It is {on_lists}.", on_lists=lists),
        "media": say("So far it is mainly in the media."),
        "pr": say("It may be a press release: the reports are mostly one text, with little talk."),
        "coordinated": say("It may be coordinated: the posts are near-copies, or come from very few accounts."),
        "thin": say("It is too early to tell who is behind it."),
    }[alert.verdict]


def _rise(why: Mapping[str, Any], say: Phrases) -> str:
    if not why.keys() >= {"words", "count", "window_minutes"}:
        return ""
    return say(
        "{items} on “{words}” in {span}, more than usual",
        items=n_items(why["count"], say),
        words=" + ".join(one_line(word, _WORD) for word in why["words"]),
        span=span_text(why["window_minutes"], say),
    )

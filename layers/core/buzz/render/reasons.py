"""The numbers behind an alert and behind a verdict, in one line each."""

from collections.abc import Mapping
from typing import Any

from buzz.models.alert import Alert
from buzz.render.names import code_names, n_community_posts, n_items, n_media_items, n_sources, n_voices, on_hot_lists
from buzz.render.phrases import Phrases
from buzz.render.plain_reasons import why_now


def why_text(alert: Alert, language: str) -> str:
    """For an alert on a story or a word. Empty for an alert that carries no such numbers."""
    why, say = alert.why, Phrases(language)
    if alert.hot_list:
        return why_now(alert, say)
    if "words" not in why or "window_minutes" not in why:
        return ""
    minutes = why["window_minutes"]
    span = say("{n} min", n=minutes) if minutes % 60 else say("{n} h", n=minutes // 60)
    values = {**why, "words": " + ".join(why["words"]), "span": span, "score": alert.score}
    values["items"], sources = n_items(why["count"], say), why.get("sources", 0)
    parts = [
        say("“{words}” in {items} in {span}, usually {usual:g} ± {sd:g}", **values)
        if "sd" in why
        else say("“{words}” in {items} in {span}, against {usual:g} expected", **values),
        say("{sources} carry it", sources=n_sources(sources, say)) if sources > 1 else "",
        n_voices(why["voices"], say) if why.get("voices", 0) > sources else "",
        say("best hot-list rank {rank}", **values) if why.get("rank") else "",
        say("score {score:g}, bar {bar:g}", **values) if "bar" in why else say("buzz score {buzz_score:g}", **values),
        say("up from {previous_score:g} when last told", **values) if "previous_score" in why else "",
    ]
    return say("; ").join(filter(None, parts))


def verdict_text(verdict: str, evidence: Mapping[str, Any], language: str) -> str:
    """The verdict's name and its evidence."""
    say = Phrases(language)
    if not evidence:
        return code_names(say)[verdict]
    parts = [_grounds(verdict, evidence, say)]
    if verdict == "media" and not evidence["talk_expected"]:
        parts += [say("{copies} are one text", **evidence)] if evidence["copies"] > 2 else []
        parts.append(say("the sources hold too little community to expect talk"))
    return say("; ").join(parts)


def _grounds(verdict: str, evidence: Mapping[str, Any], say: Phrases) -> str:
    if verdict == "coordinated":
        return say.ngettext(
            "coordinated: {flood_items} of {n:,} post is a near-copy or comes from very few voices",
            "coordinated: {flood_items} of {n:,} posts are near-copies or come from very few voices",
            n=evidence["items"],
            **evidence,
        )
    if verdict == "thin":
        items, voices = n_items(evidence["items"], say), n_voices(evidence["voices"], say)
        return say("thin: {items}, {voices}, too few to judge", items=items, voices=voices)
    media, talk = _media(evidence, say), _talk(evidence, say)
    if verdict == "organic":
        return say("organic: {talk}; {media}", talk=talk, media=media)
    if verdict == "trending":
        return say("{talk}; {media}", talk=talk, media=media)
    if verdict == "media":
        return say("media: {media}; {talk}", media=media, talk=talk)
    if verdict == "pr":
        copies, n = evidence["copies"], evidence["media_items"]
        return say("PR: {copies} of {media} media items are one text, {talk}", copies=copies, media=n, talk=talk)
    return say("broad: {media}; {talk}", media=media, talk=talk)


def _media(evidence: Mapping[str, Any], say: Phrases) -> str:
    """An older record does not say how many outlets its media items have, nor how many voices its posts."""
    items, outlets = n_media_items(evidence["media_items"], say), evidence.get("media_outlets", 0)
    return say("{items} from {whom}", items=items, whom=n_sources(outlets, say)) if outlets > 1 else items


def _talk(evidence: Mapping[str, Any], say: Phrases) -> str:
    listed, voices = evidence.get("listed_items", 0), evidence.get("talk_voices", 0)
    posts = n_community_posts(evidence["talk_items"] - listed, say)
    parts = [on_hot_lists(evidence["hot_lists"], say)] if listed else []
    if voices or not listed:
        parts.append(say("{items} from {whom}", items=posts, whom=n_voices(voices, say)) if voices > 1 else posts)
    return say.join(parts)

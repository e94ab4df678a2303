"""The numbers behind an alert and behind a verdict, in one line each."""

from collections.abc import Mapping
from typing import Any

from buzz.models.alert import Alert
from buzz.render.names import code_names, n_community_posts, n_items, n_media_items, n_sources, n_voices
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
    media, talk = evidence["media_items"], evidence["talk_items"]
    if verdict == "organic":
        return say.ngettext(
            "organic: {n:,} post in varied words from {voices}, {media} in media",
            "organic: {n:,} posts in varied words from {voices}, {media} in media",
            n=talk,
            voices=n_voices(evidence["voices"], say),
            media=media,
        )
    if verdict == "media":
        return say.ngettext(
            "media: {n:,} report from {sources}, {talk} in community",
            "media: {n:,} reports from {sources}, {talk} in community",
            n=media,
            sources=n_sources(evidence["sources"], say),
            talk=talk,
        )
    posts, copies = n_community_posts(talk, say), evidence.get("copies")
    if verdict == "pr":
        return say("PR: {copies} of {media} media items are one text, {talk}", copies=copies, media=media, talk=posts)
    return say("broad: {media} and {talk}", media=n_media_items(media, say), talk=posts)

"""Who is behind a story: with its evidence for a report, and in one plain sentence for an alert."""

from collections.abc import Mapping
from typing import Any

from buzz.models.alert import Alert, is_mostly_promotion
from buzz.render.names import n_community_posts, n_items, n_media_items, n_sources, n_voices, on_hot_lists
from buzz.render.phrases import Phrases


def verdict_sentence(alert: Alert, say: Phrases) -> str:
    evidence = alert.verdict_evidence
    lists = on_hot_lists(evidence.get("hot_lists", 0), say)
    if alert.verdict == "broad" and evidence.get("listed_items", 0) > evidence.get("talk_voices", 0):
        return say("The media report it, and it is {on_lists}.", on_lists=lists)
    if alert.verdict == "pr" and is_mostly_promotion(evidence):
        return say("It may be promotion: most of it reads like advertising, with no independent coverage.")
    return {
        "broad": say("Both the media and the public have taken it up."),
        "organic": say("People are talking about it in their own words, ahead of the media."),
        "trending": say("It is {on_lists}.", on_lists=lists),
        "media": say("So far it is mainly in the media."),
        "pr": say("It may be a press release: the reports are mostly one text, with little talk."),
        "coordinated": say("It may be coordinated: the posts are near-copies, or come from very few accounts."),
        "thin": say("It is too early to tell who is behind it."),
    }[alert.verdict]


def verdict_text(verdict: str, evidence: Mapping[str, Any], say: Phrases) -> str:
    media, talk = _media(evidence, say), _talk(evidence, say)
    judged = {**evidence, "items": evidence.get("judged_items") or evidence["items"]}  # a large story is sampled
    match verdict:
        case "coordinated":
            return say.ngettext(
                "coordinated: {flood_items} of {n:,} post is a near-copy or comes from very few voices",
                "coordinated: {flood_items} of {n:,} posts are near-copies or come from very few voices",
                n=evidence["items"],
                **evidence,
            )
        case "thin":
            items, voices = n_items(evidence["items"], say), n_voices(evidence["voices"], say)
            return say("thin: {items}, {voices}, too few to judge", items=items, voices=voices)
        case "organic":
            return say("organic: {talk}; {media}", talk=talk, media=media)
        case "trending":
            return say.clauses(talk, media)
        case "media":
            parts = [say("media: {media}; {talk}", media=media, talk=talk)]
            if not evidence["talk_expected"]:
                parts.append(say("{copies} are one text", **evidence) if evidence["copies"] > 2 else "")
                parts.append(say("the sources hold too little community to expect talk"))
            return say.clauses(*parts)
        case "pr" if is_mostly_promotion(judged):
            return say(
                "PR: {promotional_items} of {items} items read like advertising, with no independent coverage", **judged
            )
        case "pr":
            copies, n = evidence["copies"], evidence["media_items"]
            return say("PR: {copies} of {media} media items are one text, {talk}", copies=copies, media=n, talk=talk)
    return say("broad: {media}; {talk}", media=media, talk=talk)


def _media(evidence: Mapping[str, Any], say: Phrases) -> str:
    """An older record does not say how many outlets its media items have, nor how many voices its posts."""
    items, outlets = n_media_items(evidence["media_items"], say), evidence["media_outlets"]
    return say("{items} from {whom}", items=items, whom=n_sources(outlets, say)) if outlets > 1 else items


def _talk(evidence: Mapping[str, Any], say: Phrases) -> str:
    listed, voices = evidence["listed_items"], evidence["talk_voices"]
    posts = n_community_posts(evidence["talk_items"] - listed, say)
    parts = [on_hot_lists(evidence["hot_lists"], say)] if listed else []
    if voices or not listed:
        parts.append(say("{items} from {whom}", items=posts, whom=n_voices(voices, say)) if voices > 1 else posts)
    return say.join(parts)

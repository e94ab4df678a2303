"""What readers call the codes in a report, and the things that many sentences count."""

from collections.abc import Mapping
from functools import cache

from buzz.render.phrases import Phrases
from buzz.text.plain import one_line


@cache
def code_names(say: Phrases) -> Mapping[str, str]:
    """Stages, shapes, verdicts, tones, trends and the states of a source in trouble."""
    return {
        "emerging": say("emerging"),
        "peaking": say("peaking"),
        "fading": say("fading"),
        "spike": say("spike"),
        "slow_burn": say("slow burn"),
        "recurring": say("recurring"),
        "broad": say("broad"),
        "organic": say("organic"),
        "trending": say("on hot lists"),
        "media": say("media"),
        "pr": say("PR"),
        "coordinated": say("coordinated"),
        "thin": say("thin"),
        "pos": say("positive"),
        "neg": say("negative"),
        "neu": say("neutral"),
        "warming": say("Warming"),
        "steady": say("Steady"),
        "cooling": say("Cooling"),
        "gap": say("missed entries"),
        "stale": say("stale"),
        "blocked": say("blocked"),
        "failing": say("failing"),
    }


def category_name(category: str, say: Phrases) -> str:
    """A category of the user's own keeps its name."""
    return _category_names(say).get(category) or one_line(category.replace("_", " "), 40)


@cache
def _category_names(say: Phrases) -> Mapping[str, str]:
    return {
        "politics": say.pgettext("story category", "politics"),
        "world": say.pgettext("story category", "world"),
        "business": say.pgettext("story category", "business"),
        "tech": say.pgettext("story category", "tech"),
        "science": say.pgettext("story category", "science"),
        "health": say.pgettext("story category", "health"),
        "sports": say.pgettext("story category", "sports"),
        "entertainment": say.pgettext("story category", "entertainment"),
        "games": say.pgettext("story category", "games"),
        "society": say.pgettext("story category", "society"),
        "lifestyle": say.pgettext("story category", "lifestyle"),
        "weather": say.pgettext("story category", "weather"),
    }


def n_items(n: int, say: Phrases) -> str:
    return say.ngettext("{n:,} item", "{n:,} items", n=n)


def n_sources(n: int, say: Phrases) -> str:
    return say.ngettext("{n:,} source", "{n:,} sources", n=n)


def n_voices(n: int, say: Phrases) -> str:
    return say.ngettext("{n:,} voice", "{n:,} voices", n=n)


def n_media_items(n: int, say: Phrases) -> str:
    return say.ngettext("{n:,} media item", "{n:,} media items", n=n)


def n_community_posts(n: int, say: Phrases) -> str:
    return say.ngettext("{n:,} community post", "{n:,} community posts", n=n)


def on_hot_lists(n: int, say: Phrases) -> str:
    return say.ngettext("on {n:,} hot list", "on {n:,} hot lists", n=n)


def items_and_parts(items: int, copies: int, spam: int, say: Phrases) -> str:
    """Such as `114 items (92 originals, 22 copies)`."""
    if not (copies or spam):
        return n_items(items, say)
    parts = [say.ngettext("{n:,} original", "{n:,} originals", n=items - copies - spam)]
    if copies:
        parts.append(say.ngettext("{n:,} copy", "{n:,} copies", n=copies))
    if spam:
        parts.append(say("{n:,} spam", n=spam))
    return say.aside(n_items(items, say), say.join(parts))


def arrow_between(before: float, now: float, margin: float = 0) -> str:
    """Level while the two are within `margin` of each other, as a share of the first."""
    return "→" if abs(now - before) <= margin * before else "↑" if now > before else "↓"

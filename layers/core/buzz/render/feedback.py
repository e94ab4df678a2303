"""Readers' feedback in words."""

from buzz.models.feedback import Mark
from buzz.render.wording import Wording


def mark_label(mark: Mark, words: Wording) -> str:
    """What it asks for. Its headline says of what."""
    say = words.say
    category = words.category(mark.category) if mark.category else ""
    about = say.join(filter(None, [*mark.names, category]))
    return {
        "follow": say("Following"),
        "mute": say("Muted"),
        "more": say.aside(say("More like this"), about),
        "less": say.aside(say("Less like this"), about),
        "category": say("Filed under {category}", category=category),
        "split": say("Taken out of its story"),
        "join": say("Joined with another story"),
        "stance": say("For {group}: {stance}", group=mark.group, stance=words.names[mark.stance]),
    }[mark.kind]

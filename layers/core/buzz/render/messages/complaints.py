"""The words of an alert on complaints: how many, what they share, and what they say. It gives no advice."""

from buzz.models.alert import Alert, Link
from buzz.render.document import Block, block, labelled
from buzz.render.phrases import Phrases
from buzz.render.reasons import why_now
from buzz.text.plain import one_line

_NAME = 40
_SUBJECT = 70  # a review without a title would fill it
_QUOTE = 200


def complaint_subject(alert: Alert, headline: str, say: Phrases) -> str:
    why = alert.why
    values = {"name": one_line(why.get("group") or why["source"], _NAME), "headline": one_line(headline, _SUBJECT)}
    is_news = alert.media_items + alert.community_items > alert.own_items
    if why.get("over"):
        return (
            say("{name}: bad news is back to normal", **values)
            if is_news
            else say("{name}: complaints are back to normal", **values)
        )
    if alert.kind == "update" and is_news:
        return say("{name}, more bad news: {headline}", **values)
    if alert.kind == "update":
        return say("{name}, complaints still rising: {headline}", **values)
    if is_news:
        return say("{name}, bad news: {headline}", **values)
    return say("{name}, complaints are rising: {headline}", **values)


def complaint_facts(alert: Alert, say: Phrases) -> Block:
    why = alert.why
    if why.get("over"):
        return block(why_now(alert, say))
    words = [
        say("“{word}” ({n:,})", word=one_line(word, _NAME), n=count)
        for word, count in zip(why["words"], why["word_counts"], strict=True)
    ]
    labels = [
        say("{name} {value} ({n:,})", name=one_line(one["name"], _NAME), value=one_line(one["value"]), n=one["count"])
        for one in why["labels"]
    ]
    shared = labelled(say("They share"), say.join([*labels, *words]), say)
    return block(labelled(say("Why now"), why_now(alert, say), say), shared or say("No word stands out in them."))


def complaint_quote(link: Link, alert: Alert, say: Phrases) -> str:
    stars = ("★" * link.rating).ljust(5, "☆") if link.rating else ""
    text = link.headline if link.headline.strip("★") else ""  # a rating may come without a word
    text = one_line(" — ".join(filter(None, (text, link.snippet))), _QUOTE)
    quote = " ".join(filter(None, (stars, text and say("“{text}”", text=text))))
    return say.labelled(one_line(link.source, _NAME), quote) if "group" in alert.why else quote

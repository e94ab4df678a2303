"""The words of an alert on complaints: how many, what they share, and what they say. It gives no advice."""

from buzz.models.alert import Alert, Link
from buzz.render.document import Block, block, labelled
from buzz.render.names import span_text
from buzz.render.phrases import Phrases
from buzz.text.plain import one_line

_NAME = 40
_SUBJECT = 70  # a review without a title would fill it
_QUOTE = 200


def complaint_subject(alert: Alert, headline: str, say: Phrases) -> str:
    why = alert.why
    values = {"name": one_line(why.get("group") or why["source"], _NAME), "headline": one_line(headline, _SUBJECT)}
    if alert.kind == "update":
        return (
            say("{name}, more bad news: {headline}", **values)
            if _is_news(alert)
            else say("{name}, complaints still rising: {headline}", **values)
        )
    return (
        say("{name}, bad news: {headline}", **values)
        if _is_news(alert)
        else say("{name}, complaints are rising: {headline}", **values)
    )


def complaint_count(alert: Alert, say: Phrases) -> str:
    why = alert.why
    values = {"count": why["count"], "items": why["items"], "span": span_text(why["window_minutes"], say)}
    if why.get("low_ratings") == why["count"]:
        counted = say("{count:,} of {items:,} reviews in {span} gave one or two stars", **values)
    else:
        counted = say("{count:,} of {items:,} items in {span} were negative", **values)
    if why["usual"] < 0.5:
        return say("{counted}; usually there are none", counted=counted)
    return say("{counted}; usually about {usual:,}", counted=counted, usual=max(round(why["usual"]), 1))


def complaint_facts(alert: Alert, say: Phrases) -> Block:
    why = alert.why
    words = [
        say("“{word}” ({n:,})", word=one_line(word, _NAME), n=count)
        for word, count in zip(why["words"], why["word_counts"], strict=True)
    ]
    labels = [
        say("{name} {value} ({n:,})", name=one_line(one["name"], _NAME), value=one_line(one["value"]), n=one["count"])
        for one in why["labels"]
    ]
    shared = labelled(say("They share"), say.join([*labels, *words]), say)
    return block(
        labelled(say("Why now"), complaint_count(alert, say), say), shared or say("No word stands out in them.")
    )


def complaint_quote(link: Link, alert: Alert, say: Phrases) -> str:
    stars = ("★" * link.rating).ljust(5, "☆") if link.rating else ""
    text = link.headline if link.headline.strip("★") else ""  # a rating may come without a word
    text = one_line(" — ".join(filter(None, (text, link.snippet))), _QUOTE)
    quote = " ".join(filter(None, (stars, text and say("“{text}”", text=text))))
    if "group" in alert.why:
        return say("{label}: {text}", label=one_line(link.source, _NAME), text=quote)
    return quote


def _is_news(alert: Alert) -> bool:
    return alert.media_items + alert.community_items > alert.own_items

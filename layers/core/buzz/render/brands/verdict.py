"""The few sentences with which the brand report opens. Each says only what the figures show, and none rests on few."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from buzz.brands.records import Brand, BrandReport
from buzz.brands.turns import size_of
from buzz.render.phrases import Phrases
from buzz.text.plain import one_line

MIN_ITEMS = 10  # behind a share or a change
MIN_NEG = 3
BAD = 0.25  # the part of a group's items that is negative when its period is called bad
DRIVING = 0.2  # the part of its negative items that a story must have to be named
MOVED = 0.5  # the change in items that is worth a sentence
BOUGHT = 0.03  # and the difference that promotion must make to a share
MAX_OURS = MAX_SETS = 3
MAX_BAD = 2


class _Findings(NamedTuple):
    """On one group. A part is empty where there is nothing to say."""

    voice: str
    bad: str
    turn: str
    moved: str


def with_verdict(report: BrandReport, say: Phrases) -> BrandReport:
    """Each brand gets its sentences. The report gets those of the user's own brands, then the others' weightiest."""
    found = {brand.group: _findings(brand, report, say) for brand in report.brands}
    in_full = report.brands if len(report.brands) == 1 else [brand for brand in report.brands if brand.ours][:MAX_OURS]
    rest = [brand for brand in report.brands if brand not in in_full]
    leaders = [found[brand.group].voice for brand in rest if any(share.leads for share in brand.shares)]
    worst = [found[brand.group].bad for brand in sorted(rest, key=lambda brand: -brand.neg)]
    by_turn = sorted(rest, key=lambda brand: -max(map(size_of, brand.turns), default=0))
    by_move = sorted(rest, key=lambda brand: -abs(brand.items - brand.before_items))
    sentences = [
        *(sentence for brand in in_full for sentence in found[brand.group] if sentence),
        *[*filter(None, leaders)][:MAX_SETS],
        *[*filter(None, worst)][:MAX_BAD],
        *[*filter(None, (found[brand.group].turn for brand in by_turn))][:1],
        *[*filter(None, (found[brand.group].moved for brand in by_move))][: 0 if in_full else 1],
    ]
    brands = [replace(brand, verdict=[*filter(None, found[brand.group])]) for brand in report.brands]
    return replace(report, brands=brands, verdict=sentences)


def _findings(brand: Brand, report: BrandReport, say: Phrases) -> _Findings:
    name = one_line(brand.group, 60)
    voice, bad = _voice(brand, name, report, say), _bad(brand, name, report, say)
    return _Findings(
        say.sentences(voice), say.sentences(bad), _turn(brand, name, report, say), _moved(brand, name, report, say)
    )


def _voice(brand: Brand, name: str, report: BrandReport, say: Phrases) -> Iterator[str]:
    has_sets = any(one.set for one in report.brands)
    for share in brand.shares:
        # Beside sets of rivals, the groups that are left over need have nothing to do with each other.
        if share.items < MIN_ITEMS or share.groups < 2 or (has_sets and not share.set):
            continue
        figure = f"{share.share:.0%}"
        if report.comparable and share.before_items >= MIN_ITEMS:
            figure = say.aside(figure, say("{share:.0%} before", share=share.before_share))
        values = {"group": name, "set": one_line(share.set or say("the watched groups"), 60), "share": figure}
        if share.leads:
            yield say("{group} led {set}, with a share of voice of {share}.", **values)
        else:
            yield say("Among {set}, {group} had a share of voice of {share}.", **values)
        if abs(share.share - share.earned_share) >= BOUGHT:
            yield say("Without promotion, its share is {share:.0%}.", share=share.earned_share)


def _bad(brand: Brand, name: str, report: BrandReport, say: Phrases) -> Iterator[str]:
    is_bad = brand.neg >= max(MIN_NEG, BAD * brand.items) and brand.neg > brand.pos and brand.items >= MIN_ITEMS
    if not (is_bad or (brand.ours and (brand.items >= MIN_ITEMS or brand.neg >= MIN_NEG))):
        return
    figures = say("{neg:,} of its {items:,} items", neg=brand.neg, items=brand.items)
    before = say("{neg:,} of {items:,} before", neg=brand.before_neg, items=brand.before_items)
    before = before if report.comparable and brand.before_items else ""
    figures = say.aside(
        say.ngettext("{figures} was negative", "{figures} were negative", brand.neg, figures=figures), before
    )
    if is_bad:
        yield say("The period was bad for {group}: {figures}.", group=name, figures=figures)
    else:
        yield say("For {group}, {figures}.", group=name, figures=figures)
    if brand.drivers and (top := brand.drivers[0]).neg >= MIN_NEG and top.neg_share >= DRIVING:
        headline = one_line(top.headline, 120)
        yield say("Of those, {share:.0%} came from one story: “{headline}”.", headline=headline, share=top.neg_share)


def _turn(brand: Brand, name: str, report: BrandReport, say: Phrases) -> str:
    turn = max((turn for turn in brand.turns if turn.sources > 1), key=size_of, default=None)
    if not turn or brand.items < MIN_ITEMS:
        return ""
    day = say("{time:%b} {time.day}", time=datetime.fromisoformat(turn.at).astimezone(ZoneInfo(report.timezone)))
    headline = one_line(turn.headline, 120)
    return say("The biggest turn for {group} came on {day}: “{headline}”.", group=name, day=day, headline=headline)


def _moved(brand: Brand, name: str, report: BrandReport, say: Phrases) -> str:
    now, before = brand.items, brand.before_items
    if not report.comparable or abs(now - before) < max(MIN_ITEMS, MOVED * before):
        return ""
    if now > before:
        return say("Items on {group} rose from {before:,} to {now:,}.", group=name, before=before, now=now)
    if report.under_way:  # the rest may still come
        return ""
    return say("Items on {group} fell from {before:,} to {now:,}.", group=name, before=before, now=now)

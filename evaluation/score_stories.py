"""Scores grouping, categories and the reports' choice of stories against a span's labelled stories."""

from collections import Counter
from collections.abc import Mapping
from datetime import date
from statistics import fmean

from buzz.briefing.records import Report
from evaluation.score_turns import TOP, Say, Scores
from evaluation.spans import Span, width


def score_grouping(span: Span, found: Mapping[str, str], categories: Mapping[str, str | None], say: Say) -> Scores:
    """`found` has each item's story, and `categories` each story's. B-cubed, without items that are alone in both."""
    sizes, both = Counter(map(found.get, span.items)), Counter((found[name], span.story[name]) for name in span.items)
    cells = [
        (both[found[one], span.story[one]], sizes[found[one]], len(span.members[span.story[one]])) for one in span.items
    ]
    cells = [cell for cell in cells if cell[1:] != (1, 1)]
    precision, recall = (
        fmean(shared / mine for shared, mine, _ in cells),
        fmean(shared / true for shared, _, true in cells),
    )
    whole = []
    for story in sorted(sorted(span.wide), key=lambda story: -len(span.members[story]))[:TOP]:
        pieces = Counter(found[item.message_id] for item in span.members[story])
        whole.append(max(pieces.values()) / pieces.total())
        say(f"{pieces.total():4} items in {len(pieces):3} pieces  {span.stories[story].name}")
    votes = {story: Counter(categories[found[item.message_id]] for item in span.members[story]) for story in span.wide}
    return {
        "grouping": [2 * precision * recall / (precision + recall)],
        "precision": [precision],
        "recall": [recall],
        "whole": whole,
        "category": [
            cast.most_common(1)[0][0] == right
            for story, cast in votes.items()
            if (right := span.stories[story].category)
        ],
    }


def score_choice(span: Span, reports: Mapping[date, Report], say: Say) -> Scores:
    scores: Scores = {"distinct": [], "top_ten": []}
    for day in span.days:
        entries = reports[day].stories[:TOP]
        shown = [span.story.get(entry.message_id, -1) for entry in entries]
        on_day = {n: [item for item in span.members[n] if span.day(item.produced_at) == day] for n in sorted(span.wide)}
        widest = sorted(on_day, key=lambda story: width(on_day[story]), reverse=True)[:TOP]
        scores["distinct"].append(len(span.wide.intersection(shown)) / TOP)
        scores["top_ten"].append(len(set(shown) & set(widest)) / TOP)
        for place, (entry, story) in enumerate(zip(entries, shown, strict=True)):
            outcome = "repeat" if story in shown[:place] else "ok" if story in span.wide else "minor"
            say(f"{day} {outcome:7}{entry.headline}")
    return scores

"""What every door says of reviews."""

from buzz.render.phrases import Phrases
from buzz.render.strings import dotted
from buzz.reviews.records import Quote, Review, ReviewReport
from buzz.text.plain import one_line


def n_reviews(n: int, say: Phrases) -> str:
    return say.ngettext("{n:,} review", "{n:,} reviews", n=n)


def stars_text(stars: float | None) -> str:
    return f"★{stars:.1f}" if stars else ""


def rated(review: Review | Quote) -> str:
    """Its stars and version."""
    return dotted(f"★{review.rating:g}" if review.rating else "", review.version or "")


def overview(report: ReviewReport, say: Phrases) -> list[str]:
    """Of a report that has reviews."""
    return [
        one_line(say.join(report.sources), 100),
        say("{start} to {end}", start=report.days[0].date, end=report.days[-1].date),
        dotted(n_reviews(report.items, say), stars_text(report.stars)),
        say("{n:,} with no theme", n=report.without_theme),
    ]

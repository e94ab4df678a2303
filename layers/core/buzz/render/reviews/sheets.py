"""Reviews and their figures as tables to download."""

from collections.abc import Callable, Sequence
from typing import Any

from buzz.render.wording import Wording
from buzz.render.workbook import Lists, Sheet, sheet_of
from buzz.reviews.records import Review, ReviewReport
from buzz.reviews.vocabulary import theme_name

_Columns = dict[str, Callable[[Any], object]]


def review_lists(report: ReviewReport, reviews: Sequence[Review], words: Wording) -> Lists:
    say = words.say
    figures: _Columns = {say("Reviews"): lambda row: row.items, say("Stars"): lambda row: row.stars}
    of_theme: _Columns = {
        say("Theme"): lambda theme: theme_name(theme.theme, say.language),
        **figures,
        say("Quote"): lambda theme: theme.quotes[0].text,
    }
    of_week: _Columns = {
        say("Theme"): lambda row: theme_name(row[0], say.language),
        say("Week"): lambda row: row[1].week,
        say("Reviews"): lambda row: row[1].items,
        say("Stars"): lambda row: row[1].stars,
    }
    weeks = [(theme.theme, week) for theme in report.themes for week in theme.weeks]
    return {
        "themes": lambda: sheet_of(say("Themes"), report.themes, of_theme),
        "weeks": lambda: sheet_of(say("By week"), weeks, of_week),
        "versions": lambda: sheet_of(
            say("Stars by version"), report.versions, {say("Version"): lambda row: row.version, **figures}
        ),
        "days": lambda: sheet_of(say("Stars by day"), report.days, {say("Day"): lambda row: row.date, **figures}),
        "reviews": lambda: _review_sheet(reviews, words),
    }


def _review_sheet(reviews: Sequence[Review], words: Wording) -> Sheet:
    say = words.say
    columns: _Columns = {
        say("Time"): lambda review: words.local(review.produced_at),
        say("Source"): lambda review: review.source,
        say("Stars"): lambda review: review.rating,
        say("Version"): lambda review: review.version,
        say("Themes"): lambda review: say.join(theme_name(theme, say.language) for theme in review.themes),
        say("Text"): lambda review: review.text,
    }
    return sheet_of(say("Reviews"), reviews, columns)

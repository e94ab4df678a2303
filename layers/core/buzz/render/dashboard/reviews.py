"""What the reviews pages draw."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from buzz.render.dashboard.charts import Axis, Series, day_axis
from buzz.render.reviews.wording import n_reviews, overview, rated, stars_text
from buzz.render.wording import Wording
from buzz.reviews.records import ReviewReport, Theme
from buzz.reviews.vocabulary import theme_name

THEMES_DRAWN = 5


class StarSeries(Series):
    """Mean stars, on a scale that always ends at five."""

    @property
    def top(self) -> int:
        return 5


@dataclass(frozen=True)
class ReviewCharts:
    days: Axis
    counts: Series
    stars: Series
    weeks: Axis
    trends: list[Series]  # in the order of the themes


def review_values(report: ReviewReport, themes: Sequence[Theme], words: Wording) -> dict[str, object]:
    """What the templates take."""
    say = words.say
    return {
        "report": report,
        "charts": _charts(report, themes, words) if report.items else None,
        "overview": overview(report, say) if report.items else [],
        "named": partial(theme_name, language=say.language),
        "n_reviews": partial(n_reviews, say=say),
        "stars": stars_text,
        "rated": rated,
    }


def _charts(report: ReviewReport, themes: Sequence[Theme], words: Wording) -> ReviewCharts:
    dates, mondays = [day.date for day in report.days], [week.week for theme in themes[:1] for week in theme.weeks]
    days, weeks = day_axis(dates, set(dates), words), day_axis(mondays, set(mondays), words)
    names = [theme_name(theme.theme, words.say.language) for theme in themes]
    trends = [
        weeks.series(names[place], [week.items for week in theme.weeks], place, place < THEMES_DRAWN)
        for place, theme in enumerate(themes)
    ]
    stars = StarSeries(words.say("Stars"), [day.stars for day in report.days], 4)
    return ReviewCharts(
        days, days.series(words.say("Reviews"), [day.items for day in report.days]), stars, weeks, trends
    )

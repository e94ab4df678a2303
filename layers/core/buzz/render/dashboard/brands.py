"""What the brands page shows of the brand report."""

from collections.abc import Callable, Collection, Sequence
from datetime import date

from buzz.brands.records import BrandDay, BrandReport
from buzz.brands.turns import main_turns
from buzz.render.brands import wording
from buzz.render.dashboard.charts import Series, day_axis
from buzz.render.wording import Wording

BRANDS_DRAWN = 8
TURNS_SHOWN = 6


class BrandsView:
    """A group's colour is that of its place among `groups`, so it is the same in every period."""

    def __init__(self, report: BrandReport, groups: Sequence[str], collected: Collection[date], words: Wording) -> None:
        say, brands = words.say, report.brands
        days = brands[0].days if brands else []
        self.report, self.wording = report, wording
        self.period, self.before = wording.period_names(report, say)
        self.axis = day_axis([day.date for day in days], collected, words, {day.date for day in days if day.partial})

        def curves(count: Callable[[BrandDay], int]) -> dict[str, Series]:
            return {
                brand.group: self.axis.series(
                    brand.group, list(map(count, brand.days)), groups.index(brand.group), place < BRANDS_DRAWN
                )
                for place, brand in enumerate(brands)
            }

        self.curves, self.negatives = curves(lambda day: day.items), curves(lambda day: day.neg)
        self.turns = {brand.group: main_turns(brand.turns, TURNS_SHOWN) for brand in brands}

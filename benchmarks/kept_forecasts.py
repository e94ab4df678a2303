"""CPU time and memory of the radar's forecasts, for places with the longest history that counts.

python benchmarks/kept_forecasts.py [PLACES]

Each place has three years of days and two events a week, and is forecast as far as the radar does.
"""

import random
import resource
import sys
import time
from datetime import date, timedelta

from buzz.config.config import Config
from buzz.events.demand.areas import Area, EventsByArea
from buzz.events.forecast import renewal
from buzz.events.forecast.history import Series
from buzz.events.forecast.place_forecast import MAX_HISTORY_DAYS
from buzz.events.listings.parsed import KnownListing
from buzz.events.listings.rows import read_listing
from buzz.events.ranking import ranked_events
from buzz.queries.forecast import forecast

NOW, TODAY = 1_767_225_600, date(2026, 1, 1)


def main(places: int) -> None:
    rng, config, area = random.Random(1), Config({}), Area.airport("PVG")
    rows = (
        {"title": f"{chr(0x5400 + n)}{chr(0x6400 + n)}演唱会", "city": "上海", "source": "plan", "attendance": 40_000}
        | {"start": str(TODAY + timedelta(rng.randrange(-MAX_HISTORY_DAYS, renewal.DAYS_AHEAD)))}
        for n in range(370)
    )
    listings = [KnownListing(read_listing(row, str(n)), NOW) for n, row in enumerate(rows)]
    events = EventsByArea(ranked_events(listings, config, NOW)).at(area)
    started = time.process_time()
    for _ in range(places):
        days = range(TODAY.toordinal() - MAX_HISTORY_DAYS, TODAY.toordinal())
        series = Series("PVG", area, {day: rng.gauss(100_000 + 5000 * (day % 7), 4000) for day in days})
        found = forecast([series], events, renewal.days_to_forecast(series, TODAY), config, NOW)
        renewal.renewed(None, series, found.days, found.backtests[0], TODAY)
    seconds, peak = time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{places} places: {seconds:.1f} CPU seconds, {seconds / places:.2f} each; {peak:.0f} MB at most")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 50)

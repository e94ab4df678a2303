"""Words' highest buzz scores, from hourly count rows."""

from collections.abc import Iterable, Sequence

from buzz.config.config import Config
from buzz.models.times import HOUR
from buzz.trends.baseline import Baseline
from buzz.trends.bursts import buzz_score
from buzz.trends.counts import HourCounts


def window_hours(config: Config) -> int:
    """The sliding window in whole hours, which is as fine as count rows are."""
    return max(1, round(config.settings.bursts.window_minutes / 60))


def hour_scores(
    terms: Iterable[str], rows: Sequence[HourCounts], baseline: Baseline, config: Config
) -> dict[str, float]:
    """Each term's buzz score at the end of the last row's hour. `rows` fill the sliding window. Backlog is no burst."""
    end = rows[-1].hour + HOUR
    start = end - window_hours(config) * HOUR
    unlisted = baseline.usual("", start, end, config.zone)
    scores = {}
    for term in terms:
        count = 0
        for row in rows:
            count += row.terms.get(term, 0) - row.backlog.get(term, 0)
        usual = baseline.usual(term, start, end, config.zone) if term in baseline.means else unlisted
        scores[term] = buzz_score(count, usual.mean, usual.sd)
    return scores


def peak_scores(
    terms: Iterable[str], rows: Sequence[HourCounts], start: int, baseline: Baseline, config: Config
) -> dict[str, tuple[float, int]]:
    """Each term's highest score, and its hour, among the hours from `start` that hold it. `rows` are consecutive."""
    wanted, length = set(terms), window_hours(config)
    peaks: dict[str, tuple[float, int]] = {}
    for number, row in enumerate(rows):
        if row.hour >= start:
            window = rows[max(0, number + 1 - length) : number + 1]
            raise_peaks(peaks, hour_scores(wanted.intersection(row.terms), window, baseline, config), row.hour)
    return peaks


def raise_peaks(peaks: dict[str, tuple[float, int]], scores: dict[str, float], hour: int) -> None:
    for term, score in scores.items():
        if term not in peaks or score > peaks[term][0]:
            peaks[term] = score, hour

"""A Gaussian process on the logarithm of demand: level, weekday and season, plus the drivers' terms.

With the covariance of the days factored as L Lᵀ, the forecast from any origin needs only the columns of L before that
origin. So one factoring gives the forecast and every backtest.
"""

import numpy as np
from numpy.typing import NDArray

from buzz.events.forecast.drivers import Floats

YEAR = 365.25
# Standard deviations, each with the days over which it fades.
LEVEL, LEVEL_DAYS = 0.1, 700
TREND, TREND_DAYS = 0.15, 600
SWELL, SWELL_DAYS = 0.025, 5
SEASON, SEASON_DAYS = 0.08, 30
WEEKDAY, WEEKDAY_DRIFT, WEEKDAY_DAYS = 0.2, 0.02, 100
LAST_YEAR, LAST_YEAR_DAYS = 0.03, 20
SEASON_MEMORY = 5 * YEAR
STEP = 2  # a lasting change may be a closure
NOISE_SHARE = 0.6
LEAST_NOISE = 0.01
OUTLIER, NEW_LEVEL, NEW_WEEKDAY = 2.5, 8, 6  # deviations
_NEW_LEVEL_DAYS, _NEW_WEEKDAY_DAYS = 7, 2  # on which it must have been seen
_MOST_SHOCKS = 30


def background(days: int) -> Floats:
    """The covariance of two ordinary days, by the days between them."""
    lag = np.arange(days, dtype=float)
    same_weekday, remembered = lag % 7 == 0, np.exp(-lag / SEASON_MEMORY)
    in_year = np.abs((lag + YEAR / 2) % YEAR - YEAR / 2)
    weekday = WEEKDAY**2 + WEEKDAY_DRIFT**2 * np.exp(-lag / WEEKDAY_DAYS)
    weekday += LAST_YEAR**2 * np.exp(-in_year / LAST_YEAR_DAYS) * remembered
    level = 1 + LEVEL**2 * np.exp(-lag / LEVEL_DAYS) + SWELL**2 * np.exp(-lag / SWELL_DAYS)
    level += TREND**2 * np.exp(-((lag / TREND_DAYS) ** 2) / 2)
    return np.asarray(level + SEASON**2 * np.exp(-in_year / SEASON_DAYS) * remembered + same_weekday * weekday)


def daily_noise(logs: Floats) -> float:
    """From how much the change over a week differs between one day and the next. A gap is NaN."""
    changes = np.abs(np.diff(logs[7:] - logs[:-7]))
    changes = changes[~np.isnan(changes)]
    deviation = float(np.quantile(changes, 0.6)) / 0.84 / 2 if len(changes) else 0.1
    return max(NOISE_SHARE * deviation, LEAST_NOISE)


def new_levels(
    covariance: Floats, residuals: Floats, days: NDArray[np.int_], ordinary: NDArray[np.bool_]
) -> list[NDArray[np.int_]]:
    """The rows of each lasting change: of all days, as after a route opens, or of one weekday, as when Sundays close.

    The largest shock is explained first, as a freak day or as a step, and then the next: a freak looks like a step too.
    `days` numbers every row. Only `ordinary` rows show that a weekday has changed: Christmas and New Year share one.
    """
    seen = len(residuals)
    precision, steps = np.linalg.inv(covariance[:seen, :seen]), []
    # Each kind of step: the rows that it may move, how many of them it must have moved, and how far.
    kinds = [(np.arange(len(days)), np.ones(seen, bool), _NEW_LEVEL_DAYS, NEW_LEVEL)]
    kinds += [(np.flatnonzero(days % 7 == n), ordinary, _NEW_WEEKDAY_DAYS, NEW_WEEKDAY) for n in range(7)]
    for _ in range(_MOST_SHOCKS):
        pulls, largest, moved = precision @ residuals, 0.0, None
        for rows, counted, least_days, least_size in kinds:
            past = rows[rows < seen]
            block = precision if len(past) == seen else precision[np.ix_(past, past)]
            spread = _from_each(2 * np.triu(block).sum(axis=1) - block.diagonal())
            size = np.abs(_from_each(pulls[past])) / np.sqrt(spread) * (_from_each(counted[past]) >= least_days)
            if size.max(initial=0) >= max(least_size, largest):
                largest, moved = size.max(), rows[size.argmax() :]
        if moved is None:
            break
        freak, shape = np.abs(pulls) / np.sqrt(precision.diagonal()), np.zeros(seen)
        if largest > freak.max():
            steps.append(moved)
            shape[moved[moved < seen]] = 1
        else:
            shape[freak.argmax()] = 1
        pull = precision @ shape
        precision -= np.outer(pull, pull) / (1 / STEP**2 + shape @ pull)
    return steps


def _from_each(values: Floats | NDArray[np.bool_]) -> Floats:
    """The sum from each position to the end."""
    return np.asarray(values[::-1].cumsum()[::-1], float)


class Fit:
    """Rows are the days with a value, in order, and then those to be forecast."""

    def __init__(self, covariance: Floats, prior: Floats, logs: Floats) -> None:
        self._prior, self._seen = prior, len(logs)
        factor, surprises = _factored(covariance, logs - prior[: self._seen])
        # A freak day, such as a strike, counts for less. Only the days before it decide that it is one.
        self._doubt = np.zeros(len(prior))
        self._doubt[: self._seen] = np.maximum(surprises**2 - OUTLIER**2, 0) * factor.diagonal()[: self._seen] ** 2
        self._factor, self._surprises = _factored(covariance + np.diag(self._doubt), logs - prior[: self._seen])

    def evidence(self, origin: int) -> float:
        """The log likelihood of the rows before `origin`."""
        return -float(np.log(self._factor.diagonal()[:origin]).sum() + (self._surprises[:origin] ** 2).sum() / 2)

    def ahead(self, origin: int, stop: int) -> tuple[Floats, Floats]:
        """The mean and deviation of the rows from `origin` to `stop`, given those before."""
        rows = self._factor[origin:stop]
        variance = (rows[:, origin:stop] ** 2).sum(axis=1) - self._doubt[origin:stop]
        return self._prior[origin:stop] + rows[:, :origin] @ self._surprises[:origin], np.sqrt(variance)

    def pulls(self) -> Floats:
        """For each day with a value. A term's weight is the sum of its sizes times these."""
        return np.asarray(np.linalg.solve(self._factor[: self._seen, : self._seen].T, self._surprises), float)


def _factored(covariance: Floats, residuals: Floats) -> tuple[Floats, Floats]:
    """L, and each value's surprise in deviations. numpy has no triangular solver, so they ride along as a last row."""
    rows, seen = len(covariance), len(residuals)
    bordered = np.zeros((rows + 1, rows + 1))
    bordered[:rows, :rows], bordered[rows, :seen], bordered[rows, rows] = covariance, residuals, 1e18
    factor = np.asarray(np.linalg.cholesky(bordered), float)
    return factor[:rows, :rows], factor[rows, :seen]

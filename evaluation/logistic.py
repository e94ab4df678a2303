"""The one fitter of buzz's models."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from buzz.stories.arrays import Flags, Floats
from evaluation.score_turns import MAJOR, NOTABLE

DIGITS = 3


def fit_logistic(inputs: Floats, labels: Flags, importance: Floats, c: float) -> tuple[list[float], float]:
    """The weights and the intercept. Inputs are standardised for the fit, so the L2 penalty `1 / c` is fair to all."""
    means, deviations = inputs.mean(0), inputs.std(0) + 1e-6
    model = LogisticRegression(C=c, solver="newton-cholesky", tol=1e-10)
    model.fit((inputs - means) / deviations, labels, sample_weight=importance / importance.mean())
    weights = (model.coef_[0] / deviations).round(DIGITS)
    return (weights + 0.0).tolist(), float(np.round(model.intercept_[0] - means @ weights, DIGITS))


def fit_graded(
    names: Sequence[str], measures: Floats, grades: Floats, importance: Floats, *, c: float
) -> dict[str, float]:
    """Each example is asked twice, whether it is notable and whether it is major, with a column that says which."""
    inputs = np.column_stack([np.vstack([measures, measures]), np.repeat([0, 1], len(grades))])
    labels = np.concatenate([grades >= NOTABLE, grades >= MAJOR])
    (*weights, step), intercept = fit_logistic(inputs, labels, np.tile(importance, 2), c)
    return {"notable": intercept, "major": round(intercept + step, DIGITS), **dict(zip(names, weights, strict=True))}

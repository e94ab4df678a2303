"""Each brand is judged by weights that were fitted without it. Each floor lies a little under its score."""

import pytest

from buzz.text.stance.judge import WEIGHTS
from evaluation import fit_stance
from tests.support.cli import SHARED

pytestmark = pytest.mark.shared


def test_stance_keeps_its_scores_and_the_fit_gives_the_shipped_weights():
    brands = list(fit_stance.brands_in(SHARED / "data"))
    assert fit_stance.fit(brands) == WEIGHTS
    scores = fit_stance.held_out(brands)
    assert scores["zh"]["neg f1"] >= 0.78 and scores["zh"]["inverted"] <= 0.11
    assert scores["en"]["neg f1"] >= 0.71 and scores["en"]["inverted"] <= 0.05

"""Each span is judged by weights that were fitted on the other. Each floor lies a little under its score."""

import pytest

from buzz.stories.promotion import WEIGHTS
from evaluation import fit_promotion
from tests.support.cli import SHARED

pytestmark = pytest.mark.shared


def test_promotion_keeps_its_scores_and_the_fit_gives_the_shipped_weights():
    spans = list(fit_promotion.labelled_in(SHARED / "data"))
    assert fit_promotion.fit(spans) == WEIGHTS
    for scores in fit_promotion.held_out(spans).values():
        assert scores["precision"] >= 0.55 and scores["recall"] >= 0.2

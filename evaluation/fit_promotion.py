"""Fits and scores the reading of hot-list entries as promotion."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from buzz.models.entry import Entry
from buzz.stages.analysis import analyze_together
from buzz.stories import promotion
from evaluation.logistic import fit_logistic
from evaluation.spans import Span

C = 0.1


class Labelled(NamedTuple):
    name: str
    entries: list[Entry]  # with those of the days before
    labels: dict[str, bool]  # without those in doubt


def labelled_in(data: Path) -> Iterator[Labelled]:
    """From each `brands/promotion-NAME.json`."""
    for path in sorted((data / "brands").glob("promotion-*.json")):
        file = json.loads(path.read_text("utf-8"))
        span, promoted = Span(path.parent / file["span"]), set(file["promo"])
        entries = [one.entry for one in analyze_together(span.fed, span.config)]
        yield Labelled(span.name, entries, {name: name in promoted for name in span.items.keys() - file["unsure"]})


def fit(spans: Sequence[Labelled]) -> dict[str, float]:
    examples = [
        (values[1:], span.labels[entry.id])
        for span in spans
        for entry in span.entries
        if entry.id in span.labels and (values := promotion.measures(entry))
    ]
    inputs, labels = zip(*examples, strict=True)
    weights, bias = fit_logistic(np.array(inputs, float), np.array(labels), np.ones(len(labels)), C)
    return dict(zip(promotion.MEASURES, (bias, *weights), strict=True))


def held_out(spans: Sequence[Labelled]) -> dict[str, dict[str, float]]:
    """By span, each judged by weights that were fitted on the others."""
    scores = {}
    for span in spans:
        with patch.dict(promotion.WEIGHTS, fit([other for other in spans if other is not span])):
            marked = promotion.promotional_among(span.entries) & span.labels.keys()
        right = sum(span.labels[name] for name in marked)
        scores[span.name] = {"precision": right / max(len(marked), 1), "recall": right / sum(span.labels.values())}
    return scores


def ship(weights: dict[str, float]) -> None:
    promotion.WEIGHTS.update(weights)
    Path(promotion.__file__).with_suffix(".json").write_text(json.dumps(weights, indent=2) + "\n")

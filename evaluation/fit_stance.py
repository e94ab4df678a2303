"""Fits and scores the stance of headlines towards the brands that they name."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from buzz.adapters.files.item_files import read_items
from buzz.config.config import Config
from buzz.stages.arrivals import Preparer
from buzz.text.stance import judge
from buzz.text.stance.judge import MEASURES, Judge, Named, measures
from buzz.text.watch.watch_file import WATCH_FILE
from evaluation.logistic import fit_logistic

C = 0.1
_FAR_FUTURE = 2**33

Weights = dict[str, dict[str, float]]


class Brand(NamedTuple):
    language: str
    judge: Judge
    items: list[Named]  # all that name it, oldest first
    labels: Mapping[str, str]

    @property
    def labelled(self) -> list[Named]:
        return [one for one in self.items if one.entry.id in self.labels]


def brands_in(data: Path) -> Iterator[Brand]:
    """From each `brands/LANGUAGE-NAME.json`."""
    for path in sorted((data / "brands").glob("??-*.json")):
        file = json.loads(path.read_text("utf-8"))
        groups = "\n\n".join("\n".join([f"[{name}]", *one["words"]]) for name, one in file["brands"].items())
        config, words = Config({WATCH_FILE: groups}), [word for one in file["brands"].values() for word in one["words"]]
        items = read_items([path.parent / file["stream"]], config, _FAR_FUTURE, print)
        naming = {item.message_id: item for item in items if not item.seen_at and any(w in item.title for w in words)}
        arrivals = Preparer(config, archived=False).prepare_all(list(naming.values()))
        entries, judging = sorted((one.entry for one in arrivals), key=lambda entry: entry.order), Judge(config)
        for name, one in file["brands"].items():
            named = [judging.named(entry, name) for entry in entries if name in entry.watch]
            yield Brand(path.name[:2], judging, named, one["items"])


def fit(brands: Sequence[Brand]) -> Weights:
    inputs = np.array([measures(one, brand.items)[1:] for brand in brands for one in brand.labelled], float)
    labels = np.array([brand.labels[one.entry.id] for brand in brands for one in brand.labelled])
    fitted = {side: fit_logistic(inputs, labels == side, np.ones(len(labels)), C) for side in ("neg", "pos")}
    return {side: dict(zip(MEASURES, (bias, *weights), strict=True)) for side, (weights, bias) in fitted.items()}


def held_out(brands: Sequence[Brand]) -> dict[str, dict[str, float]]:
    """By language. Each brand is judged by weights that were fitted on the others."""
    pairs: dict[str, list[tuple[str, str]]] = {brand.language: [] for brand in brands}
    for brand in brands:
        with patch.dict(judge.WEIGHTS, fit([other for other in brands if other is not brand])):
            said = ((one.entry.id, brand.judge.stance(one, brand.items)) for one in brand.labelled)
            pairs[brand.language] += [(brand.labels[name], stance) for name, stance in said]
    return {language: scores_of(found) for language, found in pairs.items()}


def scores_of(pairs: Sequence[tuple[str, str]]) -> dict[str, float]:
    """Of (labelled, said) pairs: F1 of `neg` and of `pos`, and the share of good news that was called bad."""

    def f1(side: str) -> float:
        return 2 * pairs.count((side, side)) / sum(pair.count(side) for pair in pairs)

    return {"neg f1": f1("neg"), "pos f1": f1("pos"), "inverted": fmean(b == "neg" for a, b in pairs if a == "pos")}


def ship(weights: Weights) -> None:
    Path(judge.__file__).with_name("weights.json").write_text(json.dumps(weights, indent=2) + "\n")

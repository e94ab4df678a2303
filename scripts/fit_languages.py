"""Fits the weights by which stories are joined across languages: `fit_languages.py SPAN.json MODEL`.

SPAN sorts Chinese headlines into stories, and SPAN-english.jsonl.gz says which of them each English headline tells.
"""

import argparse
import gzip
import json
import time
from collections import Counter
from pathlib import Path

import numpy as np

from buzz.adapters.encoder.models import local_encoder
from buzz.adapters.files.item_files import read_items
from buzz.config.config import Config
from buzz.models.times import DAY, HOUR, from_iso
from buzz.sources.records.items import read_item
from buzz.stages.backtest import Backtest, in_arrival_order
from buzz.stories.languages import evidence
from buzz.stories.languages.linker import Linker, latest_entries

SNAPSHOT_GAP = 6 * HOUR
SCALES = {"cosine": 20, "closest_headlines": 20, "crowd": 20}  # so that the ridge holds all weights back alike
RIDGE = 3
OTHER_NEWS = -1


def truth_of(path):
    """Each labelled item's story, and the English items."""
    stories = json.loads(path.read_bytes())["stories"]
    truth = {key: number for number, story in enumerate(stories) for key in story["items"]}
    lines = gzip.decompress(path.with_name(f"{path.stem}-english.jsonl.gz").read_bytes()).splitlines()
    rows = list(map(json.loads, lines))
    sure = (row for row in rows if row["story"] is not None or not row["unsure"])
    truth |= {row["item"]["message_id"]: OTHER_NEWS if row["story"] is None else row["story"] for row in sure}
    return truth, [row["item"] for row in rows]


def snapshots(path, english, linker):
    span = json.loads(path.read_bytes())
    config, start, end = Config({}, span["timezone"]), from_iso(span["start"]), from_iso(span["end"])
    items = [*read_items([path.parent / span["stream"]], config, int(time.time()), print)]
    items += [read_item(record, config, int(time.time())) for record in english]
    backtest, fed = Backtest(config), start - 3 * DAY
    for now in range(start + SNAPSHOT_GAP, end + 1, SNAPSHOT_GAP):
        list(backtest.run(in_arrival_order(item for item in items if fed < item.arrival <= now), until=now))
        fed = now
        yield linker.sketches(latest_entries(backtest.ledger, now), backtest.ledger.stories())


def labelled_pairs(chinese, english, truth):
    def story_of(sketch):
        return Counter(truth.get(entry.id) for entry in sketch.entries).most_common(1)[0][0]

    rows, columns, measures = evidence.compare(chinese, english)
    for place, (row, column) in enumerate(zip(rows, columns, strict=True)):
        one, other = story_of(chinese[row]), story_of(english[column])
        if other == OTHER_NEWS or None not in (one, other):
            inputs = [measures[name][place] * SCALES.get(name, 1) for name in evidence.WEIGHTS]
            yield inputs, one == other, min(len(chinese[row].entries), len(english[column].entries)) ** 0.5


def logistic(inputs, labels, importance):
    weights, importance = np.zeros(inputs.shape[1]), importance / importance.mean()
    for _ in range(9):
        chance = 1 / (1 + np.exp(-inputs @ weights))
        curvature = (inputs.T * (importance * chance * (1 - chance))) @ inputs + RIDGE * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, inputs.T @ (importance * (chance - labels)) + RIDGE * weights)
    return weights


def fit(sketched, truth):
    pairs = [pair for sides in sketched if all(sides) for pair in labelled_pairs(*sides, truth)]
    weights = logistic(*map(np.array, zip(*pairs, strict=True)))
    return {
        name: round(weight * SCALES.get(name, 1), 2) for name, weight in zip(evidence.WEIGHTS, weights, strict=True)
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("span", type=Path)
    parser.add_argument("model")
    arguments = parser.parse_args()
    truth, english = truth_of(arguments.span)
    fitted = fit(snapshots(arguments.span, english, Linker(local_encoder(arguments.model))), truth)
    Path(evidence.__file__).with_name("weights.json").write_text(json.dumps(fitted, indent=2) + "\n")

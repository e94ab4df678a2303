"""The two logistic models behind alerts. `make fit` writes their weights."""

import json
from importlib.resources import files

# "turn": that a headline states a notable fact, or a major one. "repeat": that a fact is one which was told.
WEIGHTS: dict[str, dict[str, float]] = json.loads(files("buzz.alerts").joinpath("weights.json").read_bytes())

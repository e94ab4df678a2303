"""Merges groups of items into stories, in rounds, the surest pairs first."""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from importlib.resources import files

import numpy as np

from buzz.stories.arrays import Flags, Floats
from buzz.stories.groups import Groups
from buzz.stories.pairs import TERMS, Pairs

# A logistic model of whether two groups are one story. `make fit` writes it.
WEIGHTS: dict[str, float] = json.loads(files("buzz.stories").joinpath("weights.json").read_bytes())
PRUNED_BELOW = -2  # log odds: such a pair is given up when either side merges
# A word must run through this share of both groups. Posts need more, or their stock phrases would chain them together.
THREAD, THREAD_OF_POSTS = 0.3, 0.5
# A large story whose words are twice as common as usual is exempt, since a big event has many sides.
EVENT_ITEMS, BURSTING = 15, math.log(2)

# The log odds that each round asks for.
THOROUGH = (1.5, 0.8, 0.3, *[0] * 6)
# A merge that is tried at every tick would sooner or later pass by chance, so it must be surer.
# Equal posts all pair with the same few, so a crowd of them needs one round to get a core and another to join it.
QUICK = (1.5, 0.5, 0.5)


def log_odds(pairs: Pairs, weights: Mapping[str, float] = WEIGHTS) -> Floats:
    """That each pair is one story."""
    return np.asarray(np.einsum("i,ij->j", [weights[term] for term in TERMS], pairs.inputs()))


def merge_groups(groups: Groups, active: Flags, rounds: Sequence[float], judge: Callable[[Pairs], Floats]) -> None:
    """Only pairs with an active group are looked at. `judge` gives their log odds."""
    pairs = Pairs.around(groups, active)
    odds = np.where(_allowed(pairs), judge(pairs), -np.inf)
    for least in rounds[:-1]:
        if moves := _choices(pairs, odds, least):
            pairs.merge(np.array(list(moves)), np.array(list(moves.values())), odds > PRUNED_BELOW)
            odds = np.where(_allowed(pairs), judge(pairs), -np.inf)
    if moves := _choices(pairs, odds, rounds[-1]):
        groups.merge(np.array(list(moves)), np.array(list(moves.values())))


def _allowed(pairs: Pairs) -> Flags:
    sizes, posts = pairs.groups.sizes[pairs.large], pairs.groups.totals.posts[pairs.large]
    is_event = (sizes >= EVENT_ITEMS) & (pairs["bursting"] >= BURSTING)
    return (pairs["thread"] >= np.where(2 * posts > sizes, THREAD_OF_POSTS, THREAD)) | is_event


def _choices(pairs: Pairs, odds: Floats, least: float) -> dict[int, int]:
    """Each group joins its likeliest larger partner. It waits if it was joined itself, or that partner moves."""
    moves: dict[int, int] = {}
    settled: set[int] = set()
    sure = (odds > least).nonzero()[0]
    sure = sure[np.argsort(-odds[sure], kind="stable")]
    for one, other in zip(pairs.small[sure].tolist(), pairs.large[sure].tolist(), strict=True):
        if one not in settled:
            settled.add(one)
            if other not in moves:
                moves[one] = other
                settled.add(other)
    return moves

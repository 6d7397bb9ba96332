"""The trait task: which trait comes up, and what feedback a self-rating earns."""

import math
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from sociometer.models.traits.network import Network

SCALE = (1, 7)
MIDPOINT = 4
POSITIVE_CHANCES = (0.9, 0.1)  # communities' chances are spaced evenly between these: 90, 70, 50, 30, 10 % for five


def deal(
    network: "Network", rng: np.random.Generator, trials: int | None = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Draw all that chance decides: each trial's trait, whether its feedback is positive, and a uniform draw.

    Every trait comes up once, in shuffled order, before any comes up again. A lone community gets an even chance.
    """
    size, communities = len(network.traits), len(network.community_names)
    trials = size if trials is None else trials
    chances = rng.permutation(np.linspace(*POSITIVE_CHANCES, communities)) if communities > 1 else np.array([0.5])
    rounds = np.tile(np.arange(size), (math.ceil(trials / size), 1))
    traits = rng.permuted(rounds, axis=1).ravel()[:trials]
    return traits, rng.random(trials) < chances[network.community_index[traits]], rng.random(trials)


def feedback_for(rating: float, positive: bool, draw: float) -> float:
    """The feedback for a whole-number rating (NaN if none was given). `draw`, in [0, 1), picks from the range."""
    low, high = SCALE
    if rating < MIDPOINT:
        first, last = (rating + 2, high) if positive else (low, rating)
    elif rating > MIDPOINT:
        first, last = (rating, high) if positive else (low, rating - 2)
    else:
        first, last = (MIDPOINT + 1, high) if positive else (low, MIDPOINT - 1)
    return float(first + math.floor(draw * (last - first + 1)))

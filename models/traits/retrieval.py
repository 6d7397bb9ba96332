"""What similar traits bring to mind: SimSE, familiarity and uncertainty (Eqs. 4, 6 and 7). No parameter enters."""

import math

import numpy as np

from sociometer.models.compiling import helper, kernel
from sociometer.models.traits.task import MIDPOINT

MEASURES = ("simse", "familiarity", "uncertainty")


@helper
def _weighted_log(weight: float) -> float:
    return weight * math.log2(weight) if weight > 0 else 0.0


@kernel
def _retrieve(
    similarity: np.ndarray,
    weights: np.ndarray,
    sums: np.ndarray,
    seen: np.ndarray,
    traits: np.ndarray,
    levels: np.ndarray,
    feedback: np.ndarray,
    asked: np.ndarray,
) -> np.ndarray:
    """With w the weight at each level, the entropy is log Σw − Σ(w·log w) / Σw, so no recall visits every level."""
    measures = np.empty((asked.shape[0], asked.shape[1], 3))
    for t in range(max(len(asked), len(traits))):
        for i in range(asked.shape[1] if t < len(asked) else 0):
            familiarity, total, logs = sums[asked[t, i]]
            measures[t, i, 1] = familiarity
            if familiarity > 0:
                measures[t, i, 0] = total / familiarity
                measures[t, i, 2] = max((_weighted_log(familiarity) - logs) / familiarity, 0.0)
            else:
                measures[t, i, 0], measures[t, i, 2] = seen[1] / seen[0] if seen[0] else MIDPOINT, np.nan
        if t < len(traits) and not math.isnan(feedback[t]):
            seen[0], seen[1] = seen[0] + 1, seen[1] + feedback[t]
            for trait, similar in enumerate(similarity[traits[t]]):
                if similar > 0:
                    weight, before = weights[levels[t], trait]
                    after = _weighted_log(weight + similar)
                    weights[levels[t], trait, 0], weights[levels[t], trait, 1] = weight + similar, after
                    sums[trait, 0] += similar
                    sums[trait, 1] += similar * feedback[t]
                    sums[trait, 2] += after - before
    return measures


class Memory:
    """For every trait, how much similar feedback has been seen at each of the sorted `levels`."""

    def __init__(self, similarity: np.ndarray, levels: np.ndarray) -> None:
        self._similarity, self._levels = similarity, levels
        self._weights = np.zeros((len(levels), len(similarity), 2))  # w, and w·log w
        self._sums = np.zeros((len(similarity), 3))  # over the levels, of w, of w·level and of w·log w
        self._seen = np.zeros(2)  # the count and the sum of all feedback

    def go_through(self, traits: np.ndarray, feedback: np.ndarray, asked: np.ndarray) -> dict[str, np.ndarray]:
        """Take in these trials, giving each measure for the traits in `asked[t]` as it stood before trial t."""
        trials = np.array(traits, np.int64), self._levels.searchsorted(feedback), np.array(feedback, float)
        state = self._similarity, self._weights, self._sums, self._seen
        measures = _retrieve(*state, *trials, np.array(asked, np.int64, order="C"))
        return dict(zip(MEASURES, np.moveaxis(measures, 2, 0), strict=True))

"""What similar traits bring to mind: SimSE, familiarity and uncertainty (Eqs. 4, 6 and 7). No parameter enters."""

import math

import numpy as np

from sociometer.models.compiling import helper, kernel
from sociometer.models.traits.task import MIDPOINT

MEASURES = ("simse", "familiarity", "uncertainty")


@helper
def _recall(weights: np.ndarray, counts: np.ndarray, levels: np.ndarray, into: np.ndarray) -> None:
    familiarity = weights.sum()
    if familiarity == 0:
        into[0] = (counts * levels).sum() / counts.sum() if counts.sum() else MIDPOINT
        into[1], into[2] = 0.0, np.nan
        return
    mean = entropy = 0.0
    for level in range(len(levels)):
        share = weights[level] / familiarity
        if share > 0:
            mean += share * levels[level]
            entropy -= share * math.log2(share)
    into[0], into[1], into[2] = mean, familiarity, entropy


@kernel
def _retrieve(
    similarity: np.ndarray,
    weights: np.ndarray,
    counts: np.ndarray,
    levels: np.ndarray,
    traits: np.ndarray,
    feedback: np.ndarray,
    asked: np.ndarray,
) -> np.ndarray:
    measures = np.empty((asked.shape[0], asked.shape[1], 3))
    for t in range(max(len(asked), len(traits))):
        if t < len(asked):
            for i in range(asked.shape[1]):
                _recall(weights[asked[t, i]], counts, levels, measures[t, i])
        if t < len(traits):
            for level in range(len(levels)):
                if levels[level] == feedback[t]:
                    counts[level] += 1
                    for trait in range(len(weights)):
                        weights[trait, level] += similarity[traits[t], trait]
    return measures


class Memory:
    """For every trait, how much similar feedback has been seen at each level."""

    def __init__(self, similarity: np.ndarray, levels: np.ndarray) -> None:
        self._similarity, self._levels = similarity, np.asarray(levels, float)
        self._weights, self._counts = np.zeros((len(similarity), len(levels))), np.zeros(len(levels))

    def go_through(self, traits: np.ndarray, feedback: np.ndarray, asked: np.ndarray) -> dict[str, np.ndarray]:
        """Take in these trials, giving each measure for the traits in `asked[t]` as it stood before trial t."""
        arrays = (np.array(traits, np.int64), np.array(feedback, float), np.array(asked, np.int64, order="C"))
        measures = _retrieve(self._similarity, self._weights, self._counts, self._levels, *arrays)
        return dict(zip(MEASURES, np.moveaxis(measures, 2, 0), strict=True))

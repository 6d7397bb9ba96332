"""From people's nominations (`rater, trait, depends_on`) to edges, and how stable the degrees are."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from sociometer.models.errors import InputError
from sociometer.models.seeds import generator
from sociometer.models.traits.network import check_size

COLUMNS = ("rater", "trait", "depends_on")
THRESHOLD = 0.25
OTHER_THRESHOLDS = (0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5)
MAX_RESAMPLES = 10_000
DEGREES = ("outdegree", "indegree")


def number_words(*columns: pd.Series) -> tuple[tuple[str, ...], list[np.ndarray]]:
    """The distinct words of some columns, whatever their case, and each cell's position among them (−1 if empty)."""
    cells = pd.concat([column.astype("str") for column in columns], ignore_index=True).str.strip().replace("", None)
    codes, folded = pd.factorize(cells.str.casefold())
    if len(folded):
        check_size(len(folded))
    words = cells[codes >= 0].groupby(codes[codes >= 0]).first()
    return tuple(words), np.split(codes, np.cumsum([len(column) for column in columns])[:-1])


@dataclass(frozen=True)
class Nominations:
    """Who was asked about which trait, and who named which edge. A person's repeats count once."""

    traits: tuple[str, ...]
    asked: csr_array  # traits × raters
    named: csr_array  # nominated edges × raters
    source: np.ndarray
    target: np.ndarray

    @classmethod
    def from_table(cls, table: pd.DataFrame) -> Nominations:
        """A row with an empty `depends_on` records a rater who saw the trait and named nothing."""
        traits, (target, source) = number_words(table["trait"], table["depends_on"])
        rater, raters = pd.factorize(table["rater"])
        for name, codes in (("rater", rater), ("trait", target)):
            if (codes < 0).any():
                raise InputError(f"Nomination {np.argmax(codes < 0) + 1} has no {name}; every row needs one.")
        real = (source >= 0) & (source != target)
        edges, edge = np.unique(source[real] * len(traits) + target[real], return_inverse=True)
        asked = _incidence(target, rater, (len(traits), len(raters)))
        return cls(traits, asked, _incidence(edge, rater[real], (len(edges), len(raters))), *divmod(edges, len(traits)))

    @property
    def raters(self) -> int:
        return self.asked.shape[1]

    def shares(self, weights: np.ndarray | None = None) -> np.ndarray:
        """For each nominated edge, the share of its trait's raters who named it. `weights` count each rater."""
        weights = np.ones(self.raters) if weights is None else weights
        return (self.named @ weights) / np.maximum(self.asked @ weights, 1)[self.target]

    def adjacency(self, threshold: float = THRESHOLD) -> np.ndarray:
        """The edges that more than `threshold` of the trait's raters named."""
        if not 0 <= threshold < 1:
            raise InputError(f"The threshold is a share from 0 to below 1, such as 0.25, not {threshold:g}.")
        kept = self.shares() > threshold
        adjacency = np.zeros((len(self.traits),) * 2, dtype=bool)
        adjacency[self.source[kept], self.target[kept]] = True
        return adjacency

    def degrees(self, shares: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
        """Outdegrees and indegrees, as thresholds × 2 × traits."""
        size = len(self.traits)
        ends = (self.source, self.target)
        return np.array([[np.bincount(end[shares > t], minlength=size) for end in ends] for t in thresholds])


def _incidence(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> csr_array:
    return csr_array((np.ones(len(rows), dtype=bool), (rows, columns)), shape=shape).astype(float)


def degree_stability(
    nominations: Nominations, threshold: float = THRESHOLD, resamples: int = 1000, seed: int = 0
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Rebuild the network from raters drawn with replacement.

    Returns each trait's 95 % range of degrees at `threshold`, and for that and other thresholds how well the
    resampled degrees correlate with the observed ones (the median, and the value that 95 % of resamples exceed).
    """
    if not 1 <= resamples <= MAX_RESAMPLES:
        raise InputError(f"The bootstrap takes from 1 to {MAX_RESAMPLES:,} resamples, not {resamples:,}.")
    rng, raters = generator(seed), nominations.raters
    thresholds = np.union1d(OTHER_THRESHOLDS, [threshold])
    observed = nominations.degrees(nominations.shares(), thresholds)
    chosen = np.empty((resamples, *observed.shape[1:]), dtype=np.int16)
    agreement = np.empty((resamples, *observed.shape[:2]))
    for draw in range(resamples):
        weights = np.bincount(rng.integers(raters, size=raters), minlength=raters)
        degrees = nominations.degrees(nominations.shares(weights), thresholds)
        chosen[draw] = degrees[np.searchsorted(thresholds, threshold)]
        agreement[draw] = _correlation(degrees, observed)

    ranges = pd.DataFrame({"trait": nominations.traits, "raters": nominations.asked.sum(axis=1).astype(int)})
    stability = pd.DataFrame({"threshold": thresholds, "edges": observed[:, 0].sum(axis=1)})
    for side, degree in enumerate(DEGREES):
        ranges[f"{degree}_low"], ranges[f"{degree}_high"] = np.quantile(
            chosen[:, side], [0.025, 0.975], axis=0, method="nearest"
        )
        stability[[f"{degree}_r", f"{degree}_r_low"]] = pd.DataFrame(agreement[..., side]).quantile([0.5, 0.05]).T
    return ranges, stability


def _correlation(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Pearson's r along the last axis, and NaN, with no warning, where either side is constant."""
    a, b = a - a.mean(axis=-1, keepdims=True), b - b.mean(axis=-1, keepdims=True)
    with np.errstate(invalid="ignore"):
        return np.vecdot(a, b) / np.sqrt(np.vecdot(a, a) * np.vecdot(b, b))

"""How far a design's regressors overlap once the blood-oxygen response has smeared them."""

from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import fft, special

from sociometer.models.traits.designs import DESIGNS

STEP = 0.5  # seconds between samples
RESPONSE = 32.0  # seconds that the response lasts
COLUMNS = ["design", "first", "second", "mean_r", "lowest_r", "highest_r", "runs"]


def regressor_correlations(events: pd.DataFrame) -> pd.DataFrame:
    """For each pair in each design, the correlation of the convolved regressors within a run, summarised over runs."""
    rows = []
    for design, table in events.groupby("design", sort=False):
        names = [regressor.name for regressor in DESIGNS[str(design)]]
        arrays = [table[column].to_numpy() for column in ("onset", "duration", "modulation")]
        arrays.append(pd.Index(names).get_indexer(pd.Index(table["trial_type"])))
        runs = table.groupby(["participant", "run"], sort=False).indices.values()
        matrices = np.array([_correlations(len(names), *(array[run] for array in arrays)) for run in runs])
        for i, j in combinations(range(len(names)), 2):
            r = matrices[np.isfinite(matrices[:, i, j]), i, j]
            if len(r):
                rows.append((design, names[i], names[j], r.mean(), r.min(), r.max(), len(r)))
    return pd.DataFrame(rows, columns=COLUMNS)


@cache
def _response_to_a_step() -> np.ndarray:
    """The running integral of the canonical double-gamma response, as increments per sample."""
    times = np.arange(0, RESPONSE + STEP, STEP)
    return np.diff(special.gammainc(6, times) - special.gammainc(16, times) / 6, prepend=0)


def _correlations(
    size: int, onset: np.ndarray, duration: np.ndarray, height: np.ndarray, row: np.ndarray
) -> np.ndarray:
    """Over the span from the first onset until the last response has peaked. NaN for an empty regressor."""
    start, end = (np.rint((time - onset.min()) / STEP).astype(int) for time in (onset, onset + duration))
    samples = end.max() + round(RESPONSE / 4 / STEP)
    edges = np.zeros((size, samples))
    np.add.at(edges, (row, start), height)
    np.add.at(edges, (row, end), -height)
    padded = fft.next_fast_len(samples + len(_response_to_a_step()), real=True)
    spectrum = fft.rfft(edges.cumsum(axis=1), padded) * fft.rfft(_response_to_a_step(), padded)
    with np.errstate(invalid="ignore"):
        return np.corrcoef(fft.irfft(spectrum, padded)[:, :samples])

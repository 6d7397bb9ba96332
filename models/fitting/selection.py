"""Random-effects model selection (Stephan et al., 2009), protected against chance (Rigoux et al., 2014)."""

from dataclasses import dataclass

import numpy as np
from scipy import special

_MAX_ROUNDS = 10_000
_TOLERANCE = 1e-8
_NODES = 2_000


@dataclass(frozen=True)
class Selection:
    """What a cohort says about how common each model is. Each array has one value for each model."""

    counts: np.ndarray  # the Dirichlet posterior over the models' frequencies, from a flat prior
    exceedance: np.ndarray
    omnibus_risk: float  # the probability that all the models are equally common

    @property
    def expected_frequency(self) -> np.ndarray:
        return self.counts / self.counts.sum()

    @property
    def protected_exceedance(self) -> np.ndarray:
        return self.exceedance * (1 - self.omnibus_risk) + self.omnibus_risk / len(self.counts)


def select(log_evidence: np.ndarray) -> Selection:
    """Infer the models' frequencies from log evidences of shape (people, models)."""
    evidence = log_evidence - log_evidence.max(axis=1, keepdims=True)
    models = evidence.shape[1]
    counts = np.ones(models)
    for _ in range(_MAX_ROUNDS):
        previous, counts = counts, 1 + special.softmax(evidence + special.digamma(counts), axis=1).sum(axis=0)
        if np.abs(counts - previous).max() < _TOLERANCE * len(evidence):
            break
    equally_common = special.logsumexp(evidence - np.log(models), axis=1).sum()
    return Selection(counts, _exceedance(counts), float(special.expit(equally_common - _free_energy(evidence, counts))))


def _free_energy(evidence: np.ndarray, counts: np.ndarray) -> float:
    """The variational bound on the log evidence that the frequencies differ."""
    log_frequency = special.digamma(counts) - special.digamma(counts.sum())
    divergence_from_prior = (
        special.gammaln(counts.sum())
        - special.gammaln(counts).sum()
        - special.gammaln(len(counts))
        + (counts - 1) @ log_frequency
    )
    return float(special.logsumexp(evidence + log_frequency, axis=1).sum() - divergence_from_prior)


def _exceedance(counts: np.ndarray) -> np.ndarray:
    """The chance that each frequency is the largest, by quadrature, so that no seed is needed.

    Dirichlet frequencies are scaled gamma variables: average, over one's quantiles, the chance that the rest lie below.
    """
    quantiles = (np.arange(_NODES) + 0.5) / _NODES
    chances = np.array(
        [
            special.gammainc(np.delete(counts, index)[:, None], special.gammaincinv(count, quantiles)).prod(0).mean()
            for index, count in enumerate(counts)
        ]
    )
    return chances / chances.sum()

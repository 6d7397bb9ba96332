"""What is assumed of a person's parameters before their trials are seen."""

import math
from dataclasses import dataclass

import numpy as np

from sociometer.models.fitting.problem import Problem

WEAK_TAILS = 4.0


@dataclass(frozen=True)
class Prior:
    """Independent Student t distributions on the unit cube, cut off at its faces. Infinite `tails` make them normal."""

    centre: np.ndarray
    width: np.ndarray
    tails: float = math.inf

    def log_density(self, units: np.ndarray) -> np.ndarray:
        """Up to a constant, at each row of `units`."""
        squares = ((units - self.centre) / self.width) ** 2
        if self.tails == math.inf:
            return -0.5 * squares.sum(axis=-1)
        return -0.5 * (self.tails + 1) * np.log1p(squares / self.tails).sum(axis=-1)

    def covariance_after(self, information: np.ndarray) -> np.ndarray:
        """Laplace's approximation of the posterior covariance, given the information in a person's trials."""
        return np.linalg.inv(information + np.diag(self.width**-2.0))


def weak_prior(problem: Problem) -> Prior:
    """Centred on each parameter's plausible range, with half that range as its scale.

    That leaves over a third of the probability outside the range, and the heavy tails let the data go to any bound.
    """
    ends = np.array([parameter.plausible for parameter in problem.parameters], float).T
    low, high = (problem.unit(dict(zip(problem.names, end, strict=True))) for end in ends)
    # A parameter that is held below another may have the same place at both ends of its range.
    return Prior((low + high) / 2, np.where(np.isclose(low, high), 0.5, np.abs(high - low) / 2), WEAK_TAILS)

"""A number or a curve, with the range that the data leave open."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from sociometer.models.fitting.posterior import LEVEL


@dataclass(frozen=True)
class Interval:
    """A median with the central interval around it."""

    low: float
    middle: float
    high: float

    @classmethod
    def of(cls, draws: Any, level: float = LEVEL) -> "Interval":
        return cls(*map(float, np.quantile(draws, [(1 - level) / 2, 0.5, (1 + level) / 2])))

    @property
    def size(self) -> "Interval":
        """The same distances, without their direction."""
        return self if self.middle > 0 else Interval(-self.high, -self.middle, -self.low)

    @property
    def spans_zero(self) -> bool:
        return self.low <= 0 <= self.high


class Band(NamedTuple):
    """A curve with its interval over the posterior."""

    curve: np.ndarray
    low: np.ndarray
    high: np.ndarray

    @classmethod
    def of(cls, curves: Any) -> "Band":
        return cls(*np.quantile(curves, [0.5, (1 - LEVEL) / 2, (1 + LEVEL) / 2], axis=0))

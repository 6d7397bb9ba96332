"""One person's trials, in the form that models run on."""

import hashlib
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from sociometer.models.errors import InputError

PREDICTION, DENSITY, INTERVAL = range(3)

#: Something a person did, on the trial whose outputs are in `row`. An interval runs from `low` to `high`.
#: The logits are worked out once here, instead of at every step of a fit.
OBSERVATION = np.dtype(
    [("row", "i8"), ("kind", "i8"), *[(name, "f8") for name in ("value", "low", "high", "logit_low", "logit_high")]]
)


@dataclass(frozen=True, eq=False)
class Person:
    """What fitting needs of a person, in either task. `trials` is a record array, with NaN for missing."""

    name: str
    trials: np.ndarray

    family: ClassVar[str]

    @property
    def units(self) -> int:
        """How many groups or traits a model keeps a state for."""
        raise NotImplementedError

    @property
    def steps(self) -> np.ndarray:
        """The trials as a model's `step` takes them."""
        return np.ascontiguousarray(self.trials)

    def has(self, what: str) -> bool:
        """Whether the trials have what a parameter `needs`."""
        return True

    def observations(self, ratings: str) -> np.ndarray:
        """Everything that the likelihood scores, under this rating rule."""
        raise NotImplementedError

    def settings(self, ratings: str) -> dict[str, str]:
        """What a fit has to record, besides the trials, to be repeated."""
        raise NotImplementedError

    def columns(self) -> dict[str, np.ndarray]:
        """The trials, as columns of a table."""
        raise NotImplementedError

    def table(self) -> pd.DataFrame:
        """The trials as a table, on the person's own scale."""
        return pd.DataFrame({"participant": self.name, "trial": np.arange(1, len(self.trials) + 1), **self.columns()})

    def head(self, count: int) -> Self:
        """The same person, stopped after `count` trials."""
        return replace(self, trials=self.trials[:count])

    def digest(self) -> str:
        """A fingerprint of the responses and feedback, to tell whether two fits were made on the same data."""
        fields = [self.trials[name] for name in self.trials.dtype.names or ()][1:]
        numbers = np.nan_to_num(np.array(fields), nan=-1).round(9) + 0.0
        # The letter keeps a spreadsheet from reading it as a number.
        return "d" + hashlib.sha256(numbers.astype("<f8").tobytes()).hexdigest()[:12]


def check_rating_rule(ratings: str) -> None:
    if ratings not in ("step", "density"):
        raise InputError(f"The rating rule must be step or density, not {ratings}.")


def records(dtype: np.dtype, length: int, **columns: object) -> np.ndarray:
    """A record array from columns. One that is left out, or None, is missing throughout."""
    made = np.empty(length, dtype)
    for name in dtype.names or ():
        made[name] = np.nan if columns.get(name) is None else columns[name]
    return made

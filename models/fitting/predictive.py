"""Posterior predictive checks: could the fitted model have given this person's ratings?"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sociometer.models.errors import InputError
from sociometer.models.fitting.posterior import LEVEL, Posterior
from sociometer.models.seeds import generator

REPLICATES = 200

#: What is compared, each as a function of ratings along the last axis.
FEATURES: dict[str, Callable[[np.ndarray], Any]] = {
    "Mean rating": lambda ratings: ratings.mean(axis=-1),
    "Spread (SD)": lambda ratings: ratings.std(axis=-1),
    "Mean change between ratings": lambda ratings: np.abs(np.diff(ratings)).mean(axis=-1),
    "Share of ratings repeated": lambda ratings: (np.diff(ratings) == 0).mean(axis=-1),
    "Drift, second half minus first": lambda ratings: np.subtract(
        *(half.mean(axis=-1) for half in np.array_split(ratings, 2, axis=-1)[::-1])
    ),
}


class PredictiveCheck(NamedTuple):
    """Real ratings beside the median and the central 90 % of simulated ones, on the person's own scale."""

    trials: pd.DataFrame
    features: pd.DataFrame


def predictive_check(posterior: Posterior, seed: int = 0) -> PredictiveCheck:
    """Simulate the person's ratings again from posterior draws, with the feedback that they really had."""
    person, rng = posterior.problem.person, generator(seed, 2)
    given = person.columns()["rating"]
    rated = np.flatnonzero(~np.isnan(given))
    if len(rated) < 2:
        raise InputError("A predictive check needs at least two ratings.")
    again = np.array([_replicate(model, person, rng).columns()["rating"] for model in posterior.models(REPLICATES)])
    real, simulated = given[rated], again[:, rated]
    features = np.array([feature(np.vstack([real, simulated])) for feature in FEATURES.values()]).T
    return PredictiveCheck(
        pd.DataFrame({"trial": rated + 1, "rating": real, **_range(real, simulated)}),
        pd.DataFrame({"feature": list(FEATURES), "observed": features[0], **_range(features[0], features[1:])}),
    )


def _replicate(model: Any, person: Any, rng: np.random.Generator) -> Any:
    if model.family == "approval":
        return model.simulate(person, rng)
    # Least squares has no noise parameter. The residuals estimate it, less the variance that rounding adds again.
    errors = person.trials["rating"] - model.mean_rating(model.run(person, states=False))
    return model.simulate(person, rng, np.sqrt(max(np.nanmean(errors**2) - 1 / 12, 0)))


def _range(real: np.ndarray, simulated: np.ndarray) -> dict[str, np.ndarray]:
    median, low, high = np.quantile(simulated, [0.5, (1 - LEVEL) / 2, (1 + LEVEL) / 2], axis=0)
    return {"median": median, "low": low, "high": high, "inside": (low - 1e-9 <= real) & (real <= high + 1e-9)}

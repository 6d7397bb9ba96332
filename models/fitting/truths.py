"""The true parameters of the people whom a recovery study simulates."""

from typing import Any

import numpy as np
import pandas as pd

from sociometer.models.errors import InputError
from sociometer.models.fitting.estimates import estimates

SOURCES = ("ranges", "fits", "quartiles")
USUAL_PEOPLE = 100


def true_models(
    model: Any, source: str, fits: pd.DataFrame | None, count: int | None, rng: np.random.Generator
) -> list[Any]:
    """`count` instances of the model. A parameter that the fits leave empty is drawn from its plausible range."""
    if source not in SOURCES:
        raise InputError(f"True parameters come from {', '.join(SOURCES)}, not from {source}.")
    if (fits is None) != (source == "ranges"):
        needs = "needs a fits table" if fits is None else "does not use a fits table, so leave that out"
        raise InputError(f"Recovery from {source} {needs}.")
    if fits is None:
        return [model.sample(rng) for _ in range(count or USUAL_PEOPLE)]
    known = estimates(fits, model.key)
    if source == "fits":  # Elder et al.'s second procedure, which keeps the covariance of the estimates
        chosen = known.iloc[np.resize(rng.permutation(len(known)), count)] if count else known
    else:
        chosen = _about_quartiles(model, known, count or USUAL_PEOPLE, rng)
    return [_instance(model, row.dropna().to_dict(), rng) for _, row in chosen.iterrows()]


def _about_quartiles(model: Any, known: pd.DataFrame, count: int, rng: np.random.Generator) -> pd.DataFrame:
    """Elder et al.'s first procedure: five levels between the quartiles, plus noise of a quarter of the SD.

    Each parameter is shuffled on its own. The paper does not say what became of values past a bound: they stay on it.
    """
    columns = {}
    for name, values in known.items():
        levels = np.linspace(values.quantile(0.25), values.quantile(0.75), 5)
        noisy = np.resize(levels, count) + rng.normal(0, np.nan_to_num(values.std()) / 4, count)
        columns[name] = rng.permutation(noisy).clip(*model.parameters()[name].bounds)
    return pd.DataFrame(columns)


def _instance(model: Any, given: dict[Any, float], rng: np.random.Generator) -> Any:
    for name, parameter in model.parameters().items():
        if name in given and parameter.at_most in given:
            given[name] = min(given[name], given[parameter.at_most])
    return model.sample(rng, **given)

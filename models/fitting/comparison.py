"""Compare models across a cohort, from a fits table."""

from typing import Any

import numpy as np
import pandas as pd

from sociometer.models.data import read_fits
from sociometer.models.errors import InputError
from sociometer.models.fitting.selection import select

CRITERIA = {"bic": "BIC", "aic": "AIC", "held_out": "held-out deviance"}

# Scores can be compared only where these agree between one person's fits.
_SAME_FOR_A_PERSON = {
    "data": "were made on different data",
    "n": "count different numbers of responses",
    "scale": "read the ratings on different scales",
    "network_digest": "use different networks",
    "training_trials": "hold out different trials",
}


def compare(fits: Any, by: str = "bic") -> pd.DataFrame:
    """One row for each model, the lowest summed criterion first.

    `fits` needs `participant`, `model` and the criterion: "bic", "aic", or "held_out" in a table from `held_out`.
    A person whom some model could not fit is left out for every model, and counted in `left_out`. People who tie
    are shared between the models in `best_for`. The selection takes minus half the criterion as the log evidence.
    """
    scores = score_table(fits, by)
    usable = scores.dropna(axis="columns", how="all").dropna()
    if usable.empty:
        raise InputError(
            f"For nobody is the {CRITERIA[by]} known under every model. The notes column of the fits says why."
        )
    selection = select(-usable.to_numpy() / 2)
    table = pd.DataFrame(
        {
            f"sum_{by}": usable.sum(),
            f"mean_{by}": usable.mean(),
            f"median_{by}": usable.median(),
            f"delta_{by}": usable.sum() - usable.sum().min(),
            "best_for": winners(usable).sum(),
            "expected_frequency": selection.expected_frequency,
            "exceedance": selection.exceedance,
            "protected_exceedance": selection.protected_exceedance,
        }
    ).reindex(scores.columns)
    table["participants"] = np.where(table.index.isin(usable.columns), len(usable), 0)
    table["left_out"] = len(scores) - table["participants"]
    return table.sort_values(f"sum_{by}", kind="stable").rename_axis("model").reset_index()


def winners(scores: pd.DataFrame) -> pd.DataFrame:
    """Each person's one vote, given to the model with the lowest score or shared between those that tie."""
    lowest = scores.sub(scores.min(axis="columns"), axis="index") < 1e-6
    return lowest.div(lowest.sum(axis="columns"), axis="index")


def score_table(fits: Any, by: str = "bic") -> pd.DataFrame:
    """The criterion with a row for each person and a column for each model, once the fits prove comparable."""
    if by not in CRITERIA:
        raise InputError(f"Models are compared by {', '.join(CRITERIA)}, not by {by!r}.")
    table = read_fits(fits)
    if by not in table:
        raise InputError(f"The fits have no {by} column, so they cannot be compared by it.")
    _check_same_method(table)
    _check_same_people(table)
    scored = table[table[by].notna()]
    _check_same_data(scored)
    if not np.isfinite(pd.to_numeric(scored[by], errors="coerce")).all():
        raise InputError(f"The {by} column holds something other than finite numbers. Leave a failed fit empty.")
    scores = table.pivot(index="participant", columns="model", values=by).astype(float)
    return scores.reindex(index=table["participant"].unique(), columns=table["model"].unique())


def is_pooled(fits: pd.DataFrame) -> bool:
    """Whether any fit was pooled. A table read from a file may hold the flag as text."""
    return bool(_stated(fits, "pooled").astype(str).str.lower().isin(["true", "1", "1.0"]).any())


def _check_same_method(fits: pd.DataFrame) -> None:
    rules = _stated(fits, "ratings").unique()
    if len(rules) > 1:
        raise InputError(
            f"These fits were made under different rating rules ({' and '.join(sorted(rules))}), "
            "whose scores cannot be compared. Fit every model under one rule."
        )
    if is_pooled(fits):
        raise InputError(
            "Pooled estimates are drawn toward the group, so their BIC and AIC do not compare models. "
            "Compare fits made without pooling, and then pool the model that you choose."
        )


def _check_same_people(fits: pd.DataFrame) -> None:
    everyone = pd.Index(fits["participant"].unique())
    for model, present in fits.groupby("model", sort=False)["participant"]:
        if len(present) < len(everyone):
            absent = everyone.difference(pd.Index(present), sort=False)[0]
            raise InputError(
                f"The models were fitted to different people: participant {absent} has no fit of {model}. "
                "Fit every model to the same data."
            )


def _check_same_data(fits: pd.DataFrame) -> None:
    for column, fault in _SAME_FOR_A_PERSON.items():
        versions = _stated(fits, column).groupby(fits["participant"], sort=False).nunique()
        if (versions > 1).any():
            raise InputError(
                f"The fits of participant {versions.idxmax()} {fault}, so their scores cannot be compared. "
                "Fit every model to the same data."
            )


def _stated(fits: pd.DataFrame, column: str) -> pd.Series:
    """The values that an optional column gives."""
    values = fits[column].dropna() if column in fits else pd.Series(dtype=str)
    return values[values != ""]

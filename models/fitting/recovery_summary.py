"""What a table from `recover` says: which parameters come back, which trade off, and which models are confused."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from sociometer.models.data import read_fits
from sociometer.models.errors import InputError
from sociometer.models.fitting.comparison import score_table, winners
from sociometer.models.fitting.estimates import estimates
from sociometer.models.registry import get_model


def parameter_recovery(recovered: Any) -> pd.DataFrame:
    """True against fitted values, where a model was fitted to its own simulations.

    `r` is Pearson's correlation along the parameter's own scale, so in logarithms for a weight that spans decades,
    and `rho` is Spearman's. `bias` and `error` are the median difference and the median absolute difference.
    """
    rows = []
    for model, true, fitted in true_and_fitted(recovered):
        linear = _correlations(_on_own_scale(model, true), _on_own_scale(model, fitted))
        ranked = _correlations(true.rank(), fitted.rank())
        rows += [
            {
                "model": model,
                "parameter": name,
                "participants": fitted[name].count(),
                "r": linear.loc[name, name],
                "rho": ranked.loc[name, name],
                "bias": (fitted[name] - true[name]).median(),
                "error": (fitted[name] - true[name]).abs().median(),
            }
            for name in fitted.columns
        ]
    return pd.DataFrame(rows)


def cross_correlations(recovered: Any) -> pd.DataFrame:
    """Pearson's r for each pair of parameters: true with true, true with fitted, and fitted with fitted.

    Two parameters trade off where their fitted values correlate more than their true values do.
    """
    tables = []
    for model, true, fitted in true_and_fitted(recovered):
        true, fitted = _on_own_scale(model, true), _on_own_scale(model, fitted)
        pairs = {"true_true": (true, true), "true_fitted": (true, fitted), "fitted_fitted": (fitted, fitted)}
        table = pd.DataFrame({name: _correlations(*pair).stack() for name, pair in pairs.items()})
        tables.append(table.rename_axis(["first", "second"]).reset_index().assign(model=model))
    return pd.concat(tables, ignore_index=True)[["model", "first", "second", *pairs]]


def model_recovery(recovered: Any, by: str = "bic") -> pd.DataFrame:
    """The confusion matrix: of the people that each model generated (rows), the share that each model wins."""
    recovered = _read(recovered)
    won = winners(score_table(recovered, by).dropna(axis="columns", how="all").dropna())
    source = recovered.drop_duplicates("participant").set_index("participant")["generated_by"]
    return won.groupby(source, sort=False).mean().rename_axis(columns=None).reset_index()


def true_and_fitted(recovered: Any) -> Iterator[tuple[str, pd.DataFrame, pd.DataFrame]]:
    """Each model with its true and its fitted parameters, a row for each person that it generated."""
    recovered = _read(recovered)
    own = recovered[recovered["generated_by"] == recovered["model"]]
    for model, rows in own.groupby("model", sort=False):
        fitted = estimates(rows)
        true = rows.set_index("participant").loc[fitted.index, [f"{name}_true" for name in fitted]]
        yield str(model), true.set_axis(fitted.columns, axis="columns").where(fitted.notna()), fitted


def _read(recovered: Any) -> pd.DataFrame:
    table = recovered if isinstance(recovered, pd.DataFrame) else read_fits(recovered)
    if table.empty or "generated_by" not in table:
        raise InputError("This needs a table from recover, with at least one simulated person in it.")
    return table


def _on_own_scale(model: str, values: pd.DataFrame) -> pd.DataFrame:
    parameters = get_model(model).parameters()
    return pd.DataFrame({name: parameters[name].to_unit(values[name].to_numpy()) for name in values}, values.index)


def _correlations(rows: pd.DataFrame, columns: pd.DataFrame) -> pd.DataFrame:
    """Each column of one table against each of another. Empty where a column never varies."""
    both = pd.concat([rows, columns], axis="columns", keys=["rows", "columns"])
    both.loc[:, np.asarray(both.nunique() < 2)] = np.nan
    return pd.DataFrame(both.corr().loc["rows"]["columns"])

"""One model's parameters, picked out of a fits table."""

import pandas as pd

from sociometer.models.errors import InputError
from sociometer.models.registry import get_model


def rows_of(fits: pd.DataFrame, model: str | None = None) -> pd.DataFrame:
    """The rows of one model, which needs naming only where the table holds several."""
    present = list(fits["model"].unique())
    if model is None and len(present) == 1:
        return fits
    if model not in present:
        wanted = "Name one of the models in the fits" if model is None else f"The fits have no model {model}, only"
        raise InputError(f"{wanted}: {', '.join(present)}.")
    return fits[fits["model"] == model]


def estimates(fits: pd.DataFrame, model: str | None = None) -> pd.DataFrame:
    """A row for each person fitted, by name, and a column for each parameter that applied to any of them."""
    rows = rows_of(fits, model)
    declared = get_model(rows["model"].iloc[0])
    values = rows.set_index("participant").reindex(columns=list(declared.parameters())).astype(float)
    values = values.dropna(how="all").dropna(axis="columns", how="all")
    if values.empty:
        raise InputError(f"The fits hold no parameters of {declared.key}. The notes column may say why.")
    if values.index.has_duplicates:
        twice = values.index[values.index.duplicated()][0]
        raise InputError(f"Participant {twice} has two fits of {declared.key}. Keep one of them.")
    return values

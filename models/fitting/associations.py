"""Relate fitted parameters to what else is known of each person, such as a group or a symptom score."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import special, stats

from sociometer.models.data import read_fits, read_people
from sociometer.models.errors import InputError
from sociometer.models.fitting.comparison import is_pooled
from sociometer.models.fitting.estimates import estimates, rows_of

MAX_GROUPS = 8
MIN_PEOPLE = 10
LEVEL = 0.95


def associate(
    fits: Any, people: Any, *, model: str | None = None, columns: Sequence[str] | None = None
) -> pd.DataFrame:
    """Spearman's correlation of each of one model's parameters with each column of a people table.

    A column of labels is tested one group against the rest, which for two groups is the Mann-Whitney test in its
    large-sample form. `low` and `high` bound a 95 % interval for that test alone; `p_holm` is corrected for every
    test in the table. A test stays empty with under 10 people, or where either side never varies.
    """
    rows = rows_of(read_fits(fits), model)
    if is_pooled(rows):
        raise InputError("Pooled estimates depend on one another, which these tests rule out. Fit without pooling.")
    key, values = rows["model"].iloc[0], estimates(rows)
    known = matched(read_people(people), values.index)
    chosen = usable_columns(known) if columns is None else list(columns)
    if not chosen:
        raise InputError(f"The people table needs a column of numbers, or of 2 to {MAX_GROUPS} group labels.")
    table = pd.DataFrame(
        {"model": key, "parameter": name, "column": column, "group": group, **rank_correlation(values[name], measure)}
        for column in chosen
        for group, measure in _measures(known, column).items()
        for name in values
    )
    return table.assign(p_holm=holm(table["p"]))


def matched(people: pd.DataFrame, participants: pd.Index) -> pd.DataFrame:
    """The people table in the order of `participants`, empty where someone is not in it."""
    known = people.set_index("participant")
    if not participants.isin(known.index).any():
        raise InputError("No name in the people table's participant column matches a fitted participant.")
    spare = {name.casefold(): name for name in known.index.difference(participants)}
    for name in participants.difference(known.index):
        if name.casefold() in spare:
            raise InputError(f"The fits have {name}, and the people table {spare[name.casefold()]}. Spell them alike.")
    return known.reindex(participants)


def usable_columns(people: pd.DataFrame) -> list[str]:
    """The columns that hold a varying number, or a few group labels."""
    distinct = people.drop(columns="participant", errors="ignore").nunique()
    return [str(name) for name, n in distinct.items() if n > 1 and (is_measure(people[name]) or n <= MAX_GROUPS)]


def is_measure(column: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column)


def _measures(people: pd.DataFrame, name: str) -> dict[str, pd.Series]:
    """A column as numbers: itself, or whether each person is in each group."""
    if name not in people:
        raise InputError(f"The people table has no column {name!r}. It has: {', '.join(people.columns)}.")
    if is_measure(people[name]):
        return {"": people[name]}
    labels = people[name].dropna().astype(str)
    groups = sorted(labels.unique())
    if not 2 <= len(groups) <= MAX_GROUPS:
        raise InputError(f"The column {name!r} needs numbers or 2 to {MAX_GROUPS} groups, and has {len(groups)}.")
    tested = groups[1:] if len(groups) == 2 else groups  # two groups make one test
    return {group: (labels == group).astype(float).reindex(people.index) for group in tested}


def rank_correlation(first: pd.Series, second: pd.Series) -> dict[str, float]:
    """Spearman's rho over complete pairs, with the interval of Bonett and Wright (2000)."""
    pairs = np.column_stack([first.to_numpy(float, na_value=np.nan), second.to_numpy(float, na_value=np.nan)])
    pairs = pairs[~np.isnan(pairs).any(axis=1)]
    n = len(pairs)
    if n < MIN_PEOPLE or (pairs == pairs[0]).all(axis=0).any():
        return {"n": n} | dict.fromkeys(("rho", "low", "high", "p"), np.nan)
    rho, p = stats.spearmanr(pairs)
    reach = special.ndtri((1 + LEVEL) / 2) * np.sqrt((1 + rho**2 / 2) / (n - 3))
    centre = np.arctanh(np.clip(rho, -1 + 1e-15, 1 - 1e-15))
    return {"n": n, "rho": rho, "low": np.tanh(centre - reach), "high": np.tanh(centre + reach), "p": p}


def holm(p: pd.Series) -> pd.Series:
    """Holm's step-down correction, which holds however the tests depend on each other. Empty tests do not count."""
    ordered = p.dropna().sort_values()
    return (ordered * np.arange(len(ordered), 0, -1)).cummax().clip(upper=1).reindex(p.index)

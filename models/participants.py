"""Turns a trials table into people."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from sociometer.models.approval.person import from_columns
from sociometer.models.data import read_trials
from sociometer.models.data.approval_columns import scale_of
from sociometer.models.traits.network_choice import get_network
from sociometer.models.traits.person import TraitPerson

Groups = str | Sequence[object] | None
Scale = tuple[float, float] | None


def people(trials: Any, groups: Groups = None, scale: Scale = None, network: Any = None, **read: Any) -> list[Any]:
    """Each person in the trials, in the file's order. `read` goes to `read_trials`."""
    table = read_trials(trials, scale=scale, network="default" if network is None else network, **read)
    return [person for person, _ in split(table, groups, scale, network)]


def split(table: pd.DataFrame, groups: Groups, scale: Scale, network: Any) -> Iterator[tuple[Any, np.ndarray]]:
    """Each person in a table that has been read, with the positions of their rows."""
    numbers = table.reindex(columns=["prediction", "feedback", "rating"])
    columns = {str(name): numbers[name].to_numpy(float, na_value=np.nan) for name in numbers}
    if "trait" in table:
        network = get_network(network, for_user_data=True)
        columns["trait"] = network.index(table["trait"])
    else:
        columns["group"] = np.array(table["group"].fillna("") if "group" in table else [""] * len(table), object)
    order = _labels(groups or table.attrs.get("groups"))
    low, high = scale or scale_of(table) or (0, 1)
    codes, names = pd.factorize(table["participant"])
    for name, rows in zip(names, np.split(codes.argsort(kind="stable"), np.bincount(codes).cumsum()), strict=False):
        own = {column: values[rows] for column, values in columns.items()}
        if "trait" in own:
            yield TraitPerson.of(network, own["trait"], own["feedback"], own["rating"], name), rows
        else:
            yield from_columns(name, own, order, (float(low), float(high))), rows


def _labels(groups: Groups) -> list[str] | None:
    if groups is None:
        return None
    return [str(label).strip() for label in (groups.split(",") if isinstance(groups, str) else groups)]

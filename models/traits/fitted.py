"""Trait trials together with one model's fits: what both the analysis and the regressors start from."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from sociometer.models.data import Ambiguous, read_fits, read_trials
from sociometer.models.errors import InputError
from sociometer.models.fitting.comparison import score_table
from sociometer.models.fitting.estimates import estimates, rows_of
from sociometer.models.pairing import recorded_network
from sociometer.models.participants import people
from sociometer.models.registry import get_model
from sociometer.models.tracing import trace
from sociometer.models.traits.network import Network

SKEWED = ["phi"]  # the paper sums these up by their median, and the rates by their mean


def typical(values: pd.DataFrame) -> pd.Series:
    """The parameters that stand for a group of people."""
    return values.mean().mask(values.columns.isin(SKEWED), values.median())


def typical_of_others(values: pd.DataFrame) -> pd.DataFrame:
    """For each person, the parameters that stand for everyone else."""
    others = (values.sum() - values) / (len(values) - 1)
    for name in values.columns.intersection(SKEWED):
        ordered = np.sort(values[name].to_numpy())
        rank = values[name].rank(method="first").to_numpy() - 1
        middles = ((len(values) - 2) // 2, (len(values) - 1) // 2)
        others[name] = sum(ordered[middle + (middle >= rank)] for middle in middles) / 2
    return others.clip(values.min(), values.max(), axis="columns")  # rounding must not carry a mean past a bound


@dataclass(frozen=True)
class FittedCohort:
    """`values` has a row of `model`'s parameters for each person who was fitted, by name."""

    trials: pd.DataFrame
    fits: pd.DataFrame
    network: Network
    model: str
    values: pd.DataFrame

    @classmethod
    def read(cls, trials: Any, fits: Any, model: str | None, network: Any, read: Mapping[str, Any]) -> FittedCohort:
        """Without a `model`, it is the one with the lowest summed AIC, which is the paper's criterion."""
        if "groups" in read:
            raise InputError("The trait task has no groups of raters, so give no group order.")
        try:
            fits = read_fits(fits)
        except Ambiguous:  # the authors' tables do not say which model made them
            fits = read_fits(fits, model=model)
        if model is None and fits["model"].nunique() > 1 and "aic" in fits:
            model = str(score_table(fits, "aic").dropna().sum().idxmin())
        declared = get_model(rows_of(fits, model)["model"].iloc[0])
        if declared.family != "traits":
            raise InputError(f"The fits are of {declared.key}, which is not a model of the trait task.")
        network = recorded_network(fits, network)
        trials = read_trials(trials, network=network, **read)
        if "trait" not in trials:
            raise InputError("These trials have no trait column, and this needs data from the trait task.")
        return cls(trials, fits, network, declared.key, estimates(fits, model))

    @property
    def names(self) -> pd.Index:
        """The people in the trials."""
        return pd.Index(self.trials["participant"].unique(), name="participant")

    @cached_property
    def people(self) -> list[Any]:
        return people(self.trials, network=self.network)

    def trace(self, values: pd.DataFrame) -> pd.DataFrame:
        """The trace of the people in `values` under those parameters, with each trait's degrees."""
        rows = values.reset_index().assign(model=self.model)
        table = trace(self.trials[self.trials["participant"].isin(values.index)], rows, network=self.network)
        index = self.network.index(table["trait"])
        return table.assign(outdegree=self.network.outdegree[index], indegree=self.network.indegree[index])

    def final_expectations(self, values: pd.DataFrame) -> pd.Series:
        """What each person expects of each trait once all the feedback is in, by participant and trait."""
        declared = get_model(self.model)
        finals = {
            person.name: declared.from_row(values.loc[person.name]).final_expectations(person)
            for person in self.people
            if person.name in values.index
        }
        index = pd.MultiIndex.from_product([list(finals), self.network.traits], names=["participant", "trait"])
        return pd.Series(np.concatenate(list(finals.values())), index, name="final_expectation")

"""The residualised change model: does feedback move a re-rating less where more traits depend on it?"""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy import stats

from sociometer.models.traits.findings import Result
from sociometer.models.traits.mixed import INTERCEPT, Block, MixedFit, fit_mixed

FIXED = "rerating ~ rating + final_expectation + indegree + prediction_error*outdegree"
RANDOM = [
    Block("participant", (INTERCEPT, "final_expectation", "prediction_error")),
    Block("trait", (INTERCEPT, "prediction_error")),
]
VARIABLES = ["rating", "rerating", "final_expectation", "prediction_error", "outdegree", "indegree"]
INTERACTION = "prediction_error:outdegree"
LEVELS = {"1 SD above the mean": 1, "at the mean": 0, "1 SD below the mean": -1}
EFFECT_COLUMNS = ["level", "prediction_error", "outdegree", "change", "low", "high"]


def change_table(trace: pd.DataFrame, final_expectations: pd.Series) -> pd.DataFrame:
    """A row for each person and trait with nothing missing, in the ratings' own points.

    Where a trait came up more than once, it has its first rating, its mean prediction error and its last re-rating.
    """
    trace = trace.reindex(columns=["participant", "trait", *VARIABLES])
    summaries = {"rating": "first", "rerating": "last", "prediction_error": "mean"}
    table = trace.groupby(["participant", "trait"], sort=False).agg(summaries | dict.fromkeys(VARIABLES[-2:], "first"))
    return table.join(final_expectations)[VARIABLES].dropna().reset_index()


def change_model(table: pd.DataFrame) -> MixedFit:
    """The paper's model of a `change_table`. Every variable is standardised over the whole table first."""
    if table.empty:
        return MixedFit.failed("It needs a rerating column, with each trait's second rating.")
    return fit_mixed(table, FIXED, RANDOM, standardise=VARIABLES)


def self_concept_change(table: pd.DataFrame) -> Result:
    """The change model with its data, the lines of Figure 4, and what they show."""
    model = change_model(table)
    effects, findings = pd.DataFrame(columns=EFFECT_COLUMNS), []
    if model.formula:
        effects = _effects(model, table)
        findings = [
            "With the first rating held constant, the re-rating's standardised slope on the final expectation is "
            f"{model.effect('final_expectation')}, and on the prediction error {model.effect('prediction_error')}.",
            f"{_verdict(model)}: {model.effect(INTERACTION)}.",
        ]
    tables = {"change_data": table, **model.tables("change"), "change_effects": effects}
    return Result(tables, findings + model.remarks("The change model"))


def _verdict(model: MixedFit) -> str:
    terms = model.fixed.set_index("term")
    if terms["p"][INTERACTION] >= 0.05:
        return "There is no clear sign that the prediction error's slope depends on outdegree"
    direction = "falls" if terms["estimate"][INTERACTION] < 0 else "rises"
    return f"The prediction error's slope {direction} as more traits depend on the one rated"


def _effects(model: MixedFit, table: pd.DataFrame) -> pd.DataFrame:
    """The re-rating's departure from what the first rating predicts, in points, with the rest at their means."""
    mean, sd = table[VARIABLES].mean(), table[VARIABLES].std()
    outdegrees = np.linspace(table["outdegree"].min(), table["outdegree"].max(), 25)
    grid = pd.MultiIndex.from_product([list(LEVELS), outdegrees], names=["level", "outdegree"]).to_frame(index=False)
    error, outdegree = grid["level"].map(LEVELS), (grid["outdegree"] - mean["outdegree"]) / sd["outdegree"]
    terms = {"(Intercept)": 1, "prediction_error": error, "outdegree": outdegree, INTERACTION: error * outdegree}
    design = pd.DataFrame(terms).reindex(columns=model.fixed["term"], fill_value=0).to_numpy(float)
    change = design @ model.fixed["estimate"].to_numpy() * sd["rerating"]
    margin = stats.norm.ppf(0.975) * np.sqrt(np.vecdot(design @ model.covariance, design)) * sd["rerating"]
    points = mean["prediction_error"] + error * sd["prediction_error"]
    return grid.assign(prediction_error=points, change=change, low=change - margin, high=change + margin)[
        EFFECT_COLUMNS
    ]

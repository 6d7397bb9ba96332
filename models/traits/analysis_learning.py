"""The paper's tests of learning: which model, which rate is higher, whether errors shrink, and held-out prediction."""

from __future__ import annotations

from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats

from sociometer.models.errors import InputError
from sociometer.models.fitting.comparison import score_table, winners
from sociometer.models.traits.findings import Result, p_text
from sociometer.models.traits.fitted import FittedCohort, typical_of_others
from sociometer.models.traits.mixed import INTERCEPT, Block, MixedFit, fit_mixed

RATES = ["alpha_pos", "alpha_neg"]
PERMUTATIONS = 19_999


def model_comparison(fits: pd.DataFrame) -> Result:
    """Table 3: the summed AIC and BIC of each model, and their differences for each pair."""
    try:
        scores = _scores(fits)
    except InputError as reason:
        empty = {"comparison": pd.DataFrame(columns=["model"]), "comparison_pairs": pd.DataFrame(columns=["model"])}
        return Result(empty, [f"Models were not compared. {reason}"])
    models = pd.DataFrame(index=pd.Index(fits["model"].unique(), name="model"))
    if "k" in fits:
        models["k"] = fits.groupby("model")["k"].max()
    pairs = pd.DataFrame([(b, a) for a, b in combinations(models.index, 2)], columns=["model", "against"])
    findings = []
    for by, score in scores.items():
        total, best_for = score.sum(), winners(score).sum()
        models[by], models[f"delta_{by}"], models[f"best_{by}_for"] = total, total - total.min(), best_for
        differences = score[pairs["model"]].to_numpy() - score[pairs["against"]].to_numpy()
        pairs[f"delta_{by}"], pairs[f"share_lower_{by}"] = differences.sum(axis=0), (differences < -1e-6).mean(axis=0)
        if len(total) > 1:
            best, second = total.nsmallest(2).index
            findings.append(
                f"The {best} model has the lowest summed {by.upper()}, {total[second] - total[best]:,.1f} below "
                f"{second}, and is best for {best_for[best]:.3g} of {len(score):,} people."
            )
    alone = ["The fits hold one model, so there is nothing to compare it with."]
    return Result({"comparison": models.reset_index(), "comparison_pairs": pairs}, findings or alone)


def _scores(fits: pd.DataFrame) -> dict[str, pd.DataFrame]:
    scores = {by: score_table(fits, by).dropna() for by in ("aic", "bic") if by in fits and fits[by].notna().any()}
    if not scores or any(score.empty for score in scores.values()):
        raise InputError("Nobody has an AIC or a BIC under every model.")
    return scores


def rate_asymmetry(values: pd.DataFrame, seed: int) -> Result:
    """The paired, two-sided permutation test of α+ against α−. It is exact for up to 14 people."""
    summary = values.agg(["mean", "median", "std"]).T.rename(columns={"std": "sd"}).rename_axis("parameter")
    tables = {
        "parameters": values.reset_index(),
        "parameter_summary": summary.reset_index(),
        "rate_test": pd.DataFrame(columns=["people", "difference", "p", "permutations"]),
    }
    if not set(RATES) <= set(values) or len(values) < 2:
        return Result(tables, ["The rates were not compared: that needs a model with both, and two people or more."])
    positive, negative = values[RATES].to_numpy().T
    # Swapping a person's two rates flips the sign of their difference. The mean ranks the flips as t does.
    test = stats.permutation_test(
        (positive - negative,), np.mean, permutation_type="samples", n_resamples=PERMUTATIONS, batch=2000, rng=seed
    )
    row = (len(values), test.statistic, test.pvalue, len(test.null_distribution))
    tables["rate_test"] = pd.DataFrame([row], columns=tables["rate_test"].columns)
    finding = (
        f"The mean rate is {positive.mean():.3f} after feedback that is better than expected (α+) and "
        f"{negative.mean():.3f} after worse (α−): a difference of {test.statistic:.3f}, {p_text(test.pvalue)} "
        "by paired permutation."
    )
    return Result(tables, [finding])


def error_over_trials(trace: pd.DataFrame) -> Result:
    """Figure 3: the mean absolute prediction error on each trial, and its rank correlation with the trial."""
    errors = trace["prediction_error"].abs().groupby(trace["trial"])
    curve = errors.agg(mean_absolute_error="mean", se="sem", people="count").query("people > 0").reset_index()
    trend = pd.DataFrame(columns=["rho", "df", "p"])
    finding = "There are too few different prediction errors to test for a trend."
    if curve["mean_absolute_error"].nunique() > 2:
        rho, p = stats.spearmanr(curve["trial"], curve["mean_absolute_error"])
        trend = pd.DataFrame({"rho": [rho], "df": len(curve) - 2, "p": p})
        verb = "shows no clear trend" if p >= 0.05 else "falls" if rho < 0 else "rises"
        finding = (
            f"The mean absolute prediction error {verb} over the trials: "
            f"Spearman's ρ({len(curve) - 2}) = {rho:.3f}, {p_text(p)}."
        )
    return Result({"error_by_trial": curve, "error_trend": trend}, [finding])


def leave_one_out(fitted: FittedCohort, values: pd.DataFrame) -> Result:
    """Predict each person's ratings with the others' mean rates and median φ."""
    columns = ["participant", "trial", "trait", "rating", "expectation"]
    if len(values) < 2:
        failed = MixedFit.failed("It needs other participants.")
        empty = {"left_out": pd.DataFrame(columns=columns[:1]), "left_out_predictions": pd.DataFrame(columns=columns)}
        return Result(empty | failed.tables("left_out"), failed.remarks("The leave-one-out model"))
    others = typical_of_others(values)
    predictions = fitted.trace(others)[columns].dropna()
    blocks = [Block("participant", (INTERCEPT, "expectation")), Block("trait", (INTERCEPT,))]
    model = fit_mixed(predictions, "rating ~ expectation", blocks, standardise=["rating", "expectation"])
    findings = []
    if model.formula:
        findings.append(
            "Each person's ratings were predicted with the others' parameters. "
            f"The standardised slope of rating on expectation is {model.effect('expectation')}."
        )
    tables = {"left_out": others.join(_accuracy(predictions)).reset_index(), "left_out_predictions": predictions}
    return Result(tables | model.tables("left_out"), findings + model.remarks("The leave-one-out model"))


def _accuracy(predictions: pd.DataFrame) -> pd.DataFrame:
    person, pair = predictions["participant"], predictions[["rating", "expectation"]]
    squares = ((pair["rating"] - pair["expectation"]) ** 2).groupby(person)
    r = pair.groupby(person).corr().xs("rating", level=1)["expectation"]
    return pd.DataFrame({"ratings": squares.count(), "r": r, "rmse": squares.mean() ** 0.5})

"""Which model accounts best for a cohort, and for each person in it."""

from collections.abc import Sequence

import holoviews as hv
import numpy as np
import pandas as pd

from sociometer.explorer import theme
from sociometer.explorer.plots import pieces
from sociometer.models.errors import InputError
from sociometer.models.fitting.comparison import CRITERIA, score_table

MOST_RIVALS = 2  # as in Low et al.'s Figure 3; more would hide one another


def frequency_plot(comparison: pd.DataFrame) -> hv.Overlay:
    """How common each model is in the population, and the chance that it is the commonest, from `compare`."""
    table = comparison.dropna(subset="expected_frequency")
    rows = np.arange(len(table))
    reach = min(0.3, 0.08 * len(table))
    bars = hv.Rectangles(
        (0 * rows, rows - reach, table["expected_frequency"], rows + reach), label="Estimated share of people"
    )
    chances = hv.Points((table["protected_exceedance"], rows), label="Chance it is commonest")
    axes = pieces.row_axis(map(pieces.model_title, table["model"]))
    return (
        bars.opts(color=theme.SELF, alpha=0.8, line_color=None, show_legend=True, backend="bokeh")
        * chances.opts(color=theme.PINNED, marker="diamond", size=15, backend="bokeh")
    ).opts(
        **theme.plot_options(
            pieces.row_height(len(table), 310), xlim=(-0.03, 1.03), xlabel="Probability", **axes, **pieces.LEGEND
        )
    )


def frequency_summary(comparison: pd.DataFrame) -> str:
    best = comparison.sort_values("expected_frequency", ascending=False).iloc[0]
    people, left_out = best["participants"], best["left_out"]
    chance = best["protected_exceedance"]
    told = "over 0.99" if chance > 0.99 else f"{chance:.2f}"
    verdict = "" if chance >= 0.95 else " That leaves the choice of model open."
    return (
        f"{pieces.model_title(best['model'])} is best for {round(best['best_for'], 1):,g} of {people:,} people. "
        f"The chance that it is the commonest model (protected exceedance) is {told}.{verdict}"
        + (f" Left out, because a model could not be fitted: {left_out:,}." if left_out else "")
    )


def person_scores_plot(
    fits: pd.DataFrame, by: str = "bic", reference: str | None = None, rivals: Sequence[str] | None = None
) -> hv.Overlay:
    """Low et al.'s Figure 3: each person's score under `rivals` against their score under `reference`.

    By default the reference is the runner-up, and the rivals are the best two of the rest.
    """
    base, others = _scores(fits, by, reference, rivals)
    ends = pieces.span(base, others)
    tips = {pieces.model_title(str(base.name)): "x", "Rival": "y"}
    points = [
        pieces.people_points(
            pd.DataFrame({"x": base, "y": others[key]}).reset_index(), tips, index, pieces.model_title(key)
        )
        for index, key in enumerate(others.columns)
    ]
    rival = pieces.model_title(others.columns[0]) if len(points) == 1 else "the other model"
    labels = {
        "xlabel": pieces.plain(f"{CRITERIA[by]} under {pieces.model_title(str(base.name))}"),
        "ylabel": pieces.plain(f"{CRITERIA[by]} under {rival}"),
    }
    return hv.Overlay([pieces.guide(ends, ends), *points]).opts(
        **theme.plot_options(310, xlim=ends, ylim=ends, **labels, **pieces.LEGEND)
    )


def person_scores_summary(
    fits: pd.DataFrame, by: str = "bic", reference: str | None = None, rivals: Sequence[str] | None = None
) -> str:
    base, others = _scores(fits, by, reference, rivals)
    counts = ", and ".join(f"{pieces.model_title(key)} for {(others[key] < base).sum():,}" for key in others.columns)
    return (
        f"Each dot is one of {len(base):,} people. Below the line, a model fits better than "
        f"{pieces.model_title(str(base.name))}: {counts}."
    )


def _ranked(fits: pd.DataFrame, by: str = "bic") -> pd.DataFrame:
    """The scores of the people that every model fitted, with the best model's column first."""
    scores = score_table(fits, by).dropna(axis="columns", how="all").dropna()
    return scores[scores.sum().sort_values(kind="stable").index]


def _scores(
    fits: pd.DataFrame, by: str, reference: str | None, rivals: Sequence[str] | None
) -> tuple[pd.Series, pd.DataFrame]:
    scores = _ranked(fits, by)
    if scores.empty or scores.shape[1] < 2:
        raise InputError("Comparing people one by one needs fits of at least two models.")
    reference = reference or scores.columns[1]
    rivals = list(rivals or [key for key in scores.columns if key != reference][:MOST_RIVALS])
    for key in {reference, *rivals} - set(scores):
        raise InputError(f"The fits have no model {key}, only: {', '.join(scores.columns)}.")
    return scores[reference], scores[rivals]

"""Plots of the tables that `analyse` and `regressors` return."""

from collections.abc import Iterator
from typing import NamedTuple

import holoviews as hv
import numpy as np
import pandas as pd

from sociometer.explorer import theme
from sociometer.explorer.plots import pieces
from sociometer.models.data.writing import Tables

HEIGHT = 290


class Picture(NamedTuple):
    title: str
    plot: hv.Overlay
    summary: str


def change_plot(effects: pd.DataFrame) -> hv.Overlay:
    """Figure 4: the predicted change in a rating against outdegree, at three sizes of prediction error."""
    looks = [(theme.APPROVAL, "solid"), (theme.DATA, "dotted"), (theme.DISAPPROVAL, "dashed")]
    layers = []
    for (_, line), (colour, dash) in zip(effects.groupby("level", sort=False), looks, strict=True):
        label = f"Error {line['prediction_error'].iloc[0]:+.1f}".replace("-", "−")
        layers += [
            hv.Area(line, "outdegree", ["low", "high"]).opts(backend="bokeh", color=colour, alpha=0.18, line_alpha=0),
            hv.Curve(line, "outdegree", "change", label=label).opts(
                backend="bokeh", color=colour, line_dash=dash, line_width=2.5
            ),
        ]
    axes = {"xlabel": "Outdegree: traits that depend on this one", "ylabel": "Residualised change, points"}
    return hv.Overlay(layers).opts(
        **theme.plot_options(HEIGHT, **axes, ylim=pieces.span(effects[["low", "high"]]), **pieces.LEGEND)
    )


def error_plot(curve: pd.DataFrame) -> hv.Overlay:
    """Figure 3: the mean absolute prediction error on each trial, with its standard error and a straight trend."""
    trial, mean, error = curve["trial"], curve["mean_absolute_error"], curve["se"].fillna(0)
    trend = np.polynomial.Polynomial.fit(trial, mean, 1)(trial)
    return (
        hv.Area((trial, mean - error, mean + error), vdims=["low", "high"]).opts(
            backend="bokeh", color=theme.SELF, alpha=0.2, line_alpha=0
        )
        * hv.Curve((trial, mean), label="Mean ± SE").opts(backend="bokeh", color=theme.SELF, line_width=1.5)
        * hv.Curve((trial, trend), label="Trend").opts(
            backend="bokeh", color=theme.PINNED, line_width=2.5, line_dash="dashed"
        )
    ).opts(
        **theme.plot_options(
            HEIGHT,
            xlabel="Trial",
            ylabel="Absolute prediction error",
            ylim=pieces.span(mean - error, mean + error),
            **pieces.LEGEND,
        )
    )


def rates_plot(parameters: pd.DataFrame) -> hv.Overlay:
    """Each person's two learning rates. Above the line, good news teaches more than bad."""
    ends = pieces.span(parameters[["alpha_pos", "alpha_neg"]], 0)
    points = pieces.people_points(
        parameters.rename(columns={"alpha_neg": "x", "alpha_pos": "y"}), {"α+": "y", "α−": "x"}
    )
    axes = {"xlabel": "Learning from bad news α−", "ylabel": "Learning from good news α+"}
    return (pieces.guide(ends, ends) * points).opts(**theme.plot_options(HEIGHT, xlim=ends, ylim=ends, **axes))


def left_out_plot(predictions: pd.DataFrame) -> hv.Overlay:
    """The mean rating in each tenth of the expectations that were computed with other people's parameters."""
    tenth = np.ceil(predictions["expectation"].rank(pct=True) * 10)
    means = predictions.groupby(tenth)[["expectation", "rating"]].mean()
    ends = pieces.span(means)
    axes = {"xlabel": "Expectation, from the others' parameters", "ylabel": "Mean rating"}
    points = hv.Points(means).opts(backend="bokeh", color=theme.SELF, size=9)
    return (pieces.guide(ends, ends) * points).opts(**theme.plot_options(HEIGHT, xlim=ends, ylim=ends, **axes))


def criteria_plot(comparison: pd.DataFrame) -> hv.Overlay:
    """Table 3: how far each model's summed AIC and BIC lie above the lowest."""
    rows, gaps = np.arange(len(comparison)), comparison.filter(like="delta_")
    looks = [{"color": theme.SELF, "size": 10}, {"color": theme.PINNED, "marker": "diamond", "size": 14}]
    layers = [
        hv.Points((gaps[name], rows + 0.24 * index - 0.12), label=name.removeprefix("delta_").upper()).opts(
            backend="bokeh", **looks[index]
        )
        for index, name in enumerate(gaps.columns)
    ]
    axes = pieces.row_axis(map(pieces.model_title, comparison["model"])) | {"xlabel": "Sum, above the best model's"}
    return hv.Overlay(layers).opts(**theme.plot_options(HEIGHT, xlim=pieces.span(gaps), **axes, **pieces.LEGEND))


def correlation_plot(correlations: pd.DataFrame, design: str) -> hv.Overlay:
    """The mean correlation of each pair of one design's regressors, after convolution."""
    pairs = correlations[correlations["design"] == design]
    table = pairs.pivot_table(index="second", columns="first", values="mean_r", sort=False)
    names = table.columns.union(table.index, sort=False)
    half = table.reindex(index=names, columns=names)
    return pieces.matrix_plot(half.fillna(half.T).mask(np.eye(len(names), dtype=bool), 1), "", "")


def said(tables: Tables, analysis: str) -> list[str]:
    findings = tables["findings"]
    return list(findings["finding"][findings["analysis"] == analysis])


def pictures(tables: Tables) -> Iterator[Picture]:
    """A plot for each part of `analyse` that could be carried out."""
    if len(tables["change_effects"]):
        summary = f"{said(tables, 'Self-concept change')[1]} Bands are 95 % intervals."
        yield Picture("Change in self-ratings, by outdegree", change_plot(tables["change_effects"]), summary)
    if len(tables["rate_test"]):
        yield Picture("Good news against bad", rates_plot(tables["parameters"]), said(tables, "Learning rates")[0])
    if len(tables["error_trend"]):
        summary = said(tables, "Prediction errors")[0]
        yield Picture("Prediction errors over the trials", error_plot(tables["error_by_trial"]), summary)
    if len(tables["left_out_model"]):
        summary = said(tables, "Leave one out")[0]
        yield Picture("Predicting someone left out", left_out_plot(tables["left_out_predictions"]), summary)
    if len(tables["comparison"]) > 1:
        summary = " ".join(said(tables, "Model comparison"))
        yield Picture("Model comparison", criteria_plot(tables["comparison"]), summary)

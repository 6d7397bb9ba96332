"""One person's uncertainty: which parameters trade off, and whether the model could have given their ratings."""

from functools import partial

import holoviews as hv
import numpy as np

from sociometer.explorer import theme
from sociometer.explorer.plots import pieces
from sociometer.models.fitting.posterior import Posterior
from sociometer.models.fitting.predictive import PredictiveCheck


def trade_off_plot(posterior: Posterior, first: str | None = None, second: str | None = None) -> hv.Overlay:
    """The draws of two parameters, by default the two that trade off most, with the best fit marked."""
    key, pair = posterior.problem.model_class.key, _pair(posterior, first, second)
    x, y = (posterior.draws[name].to_numpy() for name in pair)
    best_x, best_y = ([posterior.best.values()[name]] for name in pair)
    log_x, log_y = (pieces.is_log(key, name) for name in pair)
    xlabel, ylabel = (pieces.plain(pieces.parameter_title(key, name)) for name in pair)
    limits = {"xlim": pieces.span(x, best_x, log=log_x), "ylim": pieces.span(y, best_y, log=log_y)}
    draws = hv.Points((x, y), label="Posterior draws").opts(color=theme.SELF, alpha=0.3, size=4, backend="bokeh")
    best = hv.Points((best_x, best_y), label="Best fit")
    return (draws * best.opts(color=theme.PINNED, marker="diamond", size=17, backend="bokeh")).opts(
        **theme.plot_options(
            310, xlabel=xlabel, ylabel=ylabel, **limits, **pieces.log_axes(log_x, log_y), **pieces.LEGEND
        )
    )


def trade_off_summary(posterior: Posterior, first: str | None = None, second: str | None = None) -> str:
    key, pair, table = posterior.problem.model_class.key, _pair(posterior, first, second), posterior.summary()
    ranges = ", and ".join(
        f"{pieces.symbol(key, name)} lies from {table['low'][name]:.2g} to {table['high'][name]:.2g}"
        for name in dict.fromkeys(pair)
    )
    caution = "".join(f" {each}" for each in posterior.cautions)
    return f"With 90 % probability, {ranges}. A slanted cloud means that one can make up for the other.{caution}"


def correlation_plot(posterior: Posterior) -> hv.Overlay:
    """The rank correlation of every pair of parameters, over the draws."""
    name = partial(pieces.symbol, posterior.problem.model_class.key)
    table = posterior.draws.corr("spearman").rename(index=name, columns=name)
    return pieces.matrix_plot(table, "Parameter", "Parameter")


def correlation_summary(posterior: Posterior) -> str:
    pair = pieces.strongest_pair(posterior.draws.corr("spearman"))
    if pair is None:
        return "With one parameter there is nothing to trade off."
    first, second = (pieces.parameter_title(posterior.problem.model_class.key, name) for name in pair[:2])
    return f"Rank correlations over the draws. The strongest is between {first} and {second} ({pair[2]:.2f})."


def predictive_plot(check: PredictiveCheck) -> hv.Overlay:
    """The real ratings, over the range of those that the posterior simulates."""
    table = check.trials
    band = hv.Area(table, "trial", ["low", "high"], label="90 % of simulated ratings")
    layers = [
        band.opts(color=theme.SELF, alpha=0.22, line_alpha=0, backend="bokeh"),
        hv.Curve(table, "trial", "median").opts(color=theme.SELF, line_width=1.5, backend="bokeh"),
    ]
    kinds = {
        "Real ratings": (table["inside"], {"color": theme.DATA, "size": 6}),
        "Outside the band": (~table["inside"], {"color": theme.PINNED, "marker": "diamond", "size": 11}),
    }
    layers += [
        hv.Scatter(table[rows], "trial", "rating", label=label).opts(**look, backend="bokeh")
        for label, (rows, look) in kinds.items()
        if rows.any()
    ]
    limits = {"xlim": pieces.span(table["trial"]), "ylim": pieces.span(table[["rating", "low", "high"]])}
    return hv.Overlay(layers).opts(
        **theme.plot_options(310, xlabel="Trial", ylabel="Rating", **limits, **pieces.LEGEND)
    )


def predictive_summary(check: PredictiveCheck) -> str:
    missed = check.features.loc[~check.features["inside"], "feature"]
    verdict = (
        f"The simulations miss these features of them: {'; '.join(missed)}."
        if len(missed)
        else "The simulations match their level, spread, changes and drift."
    )
    return f"{np.mean(check.trials['inside']):.0%} of the {len(check.trials)} real ratings lie in the band. {verdict}"


def _pair(posterior: Posterior, first: str | None, second: str | None) -> tuple[str, str]:
    """The parameters named. One that is left out is the one that correlates most with the other."""
    correlations = posterior.draws.corr("spearman")
    if first is None and second is None:
        strongest = pieces.strongest_pair(correlations)
        return strongest[:2] if strongest else (correlations.index[0],) * 2
    known = str(first or second)
    others = correlations[known].drop(known).abs().dropna()
    partner = str(others.idxmax()) if len(others) else known
    return first or partner, second or partner

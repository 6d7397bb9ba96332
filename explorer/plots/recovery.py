"""How well fitting finds the parameters and the models that made simulated people, from `recover`."""

from functools import partial

import holoviews as hv
import pandas as pd

from sociometer.explorer import theme
from sociometer.explorer.plots import pieces
from sociometer.models.fitting.comparison import CRITERIA
from sociometer.models.fitting.estimates import rows_of
from sociometer.models.fitting.recovery_summary import cross_correlations, model_recovery, parameter_recovery


def recovery_plot(recovered: pd.DataFrame, model: str, parameter: str) -> hv.Overlay:
    """One parameter's fitted values against its true ones."""
    own = _own(recovered, model)
    table = pd.DataFrame({"participant": own["participant"], "x": own[f"{parameter}_true"], "y": own[parameter]})
    log, name = pieces.is_log(model, parameter), pieces.plain(pieces.symbol(model, parameter))
    ends = pieces.span(table[["x", "y"]], log=log)
    axes = {
        "xlim": pieces.span(table["x"], log=log),
        "ylim": ends,
        "xlabel": f"True {name}",
        "ylabel": f"Fitted {name}",
    }
    dots = pieces.people_points(table.dropna(), {"True": "x", "Fitted": "y"})
    return (pieces.guide(ends, ends) * dots).opts(**theme.plot_options(310, **axes, **pieces.log_axes(log, log)))


def recovery_summary(recovered: pd.DataFrame, model: str, parameter: str) -> str:
    row = parameter_recovery(_own(recovered, model)).set_index("parameter").loc[parameter]
    return (
        f"In {row['participants']:,} simulated people, true and fitted values correlate at r = {row['r']:.2f}, "
        f"and typically differ by {row['error']:.2g}. A perfect fit would lie on the line."
    )


def cross_correlation_plot(recovered: pd.DataFrame, model: str, pairs: str = "true_fitted") -> hv.Overlay:
    """Every parameter against every other. `pairs` is "true_fitted", "fitted_fitted" or "true_true"."""
    name = partial(pieces.symbol, model)
    rows, columns = (f"{side.capitalize()} value" for side in pairs.split("_"))
    return pieces.matrix_plot(_matrix(recovered, model, pairs).rename(index=name, columns=name), columns, rows)


def cross_correlation_summary(recovered: pd.DataFrame, model: str) -> str:
    own = parameter_recovery(_own(recovered, model)).set_index("parameter")["r"].dropna().sort_values()
    if own.empty:
        return "No correlation can be given, because the simulated people do not differ."
    best, worst = (f"{pieces.parameter_title(model, own.index[at])} (r = {own.iloc[at]:.2f})" for at in (-1, 0))
    text = f"The diagonal shows recovery: best for {best}, and worst for {worst}."
    if pair := pieces.strongest_pair(_matrix(recovered, model, "fitted_fitted")):
        first, second = (pieces.symbol(model, name) for name in pair[:2])
        text += f" Among fitted values, {first} and {second} go together most (r = {pair[2]:.2f})."
    return text


def confusion_plot(recovered: pd.DataFrame, by: str = "bic") -> hv.Overlay:
    """Of the people that each model generated, the share that each model wins."""
    table = model_recovery(recovered, by).set_index("generated_by")
    titled = table.rename(index=pieces.model_title, columns=pieces.model_title)
    return pieces.matrix_plot(titled, f"Best by {CRITERIA[by]}", "Simulated with", shares=True)


def confusion_summary(recovered: pd.DataFrame, by: str = "bic") -> str:
    table = model_recovery(recovered, by).set_index("generated_by")
    found = ", ".join(f"{pieces.model_title(key)} {table.loc[key, key]:.0%}" for key in table.index if key in table)
    return f"How often the model that simulated a person also wins for them: {found}."


def _own(recovered: pd.DataFrame, model: str) -> pd.DataFrame:
    rows = rows_of(recovered, model)
    return rows[rows["generated_by"] == model]


def _matrix(recovered: pd.DataFrame, model: str, pairs: str) -> pd.DataFrame:
    table = cross_correlations(_own(recovered, model))
    order = table["first"].unique()
    return table.pivot(index="first", columns="second", values=pairs).reindex(index=order, columns=order)

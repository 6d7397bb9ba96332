"""A cohort's parameters: how they are spread, and how they go with what else is known of each person."""

import holoviews as hv
import numpy as np
import pandas as pd
from scipy import stats

from sociometer.explorer import theme
from sociometer.explorer.plots import pieces
from sociometer.models.fitting.associations import LEVEL, is_measure, matched
from sociometer.models.fitting.estimates import estimates, rows_of
from sociometer.models.registry import get_model

SIGNIFICANT = 0.05


def parameter_plot(fits: pd.DataFrame, model: str) -> hv.Overlay:
    """Everyone's value of each parameter, placed between its bounds, with the middle half and the median marked."""
    values, declared = estimates(fits, model), get_model(model).parameters()
    places = pd.DataFrame({name: declared[name].to_unit(values[name].to_numpy()) for name in values}, values.index)
    rows, offsets = np.arange(values.shape[1]), pieces.jitter(len(values), 0.22)
    dots = pd.concat(
        pd.DataFrame({"x": places[name], "y": row + offsets, "value": values[name]}) for row, name in enumerate(values)
    )
    low, middle, high = places.quantile([0.25, 0.5, 0.75]).to_numpy()
    boxes = hv.Rectangles((low, rows - 0.36, high, rows + 0.36))
    medians = hv.Segments((middle, rows - 0.4, middle, rows + 0.4))
    bounds = [
        (x, row, f"{declared[name].bounds[side]:g}", align)
        for side, (x, align) in enumerate([(-0.035, "right"), (1.035, "left")])
        for row, name in enumerate(values)
    ]
    ends = hv.Labels(bounds, vdims=["text", "align"])
    layers = [
        boxes.opts(color=theme.MUTED, alpha=0.3, line_color=None, backend="bokeh"),
        pieces.people_points(dots.dropna().reset_index(), {"Value": "value"}).opts(size=6, backend="bokeh"),
        medians.opts(color=theme.PINNED, line_width=3, backend="bokeh"),
        ends.opts(text_align="align", text_color=theme.DATA, text_font_size="11px", backend="bokeh"),
    ]
    axes = pieces.row_axis(pieces.parameter_title(model, name) for name in values.columns)
    across = {"xticks": [(0, "Lower bound"), (1, "Upper bound")], "xlim": (-0.22, 1.22)}
    height = pieces.row_height(len(rows), 310)
    return hv.Overlay(layers).opts(
        **theme.plot_options(height, xlabel="Fitted value, on its own scale", show_grid=False, **axes, **across)
    )


def parameter_summary(fits: pd.DataFrame, model: str) -> str:
    values = estimates(fits, model)
    medians = ", ".join(f"{pieces.symbol(model, name)} {values[name].median():.2g}" for name in values.columns)
    return f"Each dot is one of {len(values):,} people, and the box holds the middle half. Medians: {medians}."


def distribution_plot(fits: pd.DataFrame, model: str, parameter: str) -> hv.Overlay:
    """People in order of one parameter, each with their 90 % interval if the fits have intervals."""
    table = _with_intervals(fits, model, parameter).sort_values("y")
    table["x"] = np.arange(1, len(table) + 1)
    layers = [*_intervals(table), pieces.people_points(table.reset_index(), {"Value": "y"})]
    axes = {"xlabel": "People, from lowest to highest", "xlim": pieces.span(table["x"])}
    return hv.Overlay(layers).opts(**theme.plot_options(310, **axes, **_value_axis(table, model, parameter)))


def distribution_summary(fits: pd.DataFrame, model: str, parameter: str) -> str:
    table = _with_intervals(fits, model, parameter)
    low, middle, high = table["y"].quantile([0.25, 0.5, 0.75])
    lines = " Lines are 90 % posterior intervals." if table["low"].notna().any() else ""
    meaning = get_model(model).parameters()[parameter].doc or ""
    return f"The median is {middle:.3g}, and half of the people lie from {low:.3g} to {high:.3g}.{lines} {meaning}"


def association_plot(associations: pd.DataFrame, column: str | None = None) -> hv.Overlay:
    """Each parameter's rank correlation with one column, from `associate`. By default, the clearest column."""
    table = _tests_of(associations, column)
    table = table.assign(row=np.arange(len(table)), clear=table["p_holm"] < SIGNIFICANT)
    lines = hv.Segments((table["low"], table["row"], table["high"], table["row"]))
    kinds = {
        "Holds after correction": (table[table["clear"]], {"color": theme.PINNED, "marker": "diamond", "size": 15}),
        "Could be chance": (table[~table["clear"]], {"color": theme.SELF, "size": 8}),
    }
    marks = [
        hv.Points((rows["rho"], rows["row"]), label=label).opts(**look, backend="bokeh")
        for label, (rows, look) in kinds.items()
        if len(rows)
    ]
    several = table["group"].nunique() > 1
    names = [
        pieces.parameter_title(test["model"], test["parameter"]) + (f": {test['group']}" if several else "")
        for _, test in table.iterrows()
    ]
    layers = [pieces.guide([0, 0], [-1, len(table)]), lines.opts(color=theme.SELF, backend="bokeh"), *marks]
    first = table.iloc[0]
    xlabel = pieces.plain(f"Rank correlation with {first['column'] if several else measure_name(first)}")
    axes = {"xlim": (-1, 1), "xlabel": xlabel, **pieces.row_axis(names)}
    return hv.Overlay(layers).opts(**theme.plot_options(pieces.row_height(len(table), 310), **axes, **pieces.LEGEND))


def association_summary(associations: pd.DataFrame, column: str | None = None) -> str:
    table, tests = _tests_of(associations, column), associations["p"].count()
    if table["p"].isna().all():
        return "No test could be made: each needs at least 10 people, and values that vary."
    found = [
        f"{pieces.parameter_title(test['model'], test['parameter'])} with {measure_name(test)} (ρ = {test['rho']:.2f})"
        for _, test in table[table["p_holm"] < SIGNIFICANT].iterrows()
    ]
    verdict = f"these hold at 5 %: {'; '.join(found)}" if found else "none here holds at 5 %"
    return f"Lines are 95 % intervals, each for one test alone. After Holm's correction for {tests} tests, {verdict}."


def against_plot(fits: pd.DataFrame, people: pd.DataFrame, model: str, parameter: str, column: str) -> hv.Overlay:
    """One parameter against one column of a people table. Groups show their median, with its 95 % interval."""
    table = _against(fits, people, model, parameter, column)
    axes = {"xlabel": pieces.plain(column), **_value_axis(table, model, parameter)}
    if is_measure(table["known"]):
        table["x"] = table["known"].astype(float)
        over, axes["xlim"] = [], pieces.span(table["x"])
    else:
        table["known"] = table["known"].astype(str)
        medians = _group_medians(table)
        places = np.arange(len(medians))
        table["x"] = medians.index.get_indexer(pd.Index(table["known"])) + pieces.jitter(len(table), 0.18)
        bars = hv.Segments((places + 0.3, medians["low"], places + 0.3, medians["high"]))
        over = [
            bars.opts(color=theme.PINNED, line_width=3, backend="bokeh"),
            hv.Points((places + 0.3, medians["median"])).opts(color=theme.PINNED, marker="diamond", size=15),
        ]
        axes |= {"xticks": list(enumerate(map(pieces.plain, medians.index))), "xlim": (-0.5, len(medians) - 0.4)}
    dots = pieces.people_points(table.reset_index(), {"Parameter": "y", "Theirs": "known"})
    return hv.Overlay([*_intervals(table), dots, *over]).opts(**theme.plot_options(310, **axes))


def against_summary(fits: pd.DataFrame, people: pd.DataFrame, model: str, parameter: str, column: str) -> str:
    table = _against(fits, people, model, parameter, column)
    opening = f"Each dot is one of {len(table):,} people."
    if is_measure(table["known"]):
        lower = table["known"] <= table["known"].median()
        below, above = table["y"][lower].median(), table["y"][~lower].median()
        return f"{opening} The median is {below:.3g} in the half lower in {column}, and {above:.3g} in the rest."
    medians = ", ".join(f"{group} {value:.3g}" for group, value in _group_medians(table)["median"].items())
    return f"{opening} Diamonds are medians, with 95 % intervals where a group is large enough: {medians}."


def _with_intervals(fits: pd.DataFrame, model: str, parameter: str) -> pd.DataFrame:
    names = {parameter: "y", f"{parameter}_low": "low", f"{parameter}_high": "high"}
    table = rows_of(fits, model).set_index("participant").reindex(columns=list(names)).rename(columns=names)
    return table.astype(float).dropna(subset="y")


def _against(fits: pd.DataFrame, people: pd.DataFrame, model: str, parameter: str, column: str) -> pd.DataFrame:
    table = _with_intervals(fits, model, parameter)
    return table.assign(known=matched(people, table.index)[column]).dropna(subset="known")


def _intervals(table: pd.DataFrame) -> list[hv.Segments]:
    known = table.dropna(subset="low")
    lines = hv.Segments((known["x"], known["low"], known["x"], known["high"]))
    return [lines.opts(color=theme.SELF, alpha=0.35, backend="bokeh")] if len(known) else []


def _value_axis(table: pd.DataFrame, model: str, parameter: str) -> dict:
    log = pieces.is_log(model, parameter)
    limits = pieces.span(table[["y", "low", "high"]], log=log)
    return {"ylabel": pieces.plain(pieces.parameter_title(model, parameter)), "ylim": limits, **pieces.log_axes(y=log)}


def _group_medians(table: pd.DataFrame) -> pd.DataFrame:
    rows = {
        group: (values.median(), *stats.quantile_test(values).confidence_interval(LEVEL))
        for group, values in table.groupby("known")["y"]
    }
    return pd.DataFrame.from_dict(rows, orient="index", columns=["median", "low", "high"])


def _tests_of(associations: pd.DataFrame, column: str | None) -> pd.DataFrame:
    shown = associations.sort_values("p")["column"].iloc[0] if column is None else column
    return associations[associations["column"] == shown]


def measure_name(test: pd.Series) -> str:
    return f"{test['column']} = {test['group']}" if test["group"] else str(test["column"])

"""Parts that the plots of a study share."""

from collections.abc import Iterable, Mapping
from typing import Any

import holoviews as hv
import numpy as np
import pandas as pd
from bokeh.palettes import interp_palette
from holoviews.plotting.bokeh import BokehRenderer

from sociometer.explorer import theme
from sociometer.models.model import REGISTRY
from sociometer.models.registry import get_model

LEGEND = {"legend_position": "top", "legend_opts": {"border_line_width": 0, "padding": 0, "margin": 2, "spacing": 12}}
_SHADES = list(interp_palette(theme.DIVERGING, 41))


def render(plot: Any) -> Any:
    """The Bokeh figure. `hv.render` leaves it with the current document, which in a job lasts as long as the server."""
    drawn = BokehRenderer.instance().get_plot(plot)
    drawn.document = None
    return drawn.state


def plain(text: Any) -> str:
    """A user's words, broken invisibly where Bokeh would read them as TeX."""
    return str(text).replace("$", "$\u200b").replace("\\", "\\\u200b")


def model_title(key: str) -> str:
    """A model's plain name. Other people's tables may name models that we do not have."""
    return REGISTRY[key].title if key in REGISTRY else key


def parameter_title(model: str, name: str) -> str:
    parameter = get_model(model).parameters()[name]
    return f"{parameter.label} {parameter.symbol}".strip()


def symbol(model: str, name: str) -> str:
    return get_model(model).parameters()[name].symbol or name


def is_log(model: str, name: str) -> bool:
    return get_model(model).parameters()[name].scale == "log"


def row_axis(labels: Iterable[str]) -> dict[str, Any]:
    """Options for a vertical axis whose rows 0, 1, … carry these labels, from the top down."""
    ticks = [(row, plain(label)) for row, label in enumerate(labels)]
    return {"yticks": ticks, "ylim": (-0.6, len(ticks) - 0.4), "invert_yaxis": True, "ylabel": ""}


def row_height(rows: int, least: int = 260) -> int:
    return max(least, 70 + 27 * rows)


def span(*values: Any, log: bool = False) -> tuple[float, float]:
    """An axis range that holds all these values, with a margin."""
    together = np.concatenate([np.asarray(each, float).ravel() for each in values])
    together = np.log(together) if log else together
    low, high = np.nanmin(together), np.nanmax(together)
    margin = 0.06 * (high - low) or 0.5
    ends = np.array([low - margin, high + margin])
    low, high = np.exp(ends) if log else ends
    return float(low), float(high)


def jitter(count: int, width: float = 0.25) -> np.ndarray:
    """Offsets that keep equal values apart, and are the same each time."""
    return width * (2 * (np.arange(count) * 0.618034 % 1) - 1)


def people_points(table: pd.DataFrame, tips: Mapping[str, str], index: int = 0, label: str = "") -> hv.Points:
    """A dot for each person, from the columns x, y and participant. `tips` names the other columns to show on hover."""
    # Not a HoverTool: HoloViews keeps options in a global cache, and through a tool it would keep the people's data.
    hover = [("Participant", "@participant"), *((name, f"@{at}") for name, at in tips.items())]
    carried = ["participant", *(column for column in tips.values() if column not in ("x", "y"))]
    look = {"color": theme.SELF if index == 0 else theme.colour(2 * index - 2), "marker": theme.MARKERS[index % 8]}
    size = 8 if len(table) <= 300 else 5
    points = hv.Points(table, ["x", "y"], carried, label=plain(label))
    return points.opts(**look, size=size, alpha=0.65, nonselection_alpha=0.65, hover_tooltips=hover, backend="bokeh")


def guide(x: Any, y: Any) -> hv.Curve:
    """A dashed reference line."""
    return hv.Curve((x, y)).opts(color=theme.MUTED, line_dash="dashed", line_width=1.5, backend="bokeh")


def matrix_plot(table: pd.DataFrame, xlabel: str, ylabel: str, shares: bool = False) -> hv.Overlay:
    """A table of correlations, or of `shares`, as coloured cells with their values written in."""
    rows, columns = np.indices(table.shape).reshape(2, -1)
    values = table.to_numpy(float).ravel()
    form = "{:.0%}" if shares else "{:z.2f}"
    words = ["" if np.isnan(value) else form.format(value).replace("0.", ".") for value in values]
    ink = np.where(np.abs(values) > 0.75, "white", "#1b1b22")  # against the cell, whatever the theme
    cells = hv.Rectangles((columns - 0.48, rows - 0.47, columns + 0.48, rows + 0.47, values), vdims="value")
    labels = hv.Labels((columns, rows, words, ink), vdims=["text", "ink"])
    ticks = [(column, plain(name)) for column, name in enumerate(table.columns)]
    slanted = sum(len(name) for _, name in ticks) > 60
    axes = row_axis(table.index) | {"xticks": ticks, "xlim": (-0.6, len(ticks) - 0.4), "xrotation": 35 * slanted}
    return (
        cells.opts(color="value", cmap=_SHADES, clim=(-1, 1), line_color=None, backend="bokeh")
        * labels.opts(text_color="ink", text_font_size="11px", backend="bokeh")
    ).opts(
        **theme.plot_options(
            row_height(len(table), 300) + 80 * slanted, **axes | {"xlabel": xlabel, "ylabel": ylabel}, show_grid=False
        )
    )


def strongest_pair(correlations: pd.DataFrame) -> tuple[str, str, float] | None:
    """The two different parameters that correlate most, in either direction."""
    pairs = pd.Series(correlations.where(np.triu(np.ones(correlations.shape, bool), 1)).stack()).dropna()
    if pairs.empty:
        return None
    position = int(pairs.abs().argmax())
    first, second = pairs.index[position]
    return first, second, float(pairs.iloc[position])


def log_axes(x: bool = False, y: bool = False) -> dict[str, Any]:
    """Options for logarithmic axes, with ticks written as plain numbers."""
    options: dict[str, Any] = {"logx": x, "logy": y}
    return options | {f"{side}formatter": "%.4g" for side in "xy" if options[f"log{side}"]}

"""The card around a plot, with its text summary and its PNG and SVG downloads."""

from collections.abc import Sequence
from typing import Any

import panel as pn
import param
from bokeh.models import LayoutDOM

from sociometer.explorer.controls.script import Script, component, stylesheet

LegendEntry = dict[str, Any]


def legend_entry(label: str, colour: str, mark: str = "line", dash: Sequence[int] = ()) -> LegendEntry:
    """One entry of a card's legend. `mark` is "line", "area" or a marker's name, such as "triangle"."""
    return {"label": label, "colour": colour, "mark": mark, "dash": list(dash)}


class PlotCard(Script):
    """A plot with a title and a summary, both shown as plain text. The browser makes the downloads."""

    content = pn.custom.Child()
    title = param.String()
    summary = param.String()
    legend = param.List(item_type=dict)

    _esm = component("renderCard", "card")
    _stylesheets = [stylesheet("card")]


def _pane(figure: LayoutDOM) -> pn.pane.Bokeh:
    if figure.sizing_mode == "stretch_both":  # a card is as tall as its plot, so the plot has to say
        figure.update(sizing_mode="stretch_width", height=figure.height if _has_height(figure) else 300)
    return pn.pane.Bokeh(figure, margin=0)


def _has_height(plot: LayoutDOM) -> bool:
    return "height" in plot.properties_with_values(include_defaults=False)


def plot_card(
    plot: Any, summary: str, *, title: str = "", legend: Sequence[LegendEntry] = (), **layout: Any
) -> PlotCard:
    """Frame a Bokeh figure. The title also names the downloaded files."""
    layout = {"sizing_mode": "stretch_width", "margin": 4} | layout
    return PlotCard(content=_pane(plot), summary=summary, title=title, legend=list(legend), **layout)

"""The trait view's Bokeh figures. Whatever moves is on the overlay layer, so a frame never redraws edges or axes."""

from typing import Any

import numpy as np
from bokeh.model import Model
from bokeh.models import (
    AdaptiveTicker,
    Circle,
    ColumnDataSource,
    FixedTicker,
    LinearAxis,
    MultiLine,
    NoOverlap,
    Plot,
    PrintfTickFormatter,
    Range1d,
    Scatter,
    Segment,
    Text,
    WheelZoomTool,
)
from bokeh.models.annotations import Title
from bokeh.models.glyph import Glyph
from bokeh.models.text import PlainText

from sociometer.explorer import theme
from sociometer.explorer.live.stage import source
from sociometer.explorer.plots import network_parts
from sociometer.models.traits.layout import layout
from sociometer.models.traits.network import Network
from sociometer.models.traits.task import SCALE

Parts = tuple[Plot, dict[str, Model]]
FAMILIARITY = theme.colour(1)
UNCERTAINTY = theme.colour(3)
_MARKER: dict[str, Any] = {"size": "size", "fill_color": "colour", "fill_alpha": "alpha", "line_color": None}


def _add(plot: Plot, data: ColumnDataSource, glyph: Glyph, level: str = "overlay", **options: Any) -> None:
    # A figure's own methods would also make, send and update glyphs for muting and selection.
    plot.add_glyph(data, glyph, level=level, selection_glyph=None, nonselection_glyph=None, **options)


def _range(start: float = 0, end: float = 1) -> Range1d:
    return Range1d(start=start, end=end, syncable=False)


def fixed_sources(network: Network) -> dict[str, ColumnDataSource]:
    """What all drawings of one network share. `facts` is one row of things that the script looks up."""
    low, high = layout(network).bounds()
    facts = {
        "adjacency": np.packbits(network.adjacency),
        "bounds": np.concatenate([low, high]),
        "palette": network_parts.PALETTE,
        "scale": list(SCALE),
        "many": len(network.traits) > network_parts.MANY_TRAITS,
        "colours": {
            "rise": theme.APPROVAL,
            "fall": theme.DISAPPROVAL,
            "chosen": network_parts.DEPENDENCIES,
            "out": network_parts.DEPENDANTS,
            "data": theme.DATA,
        },
    }
    return {
        "traits": ColumnDataSource(network_parts.nodes(network)),
        "edges": ColumnDataSource(network_parts.edges(network)),
        "discs": ColumnDataSource(network_parts.discs(network)),
        "facts": ColumnDataSource({name: [value] for name, value in facts.items()}),
    }


def network_figure(network: Network, fixed: dict[str, ColumnDataSource], captioned: bool) -> Parts:
    """The network, `captioned` with its name where the card has no room for it.

    Its script sets the ranges, to keep the discs round in a card of any shape.
    """
    plot = theme.figure(x_range=_range(), y_range=_range(), min_border=0, lod_threshold=None)
    plot.axis.visible = plot.grid.visible = False
    if captioned:
        caption = Title(
            text=PlainText(text=network.label),
            align="center",
            text_font_size="11px",
            text_font_style="normal",
            standoff=0,
        )
        plot.update(title=caption, title_location="below")
    zoom = WheelZoomTool(modifiers="ctrl")
    plot.add_tools(zoom)
    plot.toolbar.active_scroll = zoom
    moving = {
        "lines": source("x0", "y0", "x1", "y1", "colour", "alpha", "width"),
        "heads": source("x", "y", "angle", "size", "colour", "alpha"),
        "halos": source("x", "y", "radius", "colour", "fill", "line"),
        "nodes": source("x", "y", "radius", "colour"),
        "names": source("x", "y", "text"),
        "callouts": source("x", "y", "text", "colour"),
    }
    _draw_network(plot, network, fixed, moving)
    paths = ColumnDataSource({"source": [], "before": [], "steps": [], "reach": []})
    plot.tags = [paths]  # a model reaches the browser only if something refers to it
    return plot, {"plot": plot, "paths": paths, **moving}


def _draw_network(
    plot: Plot, network: Network, fixed: dict[str, ColumnDataSource], moving: dict[str, ColumnDataSource]
) -> None:
    """Each glyph takes its position from the columns of the same names."""
    circle: dict[str, Any] = {"radius": "radius", "fill_color": "colour", "line_color": "colour"}
    badge: dict[str, Any] = network_parts.LABEL_STYLE | {
        "text_font_style": "bold",
        "border_line_color": "colour",
        "padding": (5, 2),
    }
    callout: dict[str, Any] = badge | {"text_font_size": "13px", "background_fill_alpha": 0.96}
    outline = theme.DATA if len(network.traits) <= network_parts.MANY_TRAITS else None
    faint = network_parts.edge_alpha(network)
    for data, still in (
        (fixed["discs"], Circle(**circle, fill_alpha=0.06, line_alpha=0.8, line_width=1.5)),
        (fixed["edges"], Segment(line_color=theme.MUTED, line_alpha=faint, line_width=0.7)),
        (fixed["discs"], Text(y="name_y", text="name", **badge, border_line_width=1.5)),
    ):
        _add(plot, data, still, level="glyph")
    for name, glyph in (
        ("lines", Segment(line_color="colour", line_alpha="alpha", line_width="width")),
        ("halos", Circle(**circle, fill_alpha="fill", line_alpha="line", line_width=2.5)),
        ("nodes", Circle(radius="radius", fill_color="colour", line_color=outline, line_width=0.7)),
        ("heads", Scatter(marker="triangle", angle="angle", **_MARKER)),
        ("names", Text(**network_parts.LABEL_STYLE)),
        ("callouts", Text(**callout, border_line_width=2)),
    ):
        _add(plot, moving[name], glyph)


def _chart(y_label: str, y_range: Range1d) -> Any:
    # The ticks name the axis, since three charts in a column have no height to spare for three labels.
    plot = theme.figure(None, y_label, x_range=_range(), y_range=y_range, min_border_right=46, min_border_left=54)
    plot.xaxis.ticker = AdaptiveTicker(min_interval=1, desired_num_ticks=3, num_minor_ticks=0)
    plot.xaxis.formatter = PrintfTickFormatter(format="Trial %d")
    return plot


def _scale_chart(y_label: str) -> Any:
    plot = _chart(y_label, _range(SCALE[0] - 0.4, SCALE[1] + 0.4))
    plot.yaxis.ticker = plot.ygrid.ticker = FixedTicker(ticks=list(range(SCALE[0], SCALE[1] + 1)))
    plot.yaxis.major_label_policy = NoOverlap(min_distance=2)  # a low chart names every second point
    return plot


def _curves(plot: Any, **options: Any) -> ColumnDataSource:
    curves = source("xs", "ys", "colour", "width", "dash")
    _add(plot, curves, MultiLine(line_color="colour", line_width="width", line_dash="dash"), **options)
    return curves


def trait_figure() -> Parts:
    """One trait's expectations, over the feedback that made them."""
    plot = _scale_chart("Expectation")
    dots = source("x", "y", "size", "colour", "alpha", "marker")
    _add(plot, dots, Scatter(marker="marker", **_MARKER))
    return plot, {"plot": plot, "dots": dots, "curves": _curves(plot)}


def evidence_figure() -> Parts:
    """One trait's familiarity and uncertainty, each on its own axis."""
    plot = _chart("Familiarity", _range())
    plot.extra_y_ranges = {"bits": _range(0, 3)}  # seven equally likely values have 2.81 bits
    bits = LinearAxis(y_range_name="bits", axis_label="Bits")
    plot.add_layout(bits, "right")
    for axis in plot.yaxis:
        axis.ticker.desired_num_ticks = 3
    theme.style(plot)
    return plot, {"plot": plot, "curves": _curves(plot), "right": _curves(plot, y_range_name="bits")}


def communities_figure() -> Parts:
    """Each community's mean expectation."""
    plot = _scale_chart("Expectation")
    return plot, {"plot": plot, "curves": _curves(plot)}


CHARTS = {"trait": trait_figure, "evidence": evidence_figure, "communities": communities_figure}

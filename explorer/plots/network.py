"""A still picture of a trait network, as a HoloViews object."""

from typing import Any

import holoviews as hv
import numpy as np
from bokeh.models.text import PlainText

from sociometer.explorer import theme
from sociometer.explorer.plots import network_parts
from sociometer.models.traits.layout import layout
from sociometer.models.traits.network_choice import get_network
from sociometer.models.traits.task import MIDPOINT, SCALE


def network_plot(
    network: Any = None,
    values: np.ndarray | None = None,
    *,
    label: str = "Expectation",
    limits: tuple[float, float] = SCALE,
    named: int = 6,
    height: int = 420,
) -> hv.Overlay:
    """The network in the explorer's layout, coloured by `values`, one for each trait, between `limits`.

    Each community's trait of highest outdegree is labelled, up to `named` of them. All are named on hover.
    """
    network = get_network(network)
    nodes, discs = network_parts.nodes(network), network_parts.discs(network)
    nodes["value"] = np.full(len(network.traits), MIDPOINT) if values is None else np.asarray(values)
    (left, bottom), (right, top) = layout(network).bounds()
    options = {"backend": "bokeh"}
    house = theme.plot_options(height, xaxis=None, yaxis=None, show_grid=False, show_legend=False)
    house |= {"xlim": (left - 0.6, right + 0.6), "ylim": (bottom - 0.6, top + 0.6)}
    # HoloViews would fill in braces in a title, and Bokeh would typeset what is between dollar signs.
    house["hooks"].append(lambda plot, _: plot.state.title.update(text=PlainText(text=network.label)))

    rims = [
        {"x": x + radius * np.cos(turn), "y": y + radius * np.sin(turn), "colour": colour}
        for turn in [np.linspace(0, 2 * np.pi, 64)]
        for x, y, radius, colour in zip(*(discs[name] for name in ("x", "y", "radius", "colour")), strict=True)
    ]
    communities = hv.Polygons(rims, vdims="colour").opts(
        fill_color="colour", line_color="colour", fill_alpha=0.07, **options
    )
    edges = hv.Segments(network_parts.edges(network), ["x0", "y0", "x1", "y1"]).opts(
        color=theme.MUTED, alpha=network_parts.edge_alpha(network), line_width=0.7, **options
    )
    described = ["trait", "community", "outdegree", "indegree", hv.Dimension("value", label=label)]
    traits = hv.Points(nodes, ["x", "y"], [*described, "radius"]).opts(
        size=hv.dim("radius") * 1.7 * height / (top - bottom + 1.2),
        color="value",
        cmap=network_parts.PALETTE,
        clim=limits,
        colorbar=values is not None,
        colorbar_opts={"title": label, "width": 10, "title_text_font_style": "normal"},
        line_color=theme.DATA,
        line_width=0.6,
        hover_tooltips=["trait", "community", "outdegree", "indegree", (label, "@value{0.00}")],
        **options,
    )
    ranked = np.argsort(-network.outdegree, kind="stable")
    hubs = ranked[np.sort(np.unique(network.community_index[ranked], return_index=True)[1])][:named]
    names = [(*layout(network).points[hub] - (0, 0.5), network.traits[hub]) for hub in hubs]
    names += [row for row in zip(discs["x"], discs["name_y"], discs["name"], strict=True) if row[2]]
    labels = hv.Labels(names).opts(**network_parts.LABEL_STYLE, **options)
    return (communities * edges * traits * labels).opts(**house, fontsize={"title": "9pt"})
